import { hash } from 'node:crypto';
import type { ReportMessage } from '../../contract/gate-messages';
import type { HeldRequest } from '../../contract/requests';
import { textAt } from '../../syntax/json-spans';
import type { Peer } from '../connections/peer';
import type { Foundation } from '../foundation';
import type { Waiters } from '../holding/waiters';
import type { Ledger } from '../ledger/ledger';
import { canMove } from '../ledger/lifecycle';

/** How long after a restart a relay has to say that a dispatch is still running. */
const RECLAIM_MS = 3000;
/** The least time that a client gets to answer an `input_required` round. */
const ROUND_MS = 10 * 60 * 1000;

interface InFlightParts extends Pick<Foundation, 'clock'> {
  ledger: Ledger;
  waiters: Waiters;
}

/** Follows dispatched calls to their end. Without a report the outcome is `unknown`, and never replayed. */
export class InFlight {
  readonly #running = new Map<string, { peer: Peer; submission?: string }>();
  #reclaiming: NodeJS.Timeout | undefined;

  constructor(private readonly parts: InFlightParts) {}

  start(): void {
    if (!this.parts.ledger.live().some((request) => request.state === 'dispatched')) return;
    const giveUp = (): Promise<void> => this.#giveUpOnOrphans('Holdpoint stopped while it was running.');
    this.#reclaiming = setTimeout(() => this.parts.ledger.persist(giveUp), RECLAIM_MS);
  }

  /** A hook answers its own call, so the gate stops waiting on one that was released. */
  started(request: HeldRequest, peer: Peer, submission: string | undefined): void {
    if (request.state === 'dispatched') this.#running.set(request.id, { peer, submission });
    else this.parts.waiters.drop(peer, submission);
  }

  /** A relay that reconnected says which of its dispatches are still under way. */
  reclaim(peer: Peer, ids: string[]): void {
    for (const id of ids) {
      const request = this.parts.ledger.peek(id);
      if (request?.state === 'dispatched' && request.caller.target === peer.caller.target) {
        this.#running.set(id, { peer });
      }
    }
  }

  async report(peer: Peer, report: ReportMessage): Promise<void> {
    const request = await this.parts.ledger.find(report.request);
    const run = this.#running.get(report.request);
    if (report.delivered && run?.peer === peer) this.parts.waiters.drop(peer, run.submission);
    if (request?.caller.target === peer.caller.target) await this.#record(request, report);
    if (report.ending !== 'task') this.#running.delete(report.request);
    peer.send({ type: 'recorded', request: report.request });
  }

  /** Ends an open request. If it is running, the server is asked to stop, and a late result still settles it. */
  async withdraw(request: HeldRequest, ending: string, actor?: string): Promise<HeldRequest> {
    if (request.state !== 'dispatched') {
      return this.parts.ledger.move(request, 'cancelled', { actor, patch: { ending } });
    }
    const ended = await this.parts.ledger.move(request, 'unknown', {
      actor,
      patch: { ending, round: undefined },
    });
    this.#running.get(request.id)?.peer.send({ type: 'interrupt', request: request.id });
    this.#running.delete(request.id);
    return ended;
  }

  async disconnected(peer: Peer): Promise<void> {
    for (const [id, run] of this.#running) {
      if (run.peer !== peer) continue;
      await this.#giveUp(this.parts.ledger.peek(id), 'The connection ended before the server answered.');
      this.#running.delete(id);
    }
  }

  close(): void {
    clearTimeout(this.#reclaiming);
  }

  async #record(request: HeldRequest, { ending, body, delivered }: ReportMessage): Promise<void> {
    const { ledger, clock } = this.parts;
    if (ending === 'input_required' || ending === 'task') {
      if (request.state !== 'dispatched') return;
      const requestState: unknown = JSON.parse(textAt(body, 'result', 'requestState') ?? '""');
      const until = Math.max(request.expiresAt, clock.wall() + ROUND_MS);
      const stateHash = hash('sha256', typeof requestState === 'string' ? requestState : '');
      const round = ending === 'task' ? ending : { stateHash, until };
      await ledger.amend(request, ending, { patch: { round }, payloads: { result: body } });
      return;
    }
    const state = ending === 'unsent' ? 'cancelled' : ending;
    if (!canMove(request, state)) return;
    const answered = state === 'completed' || state === 'failed';
    await ledger.move(request, state, {
      patch: { delivered, round: undefined, ending: answered ? undefined : body },
      ...(answered && { payloads: { result: body }, result: textAt(body, 'result') ?? body }),
    });
  }

  async #giveUpOnOrphans(ending: string): Promise<void> {
    for (const request of this.parts.ledger.live()) {
      if (!this.#running.has(request.id)) await this.#giveUp(request, ending);
    }
  }

  async #giveUp(request: HeldRequest | undefined, ending: string): Promise<void> {
    // An open `input_required` round needs no relay: the client may come back on any connection.
    if (request?.state !== 'dispatched' || typeof request.round === 'object') return;
    await this.parts.ledger.move(request, 'unknown', { patch: { ending, round: undefined } });
  }
}
