import type { ServerConfig } from '../config/server-schema';
import { same } from './configs/draft';
import type { Entry } from './entries';
import { Journal } from './journal';
import type { Survey } from './survey';

/** Whether two URLs are alike, but for a query or a stored secret. */
function isSameAddress(registered: string, url: string): boolean {
  const [shown = '', secret] = registered.split('${secret:');
  return secret === undefined ? shown === url.replace(/\?.*/, '') : shown !== '' && url.startsWith(shown);
}

/**
 * What each unprotected entry was called when it last went through Holdpoint, by its ID. An entry that has been
 * renamed since is known by its command or its address. `servers` are the registered ones.
 */
export async function formerNames(
  survey: Survey,
  entries: Entry[],
  servers: Record<string, ServerConfig>,
): Promise<Map<string, string>> {
  const journal = new Journal(survey.home);
  const names = new Map<string, string>();

  function leadsAlike(entry: Entry, old: Entry): boolean {
    const { gate } = old;
    // Other variables may mean another account.
    const variables = ({ transport }: Entry): unknown => transport.env ?? transport.environment;
    if (gate?.verb === 'wrap') return same([gate.inner, variables(old)], [entry.words, variables(entry)]);
    const server = servers[gate?.name ?? ''];
    return server !== undefined && 'url' in server && isSameAddress(server.url, entry.url ?? '');
  }
  const isGone = (was: Entry): boolean => !survey.entries.some(({ id }) => id === was.id);

  const unprotected = entries.filter(({ gate }) => !gate);
  for (const file of new Set(unprotected.map((entry) => entry.file))) {
    const { remotes } = await journal.record(file);
    const gated: Entry[] = [];
    for (const backup of await journal.backups(file)) {
      gated.push(...(await backup.entries()).filter(({ gate }) => gate?.name));
    }
    for (const entry of unprotected.filter((found) => found.file === file)) {
      const was =
        gated.findLast(({ id }) => id === entry.id) ??
        gated.findLast((old) => old.project === entry.project && isGone(old) && leadsAlike(entry, old));
      const name = remotes[JSON.stringify(entry.path)]?.name ?? was?.gate?.name;
      if (name) names.set(entry.id, name);
    }
  }
  return names;
}
