import type { Caller } from '../contract/calls';
import { type FromGate, GATE_PROTOCOL, type Hello, type ToGate } from '../contract/gate-messages';
import { MAX_CONNECTIONS } from '../contract/limits';
import { messageOf, Refusal } from '../contract/refusal';
import type { AgentPresence, HeldRequest } from '../contract/requests';
import { maskText } from '../evidence/masks';
import { statusFaultText } from './agent-text';
import { Agents } from './agents';
import { Authorship } from './authorship';
import { Brakes } from './brakes';
import { Deadlines } from './deadlines';
import { Decisions } from './decisions';
import { Dispatcher } from './dispatcher';
import { Drafts } from './drafts';
import { FactFinder } from './fact-finder';
import type { Foundation } from './foundation';
import { Handovers } from './handovers';
import { callerFrom } from './identity';
import { Intake } from './intake';
import type { Judge } from './judge/judge';
import { Ledger } from './ledger';
import type { GateParts } from './parts';
import { Peer } from './peer';
import { Priors } from './priors';
import { Prompts } from './prompts';
import { Reissues } from './reissues';
import { reopenCopies } from './restores';
import { Retries } from './retries';
import { Runs } from './runs';
import { followTwins } from './twins';
import { UnheldLog } from './unheld-log';
import { Waiters } from './waiters';

/** The gate's end of one relay's or hook's line. */
export interface GatePort {
  receive(message: ToGate): void;
  close(): void;
}

/** Makes every decision about a call. This file joins its parts, and routes each message to one. */
export class Gate {
  readonly ledger: Ledger;
  readonly waiters: Waiters;
  readonly intake: Intake;
  readonly handovers: Handovers;
  readonly decisions: Decisions;
  readonly drafts: Drafts;
  readonly prompts: Prompts;
  readonly reissues: Reissues;
  readonly agents: Agents;
  readonly brakes: Brakes;
  readonly priors: Priors;
  readonly #parts: GateParts;
  readonly #runs: Runs;
  readonly #dispatcher: Dispatcher;
  readonly #retries: Retries;
  readonly #log: UnheldLog;
  #closed = false;

  private constructor(foundation: Foundation, judge: Judge) {
    const ledger = (this.ledger = new Ledger(foundation));
    const peers = new Set<Peer>();
    const deadlines = new Deadlines(foundation, ledger);
    const reissues = (this.reissues = new Reissues(foundation, ledger, peers));
    const waiters = (this.waiters = new Waiters(foundation, ledger, reissues));
    const brakes = (this.brakes = new Brakes(foundation, ledger));
    const priors = (this.priors = new Priors(foundation, ledger));
    const authorship = new Authorship(foundation.clock);
    this.#parts = {
      ...foundation,
      judge,
      ledger,
      deadlines,
      waiters,
      reissues,
      brakes,
      priors,
      authorship,
      finder: new FactFinder(ledger, authorship),
      peers,
    };
    this.agents = new Agents(this.#parts);
    this.prompts = new Prompts(ledger, waiters);
    this.#log = new UnheldLog(foundation.store.audit);
    this.#runs = new Runs(this.#parts);
    this.drafts = new Drafts(this.#parts);
    this.decisions = new Decisions(this.#parts, this.#runs, this.drafts);
    this.#dispatcher = new Dispatcher(this.#parts, this.#runs);
    this.#retries = new Retries(this.#parts, this.#dispatcher, this.#runs, this.prompts);
    this.handovers = new Handovers(ledger, waiters, this.#log);
    this.intake = new Intake(this.#parts, this.#retries, this.#log, this.handovers);
    followTwins(ledger);
  }

  static async open(foundation: Foundation, judge: Judge): Promise<Gate> {
    const gate = new Gate(foundation, judge);
    await gate.ledger.exclusive(async () => {
      await gate.ledger.load();
      await reopenCopies(foundation, gate.ledger);
      await gate.#parts.deadlines.start();
    });
    gate.reissues.start();
    gate.#runs.start();
    return gate;
  }

  get connections(): Caller[] {
    return Array.from(this.#parts.peers, (peer) => peer.caller);
  }

  presence(request: HeldRequest): AgentPresence {
    return this.#dispatcher.presence(request);
  }

  /** Adds the agent's words to a request that came without them. */
  quote(id: string, text: string): void {
    this.ledger.background(async () => {
      const request = this.ledger.peek(id);
      if (request?.state !== 'pending' || request.reason) return;
      const reason = { text: maskText(text), source: 'transcript', at: request.createdAt } as const;
      await this.ledger.amend(request, 'quoted', { patch: { reason }, detail: { reason: reason.text } });
    });
  }

  /** Throws a `Refusal` for a peer of another version, or one too many. */
  connect(hello: Hello, send: (message: FromGate) => void): GatePort {
    const { peers, store } = this.#parts;
    if (hello.protocol !== GATE_PROTOCOL) {
      throw new Refusal('invalid', 'the running Holdpoint is another version than this command');
    }
    if (peers.size >= MAX_CONNECTIONS) {
      throw new Refusal('too_many', `${MAX_CONNECTIONS} connections are open already`);
    }
    const peer = new Peer(callerFrom(hello, store.seal), hello.transcript ?? {}, send);
    peers.add(peer);
    if (hello.kind === 'hook') this.agents.hookCalled(peer.caller);
    return { receive: (message) => this.#receive(peer, message), close: () => this.#disconnect(peer) };
  }

  /** Leaves requests as they are: relays outlive the gate, and report to the next one. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const peer of this.#parts.peers) peer.close();
    this.#parts.peers.clear();
    await this.ledger.close();
    this.#parts.deadlines.close();
    this.waiters.close();
    this.#runs.close();
  }

  #receive(peer: Peer, message: ToGate): void {
    if (peer.closed) return;
    const { ledger } = this;
    switch (message.type) {
      case 'call':
        return this.intake.receive(peer, message);
      case 'finished':
        this.#parts.authorship.ended(peer.caller.connection, message.submission);
        return this.#log.finished(peer, message.submission, message.ending, message.body);
      case 'client':
        peer.caller = { ...peer.caller, client: message.name };
        peer.prompts = message.prompts;
        return this.#announce(peer);
      case 'roots':
        return peer.learnRoots(message.uris);
      case 'tools':
        return this.#parts.judge.observe(peer.caller, peer.learnTools(message.body));
      case 'ready':
        return ledger.persist(async () => this.#catchUp(peer, message.running));
      case 'leaving':
        this.#parts.peers.delete(peer);
        return this.#announce(peer);
      case 'status':
        return void ledger
          .exclusive(() => this.#retries.status(peer, message))
          .catch((error: unknown) => {
            const body = statusFaultText(messageOf(error));
            peer.send({ type: 'reply', submission: message.submission, form: 'text', body });
          });
      case 'cancel':
        this.intake.cancel(peer, message.submission);
        return ledger.persist(() =>
          this.#retries.cancel(peer, message.submission, message.request, message.withdraw),
        );
      case 'delivered':
        return ledger.persist(() => this.#retries.delivered(peer, message.request));
      case 'report':
        return ledger.persist(() => this.#runs.report(peer, message));
      case 'ended':
        this.#parts.authorship.ended(peer.caller.connection, message.toolUseId ?? message.tool);
        return this.handovers.ended(peer, message);
      case 'interrupted':
        return this.handovers.interrupted(peer, message.turn);
      case 'answered':
        return this.prompts.answered(peer, message.state, message.answer);
      case 'fetched':
        return peer.fetched(message.fetch, message.body);
      default:
        throw new Refusal('invalid', `a ${message.type} message was not expected`);
    }
  }

  #catchUp(peer: Peer, running: string[]): void {
    peer.ready = true;
    this.#runs.reclaim(peer, running);
    for (const { id } of this.#requestsOf(peer)) this.#dispatcher.attempt(id);
    this.#announce(peer);
  }

  #disconnect(peer: Peer): void {
    if (peer.closed || this.#closed) return;
    peer.close();
    this.#parts.peers.delete(peer);
    this.#log.disconnected(peer);
    this.ledger.persist(async () => {
      for (const waiter of this.waiters.forPeer(peer)) this.waiters.remove(waiter);
      this.#announce(peer);
      await this.#runs.disconnected(peer);
    });
  }

  #requestsOf(peer: Peer): HeldRequest[] {
    return this.ledger.live().filter((request) => request.caller.connection === peer.caller.connection);
  }

  #announce(peer: Peer): void {
    const { changes } = this.#parts;
    if (peer.caller.kind === 'hook') return;
    changes.changed('status');
    for (const { id } of this.#requestsOf(peer)) changes.changed('requests', id);
  }
}
