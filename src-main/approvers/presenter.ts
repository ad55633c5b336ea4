import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/server';
import type { ShownEvidence } from '../contract/evidence';
import { type HeldRequest, OWNER } from '../contract/requests';
import { type Foundation, requestLink } from '../gate/foundation';
import type { Gate } from '../gate/gate';
import type { Waiter } from '../gate/holding/waiters';
import { inBackground } from './background';
import type { Codes } from './codes';
import { argumentLines, oneLine, subjectOf } from './messages';
import { addressOf, seatsAsked } from './seating';

const ENDINGS = {
  declined: 'The form in the client was declined, so no code was given.',
  missing: 'The form in the client was sent without a code.',
  wrong: 'The code entered in the client was wrong, already used, or from before an edit.',
};

function opening(request: HeldRequest): string {
  const reasons = request.asks.map((ask) => oneLine(ask.reason, 200)).join(' ');
  return `Holdpoint is holding ${subjectOf(request)} (${request.id}). ${reasons}`;
}

/** Puts a held call to a person in the agent's own UI: as a form, or else as a link, or else not at all. */
export class Presenter {
  /** The connections that each pending request has been put to. A retry or a poll asks nothing again. */
  readonly #presented = new Map<string, Set<string>>();

  constructor(
    private readonly foundation: Foundation,
    private readonly gate: Gate,
    private readonly codes: Codes,
  ) {}

  listen(): void {
    const { gate } = this;
    gate.waiters.on('attached', ({ id, state, terms }, waiter) => {
      if (state !== 'pending' || terms.present === 'offline') return;
      const { connection } = waiter.peer.caller;
      const connections = this.#presented.get(id) ?? new Set();
      if (connections.has(connection)) return;
      this.#presented.set(id, connections.add(connection));
      inBackground(this.#present(id, connection));
    });
    gate.ledger.on('written', ({ id, state }) => state !== 'pending' && this.#presented.delete(id));
  }

  /** One round for each approval that a code can give. */
  async #present(id: string, connection: string): Promise<void> {
    let formsWork = true;
    for (let open = this.#openCall(id, connection); open; open = this.#openCall(id, connection)) {
      const { request, waiter } = open;
      const form = formsWork && waiter.peer.prompts.form ? this.#form(request) : undefined;
      if (!form) {
        if (waiter.peer.prompts.url) await this.gate.prompts.ask(waiter, this.#link(request));
        return;
      }
      const answer = await this.gate.prompts.ask(waiter, form);
      if (!answer) return;
      if (answer.action === 'accept' || answer.action === 'decline') await this.#redeem(id, answer);
      // A headless client cancels at once, and so does a person who would rather decide elsewhere.
      else formsWork = false;
    }
    // The call has ended meanwhile. What is left is put to its retry.
    if (formsWork) this.#presented.get(id)?.delete(connection);
  }

  #openCall(id: string, connection: string): { request: HeldRequest; waiter: Waiter } | undefined {
    const request = this.gate.ledger.peek(id);
    const waiter = this.gate.waiters
      .forRequest(id)
      .findLast(({ peer }) => peer.caller.connection === connection);
    return request?.state === 'pending' && waiter ? { request, waiter } : undefined;
  }

  /** Undefined if the rule wants no form, or if nobody who is asked could get a code for one. */
  #form(request: HeldRequest): ElicitRequestParams | undefined {
    if (request.terms.present !== 'form') return undefined;
    const config = this.foundation.config.current;
    const asked = seatsAsked(config, request);
    const mailed = asked.filter((seat) => addressOf(config, seat, 'email'));
    const sources = [
      mailed.length > 0 && `emailed to ${mailed.join(' or ')}`,
      asked.includes(OWNER) &&
        !mailed.includes(OWNER) &&
        `shown to the owner at ${requestLink(this.foundation, request.id)}`,
    ].filter(Boolean);
    if (sources.length === 0) return undefined;
    const whose = request.approvals.length > 0 ? "another approver's one-time code" : 'your one-time code';
    return {
      mode: 'form',
      message:
        `${opening(request)}\nTo approve it, enter ${whose}, ${sources.join(', or ')}\n` +
        'A wrong code, or declining, ends the request. Cancel to decide in Holdpoint instead.',
      requestedSchema: {
        type: 'object',
        properties: { code: { type: 'string', title: 'One-time code' } },
        required: ['code'],
      },
    };
  }

  #link(request: HeldRequest): ElicitRequestParams {
    return {
      mode: 'url',
      elicitationId: request.id,
      message: `${opening(request)}\nOpen the link to review it. Opening it decides nothing.`,
      url: requestLink(this.foundation, request.id),
    };
  }

  async #redeem(id: string, { action, content }: ElicitResult): Promise<void> {
    const { ledger, decisions } = this.gate;
    const request = ledger.peek(id);
    if (!request) return;
    const typed = action === 'accept' && typeof content?.code === 'string' ? content.code.trim() : '';
    const seat = this.codes.holderOf(request, typed);
    if (!seat) {
      await decisions.endUnauthorized(
        id,
        ENDINGS[action === 'decline' ? 'declined' : typed ? 'wrong' : 'missing'],
      );
      return;
    }
    const { hash } = request;
    const call = await ledger.callOf(request);
    const shown: ShownEvidence = { shown: 'brief', hash, brief: call ? argumentLines(call).join('\n') : '' };
    await decisions.decide({ id, hash, decision: 'approve' }, { seat, via: 'code' }, JSON.stringify(shown));
  }
}
