// Finds the save that holds a loss which nobody noticed.
import type { ListedSave, SavesFilter, SavesPage } from '../contract/operations/saves';
import { remembered } from '../syntax/remembered';
import { summaryOf } from './record';
import { isGone } from './sweep';
import type { Vault } from './vault';

export async function browse(
  vault: Vault | undefined,
  { search, onlyGone, limit }: SavesFilter,
): Promise<SavesPage> {
  if (!vault) return { saves: [], count: 0, unreadable: 0 };
  const wanted = search.trim().toLowerCase();
  const matches = (text: string | null): boolean => text?.toLowerCase().includes(wanted) ?? false;
  const names = vault.names('records');
  const records = await vault.records();
  // Saves share most of their lists, so each is read once. Undefined stands for a damaged one.
  const lists = new Map<string, { matches: boolean } | undefined>();
  const seen = new Set<string>();
  const saves = records.flatMap((record): ListedSave[] => {
    let gone = 0;
    const read = (name: string): { matches: boolean } | undefined => {
      const paths = vault.list(name)?.flatMap(({ kind, path }) => (kind === 'folder' ? [] : path));
      for (const path of paths ?? []) {
        if (!seen.has(path) && isGone(path)) gone++;
        seen.add(path);
      }
      return paths && { matches: paths.some(matches) };
    };
    const own = record.lists.map((name) => remembered(lists, name, () => read(name)));
    const isMatch =
      [record.id, record.before, record.project].some(matches) || own.some((list) => list?.matches);
    const isListed = (record.files > 0 || record.hasHistory) && isMatch && (gone > 0 || !onlyGone);
    return isListed ? [{ ...summaryOf(record), gone, damaged: own.includes(undefined) }] : [];
  });
  const readable = new Set(records.map(({ id }) => id));
  const still = new Set(vault.names('records'));
  const unreadable = names.filter((id) => !readable.has(id) && still.has(id)).length;
  return { saves: saves.slice(0, limit), count: saves.length, unreadable };
}
