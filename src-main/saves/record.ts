// What a save is on disk: a small record, which names lists of entries, which name contents.
import type { OnlyCopy } from '../contract/facts';
import type { RemoteTip, SaveSummary } from '../contract/saves';

/** What Git has of an only copy. `base` is its ID of the committed version. */
export type Origin = Pick<OnlyCopy, 'state' | 'base'> & { wasStaged?: boolean };

export interface Entry {
  path: string;
  /** `staged` is the version in Git's index, where that differs from the file. */
  kind: 'file' | 'link' | 'folder' | 'staged';
  mode: number;
  bytes: number;
  /** The object with its bytes, or with a link's target. */
  content?: string;
  /** While this is the same, it need not be read again. For a staged version it is Git's ID. */
  stamp?: string;
  /** Set if it was an only copy. */
  copy?: Origin & Pick<OnlyCopy, 'bornAt' | 'modifiedAt'>;
}

export interface Tip {
  /** A branch's or a tag's name, `HEAD`, or `stash@{0}`. */
  name: string;
  commit: string;
  subject: string;
}

/** The commits of a repository that no remote has. */
export interface History {
  top: string;
  /** While this is the same, no ref has moved. */
  stamp?: string;
  tips: Tip[];
  /** Objects that hold Git's packs. Each leaves out what those before it have. */
  packs: string[];
  /** The commits of remotes that the packs build on, and leave out. */
  bases?: string[];
  /** When saving them last failed, and how. */
  failed?: { at: number; detail: string };
}

export interface SavedRemote extends RemoteTip {
  subject: string;
  pack?: string;
}

export interface SaveRecord extends SaveSummary {
  /** Equal for two saves that hold the same. */
  digest: string;
  lists: string[];
  histories: History[];
  remotes: SavedRemote[];
  /** The stamps of the indexes that Git need not be asked about again. */
  plainIndexes?: string[];
}

export function summaryOf(record: SaveRecord): SaveSummary {
  const { id, at, project, before, client, files, bytes, hasHistory, unsaved } = record;
  return { id, at, project, before, client, files, bytes, hasHistory, unsaved };
}

export function packsOf({ histories, remotes }: SaveRecord): string[] {
  return [...histories.flatMap(({ packs }) => packs), ...remotes.flatMap(({ pack }) => pack ?? [])];
}
