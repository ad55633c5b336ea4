import { traitsOf } from '../contract/caller-traits';
import type { Caller } from '../contract/calls';
import type { Change } from '../contract/changes';
import type { Foundation } from '../gate/foundation';
import type { Gate } from '../gate/gate';
import type { Collection } from '../store/documents';

/** The servers that have come through `wrap`, so that they are still listed while their clients are closed. */
export class WrappedServers {
  /** Each one's masked command line, by name. */
  readonly #known: Collection<string>;
  readonly #saving = new Set<string>();

  constructor(
    private readonly foundation: Foundation,
    private readonly gate: Gate,
  ) {
    this.#known = foundation.store.documents.collection('wrapped-servers');
    foundation.changes.on('change', this.#note);
  }

  /** Command lines by name. That of a running server is its own, since projects may differ. */
  all(): Map<string, string> {
    return new Map([
      ...this.#known.entries(),
      ...this.#running().map(({ server, destination }) => [server, destination] as const),
    ]);
  }

  async forget(name: string): Promise<void> {
    await this.#known.delete(name);
    this.foundation.changes.changed('servers');
  }

  close(): void {
    this.foundation.changes.off('change', this.#note);
  }

  #running(): Caller[] {
    return this.gate.connections.filter((caller) => traitsOf(caller).wrapsServer);
  }

  readonly #note = (change: Change): void => {
    if (change.type !== 'changed' || change.topic !== 'status') return;
    for (const { server, destination } of this.#running()) {
      if (this.#known.get(server) !== undefined || this.#saving.has(server)) continue;
      this.#saving.add(server);
      // A failing store is reported by itself.
      this.#known.set(server, destination).then(
        () => this.#saving.delete(server),
        () => {},
      );
    }
  };
}
