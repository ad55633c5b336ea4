import { mayHaveRunBeforeCopy } from '../../contract/copies';
import { type HeldRequest, isOpen, type RequestState } from '../../contract/requests';
import type { Ledger } from '../ledger/ledger';

type Twin = NonNullable<HeldRequest['twin']>;

/** A call that failed may still have done part of its work. */
const MAY_HAVE_RUN: RequestState[] = ['dispatched', 'released', 'failed', 'unknown'];

function asTwin(request: HeldRequest): Twin | undefined {
  const { id, state, mayRunAnyway } = request;
  if (state === 'completed') return { id, ran: 'already ran' };
  if (MAY_HAVE_RUN.includes(state) || mayHaveRunBeforeCopy(request) || (mayRunAnyway && !isOpen(state))) {
    return { id, ran: 'may have run' };
  }
  return isOpen(state) ? { id, ran: 'is still open' } : undefined;
}

/** Of earlier requests with the same arguments, newest first, the one that a reviewer most needs to know of. */
export function twinAmong(earlier: HeldRequest[]): Twin | undefined {
  const twins = earlier.flatMap((request) => asTwin(request) ?? []);
  return twins.find((twin) => twin.ran !== 'is still open') ?? twins[0];
}

function hasStarted({ state }: HeldRequest): boolean {
  return state === 'completed' || MAY_HAVE_RUN.includes(state);
}

/** Keeps the warning on a pending card true as its twin moves on. */
export function followTwins(ledger: Ledger): void {
  ledger.on('written', (moved, previous) => {
    if (!previous || (previous.state === moved.state && previous.mayRunAnyway === moved.mayRunAnyway)) return;
    const affected = (): HeldRequest[] =>
      (ledger.liveFor(moved.tool) ?? []).filter(
        ({ id, state, retryKeys, twin }) =>
          id !== moved.id &&
          state === 'pending' &&
          retryKeys.some((key) => moved.retryKeys.includes(key)) &&
          (twin?.id === moved.id || (hasStarted(moved) && twin?.ran !== 'already ran')) &&
          twin?.ran !== asTwin(moved)?.ran,
      );
    if (affected().length === 0) return;
    ledger.background(async () => {
      for (const request of affected()) {
        await ledger.amend(request, 'twin.moved', { patch: { twin: asTwin(moved) } });
      }
    });
  });
}
