import type { HeldRequest } from '../../contract/requests';
import type { Foundation } from '../foundation';
import type { Ledger } from './ledger';
import { maySend } from './lifecycle';

const RESTORED = 'Its record may be a copy, so what happened to it since is not known.';

function reopen(ledger: Ledger, request: HeldRequest, restoredAt: number): Promise<HeldRequest> {
  if (request.state === 'dispatched') {
    return ledger.move(request, 'unknown', { patch: { ending: RESTORED, round: undefined } });
  }
  const { id, twin } = request;
  return ledger.amend(request, 'restored', {
    detail: { voided: request.approvals.map(({ seat }) => seat) },
    patch: {
      state: 'pending',
      approvals: [],
      decision: undefined,
      stamp: undefined,
      restoredAt,
      // Its original is an identical call, and every surface warns of those.
      twin: twin?.ran === 'already ran' ? twin : { id, ran: 'may have run' },
    },
  });
}

/** At a start: the original of a copied request may have run, so the copy keeps its hold and loses its approvals. */
export async function reopenCopies(
  { store, clock }: Pick<Foundation, 'clock' | 'store'>,
  ledger: Ledger,
): Promise<void> {
  const unsent = ledger.live().filter(maySend);
  for (const request of unsent) {
    const { id, stamp, approvals } = request;
    // A request from before stamps has none, so its approvals cannot be told from copies.
    if (stamp === undefined && approvals.length === 0) await ledger.amend(request, 'stamped', {});
    else if (stamp === undefined || !store.stamps.holds(id, stamp)) {
      await reopen(ledger, request, clock.wall());
    }
  }
  store.stamps.keepOnly(new Set(unsent.map(({ id }) => id)));
}
