import type { Call } from '../contract/calls';
import type { HeldRequest } from '../contract/requests';
import type { Foundation } from './foundation';
import type { Ledger } from './ledger';
import type { Peer } from './peer';
import { capturePrior, priorChange } from './prior-state';

/** Stores what a held call is about to change. It is read after the card is raised, so it delays nothing. */
export class Priors {
  readonly #capturing = new Map<string, Promise<void>>();

  constructor(
    private readonly foundation: Foundation,
    private readonly ledger: Ledger,
  ) {}

  capture({ id, terms }: HeldRequest, call: Call, peer: Peer): void {
    const store = async (prior: string | undefined): Promise<void> => {
      const request = this.ledger.peek(id);
      if (prior !== undefined && request) {
        await this.ledger.amend(request, 'previewed', { payloads: { prior } });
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

  /** What has changed since the reviewer was shown it, if anything. */
  async changeSince(request: HeldRequest, peer: Peer): Promise<string | undefined> {
    await this.#capturing.get(request.id);
    const prior = await this.foundation.store.requests.payload(request.id, 'prior');
    const proposed = prior && (await this.ledger.callOf(request, 'proposed'));
    if (!proposed) return undefined;
    // The client may have given the server new roots since.
    const folders = [...new Set([...(proposed.caller.folders ?? []), ...(peer.caller.folders ?? [])])];
    return priorChange(prior, { ...proposed, caller: { ...proposed.caller, folders } }, peer.fetchTool);
  }
}
