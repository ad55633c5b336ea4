// A registered server's key says which address and credentials to use. These are its names in rules.
import type { ServerConfig } from './server-schema';

type Servers = Record<string, ServerConfig>;

/** The name that setup numbered, for a key such as `tracker-2`. */
export function unnumbered(key: string): string | undefined {
  return /^(.+)-(?:[2-9]|[1-9]\d)$/.exec(key)?.[1];
}

/** The name that rules, tiers, limits and cards go by. */
export function ruleNameOf(key: string, entry: ServerConfig | undefined): string {
  return entry?.as ?? key;
}

/** For each name in rules, the other names whose ask and deny rules, and limits, hold for it too. */
export function aliasesOf(servers: Servers): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const [key, entry] of Object.entries(servers)) {
    const name = ruleNameOf(key, entry);
    // The first release numbered a server and left no other trace of its name.
    const implied = 'url' in entry && entry.as === undefined ? unnumbered(key) : undefined;
    const names = new Set([
      ...(byName.get(name) ?? []),
      key,
      ...(entry.aliases ?? (implied ? [implied] : [])),
    ]);
    names.delete(name);
    if (names.size > 0) byName.set(name, [...names]);
  }
  return byName;
}
