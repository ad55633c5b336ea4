import type { Caller } from '../../contract/calls';
import type { ReplyMessage } from '../../contract/gate-messages';
import { type HeldRequest, isOpen } from '../../contract/requests';
import { describeEdit } from '../../evidence/brief';
import { type Foundation, requestLink } from '../foundation';
import type { Ledger } from '../ledger/ledger';
import { approvalNote, earlierResultNote, stateText } from './agent-text';

/** Past this age a retry is told when its result is from, lest the agent take it for a fresh one. */
const FRESH_RESULT_MS = 15_000;

export type Reply = Omit<ReplyMessage, 'type' | 'submission'>;

/** Keeps news for agents until their next reply. */
export interface Notes {
  /** What to add to a reply that is about to go to this caller. */
  takeNote(caller: Caller): string | undefined;
}

export function joinNotes(...notes: (string | undefined)[]): string | undefined {
  return notes.filter(Boolean).join('\n') || undefined;
}

export async function noteFor(ledger: Ledger, request: HeldRequest): Promise<string | undefined> {
  if (!request.edit) return approvalNote(request, undefined);
  const [before, after] = await Promise.all([ledger.callOf(request, 'proposed'), ledger.callOf(request)]);
  return approvalNote(request, before && after ? describeEdit(before.args, after.args) : 'the arguments');
}

/** What an agent that asks about this request is told now: the server's response if there is one. */
export async function replyFor(
  foundation: Pick<Foundation, 'clock' | 'store' | 'dashboardUrl'>,
  ledger: Ledger,
  request: HeldRequest,
  asker: 'call' | 'status',
): Promise<Reply> {
  const settles = isOpen(request.state) ? undefined : request.id;
  const answered = request.state === 'completed' || request.state === 'failed';
  const response =
    (answered || request.round) && (await foundation.store.requests.payload(request.id, 'result'));
  if (!response) {
    const note =
      request.dispatchedAt && request.state !== 'cancelled' ? await noteFor(ledger, request) : undefined;
    return { form: 'text', settles, note, body: stateText(request, requestLink(foundation, request.id)) };
  }
  if (!answered) return { form: 'response', body: response };
  const old = asker === 'call' && foundation.clock.wall() - (request.endedAt ?? 0) > FRESH_RESULT_MS;
  const note = joinNotes(await noteFor(ledger, request), old ? earlierResultNote(request) : undefined);
  return { form: 'response', settles, note, body: response };
}
