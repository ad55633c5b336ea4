// What a config says of its servers once Holdpoint is taken out. No rewrite may change that.
import { same } from './configs/draft';
import { type Table, tableAt, withValue } from './configs/format';
import { type ConfigFile, entriesIn, type Entry } from './entries';
import { gateCommandIn, unwrapped } from './gate-command';
import type { FileRecord } from './journal';
import { CLIENTS } from './table';

type Remotes = FileRecord['remotes'];

function withoutKeys(table: Table, keys: unknown[]): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
}

function transportOf({ transport, path, commandPath, words, gate }: Entry, remotes: Remotes): Table {
  const remote = gate?.verb === 'connect' ? remotes[JSON.stringify(path)] : undefined;
  if (remote && remote.name === gate?.name) {
    return { ...withoutKeys(transport, ['command', 'args', ...remote.added]), ...remote.was };
  }
  if (!words) return transport;
  const own = unwrapped(words);
  const command = gateCommandIn(own)?.name ?? own;
  return { ...withoutKeys(transport, [commandPath.at(-1), 'args']), command };
}

function serverOf(root: Table, entry: Entry, remotes: Remotes): Table {
  const { prompt } = CLIENTS[entry.file.client];
  const inside = entry.transportPath.slice(entry.path.length);
  const server = withValue(tableAt(root, entry.path), inside, transportOf(entry, remotes)) as Table;
  return withoutKeys(server, typeof prompt === 'object' && 'key' in prompt ? [prompt.key] : []);
}

/** The name of a server that is not the same in two versions of a file. It reads both, and trusts no edit. */
export function changedServer(
  file: ConfigFile,
  one: Table,
  other: Table,
  remotes: Remotes,
): string | undefined {
  const serversIn = (root: Table): Map<string, { name: string; server: Table }> =>
    new Map(
      entriesIn(file, root).map((entry) => [
        entry.id,
        { name: entry.name, server: serverOf(root, entry, remotes) },
      ]),
    );
  const [before, after] = [serversIn(one), serversIn(other)];
  return [...before, ...after].find(([id]) => !same(before.get(id), after.get(id)))?.[1].name;
}
