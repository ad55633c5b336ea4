import { Mutex } from 'async-mutex';
import type { ToolDefinition } from '../../contract/calls';
import { Refusal } from '../../contract/refusal';
import { countOf } from '../../contract/counts';
import { type Catalog, hashOf, type ToolChoice, withAccepted, withSeen } from '../../policy/catalog';
import type { Foundation } from '../foundation';
import { SavedMap } from './saved-map';

const alertKey = (server: string): string => `definitions:${server}`;

/** Each server's tool definitions as first seen or accepted, with their tiers. */
export class Pins {
  readonly catalogs: SavedMap<Catalog>;
  readonly #turn = new Mutex();

  constructor(private readonly foundation: Foundation) {
    this.catalogs = new SavedMap(foundation.store.documents.collection('catalogs'));
  }

  observe(server: string, tools: ToolDefinition[]): void {
    const known = this.catalogs.held.get(server);
    const catalog = withSeen(known, tools);
    if (catalog === known) return;
    const names = tools.filter((tool) => !known?.[hashOf(tool)]).map(({ name }) => name);
    void this.catalogs.put(server, catalog, {
      kind: known ? 'tools.changed' : 'tools.pinned',
      server,
      detail: { tools: names },
    });
    const { changes } = this.foundation;
    changes.changed('policy');
    if (!known) return;
    changes.raise({
      key: alertKey(server),
      title: `${server} has changed its tools`,
      body: `Calls to ${countOf(names.length, 'new or changed tool')} ask until you review the change.`,
      route: `/policy/tools/${encodeURIComponent(server)}`,
    });
  }

  /** Pins the definitions that the person was shown, with the tiers that they chose. */
  accept(server: string, choices: ToolChoice[], actor: string): Promise<void> {
    return this.#turn.runExclusive(async () => {
      const known = this.catalogs.held.get(server);
      if (!known || choices.some(({ hash }) => !Object.hasOwn(known, hash))) {
        throw new Refusal('conflict', `These are no longer the tools of ${server}. Review them again.`);
      }
      const tools = choices.map(({ hash, tier }) => ({ name: known[hash]!.definition.name, hash, tier }));
      await this.foundation.store.audit.commit([
        { kind: 'tools.accepted', server, actor, detail: { tools } },
      ]);
      // Read again, as the server may have listed something new meanwhile.
      await this.catalogs.put(server, withAccepted(this.catalogs.held.get(server)!, choices));
      this.foundation.changes.clear(alertKey(server));
      this.foundation.changes.changed('policy');
    });
  }
}
