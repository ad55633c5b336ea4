import { join } from 'node:path';
import type { Git, GitOptions } from './git';

export interface StatusEntry {
  /** Absolute. An untracked or ignored folder is one entry. */
  path: string;
  state: 'modified' | 'untracked' | 'ignored';
  /** For a modified file: where it differs, and Git's IDs of the versions there. */
  change?: { staged: boolean; unstaged: boolean; inHead: string; inIndex: string };
}

export interface StatusOptions extends GitOptions {
  /** The repository's top folder. */
  top: string;
  /** Git's own pathspecs, from the folder that it runs in. */
  pathspecs: string[];
  /** Leaves out untracked and ignored files, which is much the quicker. */
  trackedOnly?: boolean;
}

const CHANGED = /^1 (.)(.) (.)\S{3} \d+ \d+ \d+ (\w+) (\w+) (.*)$/s;
const UNMERGED = /^u .. (.)\S{3}(?: \w+){7} (.*)$/s;

/** Leaves out what holds no content of its own: a file that was deleted, and a submodule. */
function entryFrom(record: string, top: string): StatusEntry[] {
  const at = (path: string): string => join(top, path.replace(/\/$/, ''));
  if (record[0] === '?') return [{ path: at(record.slice(2)), state: 'untracked' }];
  if (record[0] === '!') return [{ path: at(record.slice(2)), state: 'ignored' }];
  const [, conflictKind, conflicted] = UNMERGED.exec(record) ?? [];
  if (conflictKind === 'N') {
    return [
      {
        path: at(conflicted!),
        state: 'modified',
        change: { staged: true, unstaged: true, inHead: '', inIndex: '' },
      },
    ];
  }
  const [, index, tree, kind, inHead, inIndex, path] = CHANGED.exec(record) ?? [];
  const [staged, unstaged] = [index, tree].map((side) => side !== '.' && side !== 'D') as [boolean, boolean];
  if (kind !== 'N' || !(staged || unstaged)) return [];
  return [
    { path: at(path!), state: 'modified', change: { staged, unstaged, inHead: inHead!, inIndex: inIndex! } },
  ];
}

export function statusOf(
  git: Git,
  { top, pathspecs, trackedOnly, ...options }: StatusOptions,
): StatusEntry[] {
  const others = trackedOnly ? ['-uno'] : ['-unormal', '--ignored=matching'];
  return git
    .compare(
      [
        'status',
        '--porcelain=2',
        '-z',
        '--no-renames',
        '--ignore-submodules=dirty',
        ...others,
        '--',
        ...pathspecs,
      ],
      options,
    )
    .split('\0')
    .flatMap((record) => entryFrom(record, top));
}

export function literally(path: string): string {
  return `:(literal)${path}`;
}
