// A call and its save.
import type { Some } from './facts';
import type { SaveOrder, SaveOutcome, Unsaved } from './saves';

export interface CallSave extends SaveOutcome {
  /** Nothing was stored: it says only what would not be. */
  rehearsed: boolean;
  /** It is of all the project's only copies, and not just of files that the call names. */
  isWhole: boolean;
}

/** Until a request is released this says what would be saved, and from then on what was. */
export interface RequestSave {
  /** Set on release, if there was anything to save. */
  id?: string;
  /** How much of the files and commits that it could lose. It is `unknown` if that loss is. */
  covers: 'all' | 'part' | 'unknown';
  /** What is not saved of them. */
  unsaved: Some<Unsaved>;
}

export function nothingSaved({ roots, named }: SaveOrder, why: Unsaved['why'], detail?: string): SaveOutcome {
  const places = named.map(({ path, glob }) => (glob ? folderOfPattern(path) : path));
  const first = [...new Set([...roots, ...places])].map((path) => ({ path, why, detail }));
  return { unsaved: { first, count: first.length } };
}

/** The part of a path before its first wildcard. */
export function folderOfPattern(path: string): string {
  return path.replace(/[\\/][^\\/]*[*?[].*$/s, '');
}

export function vanishedAlertKey(save: string): string {
  return `vanished:${save}`;
}
