import type { Call } from '../../contract/calls';
import type { HeldRequest } from '../../contract/requests';
import type { Prior } from '../../evidence/prior';
import type { Peer } from '../connections/peer';
import type { Foundation } from '../foundation';
import type { Ledger } from '../ledger/ledger';
import { capturePrior, priorChange } from './capture-prior';

/** Stores what a held call is about to change. It is read after the card is raised, so it delays nothing. */
export class PriorStore {
  readonly #capturing = new Map<string, Promise<void>>();

  constructor(
    private readonly foundation: Pick<Foundation, 'changes' | 'store'>,
    private readonly ledger: Ledger,
  ) {}

  capture({ id, terms }: HeldRequest, call: Call, peer: Peer): void {
    const store = async (prior: Prior): Promise<void> => {
      const request = this.ledger.peek(id);
      if (request && (prior.files.length > 0 || prior.preview)) {
        await this.ledger.amend(request, 'previewed', { payloads: { prior: JSON.stringify(prior) } });
      }
    };
    const done = capturePrior(call, terms.preview, peer.fetchTool)
      .then((prior) => this.ledger.exclusive(() => store(prior)))
      // The card then has no prior state, and the store's own alert says why.
      .catch(() => {})
      .finally(() => {
        this.#capturing.delete(id);
        this.foundation.changes.changed('requests', id);
      });
    this.#capturing.set(id, done);
  }

  isCapturing(id: string): boolean {
    return this.#capturing.has(id);
  }

  /** What is stored so far. */
  async stored(id: string): Promise<Prior> {
    const prior = await this.foundation.store.requests.payload(id, 'prior');
    return prior ? (JSON.parse(prior) as Prior) : { files: [] };
  }

  /** The same, once it has been read. Never await this inside the ledger's lock. */
  async captured(id: string): Promise<Prior> {
    await this.#capturing.get(id);
    return this.stored(id);
  }

  /** What has changed since the reviewer was shown it, if anything. */
  async changeSince(request: HeldRequest, peer: Peer): Promise<string | undefined> {
    const prior = await this.captured(request.id);
    const call = (prior.files.length > 0 || prior.preview) && (await this.ledger.callOf(request));
    if (!call) return undefined;
    // The client may have given the server new roots since.
    const folders = [...new Set([...(call.caller.folders ?? []), ...(peer.caller.folders ?? [])])];
    return priorChange(prior, { ...call, caller: { ...call.caller, folders } }, peer.fetchTool);
  }
}
