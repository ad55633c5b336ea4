import { randomBytes } from 'node:crypto';
import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/server';
import { PROMPT_STATE_PREFIX } from '../../contract/gate-messages';
import type { Peer } from '../connections/peer';
import type { Ledger } from '../ledger/ledger';
import type { Waiter, Waiters } from './waiters';

interface Prompt {
  waiter: Waiter;
  answer(result: ElicitResult | undefined): void;
}

/** Questions put to a person in the agent's own UI. The relay picks the form that its era needs. */
export class Prompts {
  readonly #open = new Map<string, Prompt>();

  constructor(
    ledger: Ledger,
    private readonly waiters: Waiters,
  ) {
    ledger.on('written', ({ id, state }) => {
      if (state === 'pending') return;
      for (const [key, { waiter }] of this.#open) {
        if (waiter.request !== id) continue;
        if (!waiter.peer.closed) waiter.peer.send({ type: 'unprompt', state: key });
        this.#settle(key, undefined);
      }
    });
  }

  /**
   * Resolves to the client's answer, or to nothing once the request is no longer pending. In the newer era
   * the call ends with the prompt, and comes back as a new waiter just before this resolves.
   */
  ask(waiter: Waiter, params: ElicitRequestParams): Promise<ElicitResult | undefined> {
    const state = PROMPT_STATE_PREFIX + randomBytes(16).toString('base64url');
    const answered = new Promise<ElicitResult | undefined>((answer) => {
      this.#open.set(state, { waiter, answer });
      waiter.peer.send({ type: 'prompt', submission: waiter.submission, state, params });
    });
    if (params.mode !== 'url') this.waiters.keepOpen(waiter, answered);
    return answered;
  }

  /** Each prompt takes one answer, from the target that it was put to. */
  answered(peer: Peer, state: string, answer: ElicitResult): void {
    if (this.#open.get(state)?.waiter.peer.caller.target === peer.caller.target) this.#settle(state, answer);
  }

  #settle(state: string, answer: ElicitResult | undefined): void {
    this.#open.get(state)?.answer(answer);
    this.#open.delete(state);
  }
}
