// What a request becomes when the client that runs its call says how that went.
import type { ClientEnding } from '../../contract/gate-messages';
import type { HeldRequest, RequestState } from '../../contract/requests';
import type { Ledger } from '../ledger/ledger';
import { canMove, isWaiting } from '../ledger/lifecycle';

const STATES: Record<ClientEnding, RequestState> = {
  completed: 'completed',
  failed: 'failed',
  stopped: 'unknown',
  refused: 'cancelled',
  blocked: 'cancelled',
};

function explanation(request: HeldRequest, ending: ClientEnding, unedited: boolean): string | undefined {
  if (ending === 'refused') return 'It was refused or interrupted in the client.';
  if (ending === 'blocked') return 'The client would not run it.';
  const decided = request.state === 'rejected' ? ', and the rejection here came too late' : '';
  const sentences = [
    request.state !== 'released' && `It was allowed at the client's own prompt${decided}.`,
    request.edit && unedited && 'The client ran it as the agent proposed it, without the edit.',
    ending === 'stopped' && 'It was stopped while it ran.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** `unedited` says that what ran had the agent's own arguments. */
export async function recordEnding(
  ledger: Ledger,
  id: string,
  ending: ClientEnding,
  unedited: boolean,
): Promise<void> {
  const request = await ledger.find(id);
  if (!request) return;
  const state = STATES[ending];
  // The hook itself blocks a call that is still pending, so that the agent can repeat it.
  const staysOpen = ending === 'blocked' && isWaiting(request.state);
  if (!staysOpen && canMove(request, state)) {
    const patch = {
      mayRunAnyway: undefined,
      delivered: true,
      ending: explanation(request, ending, unedited),
    };
    await ledger.move(request, state, { patch });
  } else if (request.mayRunAnyway) {
    await ledger.amend(request, 'not.run', { patch: { mayRunAnyway: undefined } });
  }
}
