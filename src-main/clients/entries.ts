import { hash } from 'node:crypto';
import type { ClientId } from '../contract/clients';
import type { JsonPath } from '../contract/json';
import { isTable, isWords, type Table, tableAt } from './configs/format';
import { type GateCommand, gateCommandIn } from './gate-command';
import { CLIENTS } from './table';

export interface ConfigFile {
  client: ClientId;
  path: string;
  /** The folder that it belongs to, or null for one of the user's. */
  project: string | null;
  /** False for a file that has only hooks or permissions. */
  listsServers: boolean;
}

/** One server in one file. */
export interface Entry {
  id: string;
  file: ConfigFile;
  project: string | null;
  name: string;
  path: JsonPath;
  /** The table that says how to reach it: the entry itself, or one inside it. */
  transportPath: JsonPath;
  transport: Table;
  commandPath: JsonPath;
  /** Its command line, if it is local and that is well formed. */
  words: string[] | undefined;
  url: string | undefined;
  gate: GateCommand | undefined;
  disabled: boolean;
}

export const URL_KEYS = ['httpUrl', 'serverUrl', 'url'];

export function wordsOf({ command, args = [] }: Table): string[] | undefined {
  const words = Array.isArray(command) ? command : Array.isArray(args) ? [command, ...args] : [];
  return isWords(words) && words[0] ? words : undefined;
}

function entryAt(file: ConfigFile, root: Table, path: JsonPath, project: string | null): Entry {
  const entry = tableAt(root, path);
  // Cline's command line nests these under `transport`, and older Zed settings under `command`.
  const nest = ['transport', 'command'].find((key) => isTable(entry[key]));
  const transportPath = nest ? [...path, nest] : path;
  const transport = tableAt(root, transportPath);
  const commandKey = nest === 'command' ? 'path' : 'command';
  const words = wordsOf({ command: transport[commandKey], args: transport.args ?? undefined });
  return {
    id: hash('sha256', JSON.stringify([file.path, path])).slice(0, 16),
    file,
    project,
    name: String(path.at(-1)),
    path,
    transportPath,
    transport,
    commandPath: [...transportPath, commandKey],
    words,
    url: URL_KEYS.map((key) => transport[key]).find((url) => typeof url === 'string'),
    gate: words && gateCommandIn(words),
    disabled: entry.disabled === true || entry.enabled === false,
  };
}

export function entriesIn(file: ConfigFile, root: Table): Entry[] {
  if (!file.listsServers) return [];
  const { tables, serversByProject } = CLIENTS[file.client];
  const folders = serversByProject && !file.project ? Object.keys(tableAt(root, ['projects'])) : [];
  const places = [
    ...tables.map((table) => ({ table, project: file.project })),
    ...folders.map((project) => ({ table: ['projects', project, ...tables[0]!], project })),
  ];
  return places.flatMap(({ table, project }) =>
    Object.entries(tableAt(root, table))
      // OpenCode has settings, and in newer versions a table of servers, beside its servers.
      .filter(
        ([, entry]) =>
          isTable(entry) && (table.length > 1 || table[0] !== 'mcp' || typeof entry.type === 'string'),
      )
      .map(([name]) => entryAt(file, root, [...table, name], project)),
  );
}
