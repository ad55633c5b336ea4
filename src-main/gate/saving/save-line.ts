import type { SaveOrder, SaveOutcome } from '../../contract/saves';
import { nothingSaved } from '../../contract/saving';
import type { Peer } from '../connections/peer';

const SAVE_TIMEOUT_MS = 20_000;

/** Sends orders to peers, and waits for what comes of each. */
export class SaveLine {
  readonly #open = new Map<number, { peer: Peer; settle(answer?: string): void }>();
  #count = 0;

  /** It never rejects: what could not be saved is in the outcome. */
  async save(peer: Peer, order: SaveOrder, rehearse: boolean): Promise<SaveOutcome> {
    // A peer's own questions count upwards.
    const fetch = --this.#count;
    const answer = await new Promise<string | undefined>((settle) => {
      if (peer.closed) return settle(undefined);
      setTimeout(() => settle(undefined), SAVE_TIMEOUT_MS).unref();
      this.#open.set(fetch, { peer, settle });
      peer.send({ type: 'save', fetch, order, rehearse });
    });
    this.#open.delete(fetch);
    if (answer === undefined) return nothingSaved(order, 'slow');
    return answer.startsWith('{') ? JSON.parse(answer) : nothingSaved(order, 'failed', 'restart the agent');
  }

  fetched(peer: Peer, fetch: number, answer: string): void {
    const open = this.#open.get(fetch);
    if (open?.peer === peer) open.settle(answer);
  }

  disconnected(peer: Peer): void {
    for (const open of this.#open.values()) if (open.peer === peer) open.settle();
  }
}
