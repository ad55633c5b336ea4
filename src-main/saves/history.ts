// Saves the commits and stashes that no remote has, as Git's own packs. The repository is only read.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { messageOf } from '../contract/refusal';
import { type RemoteTip, WHY_UNSAVED } from '../contract/saves';
import { gitFoldersOf } from '../effects/paths/repository';
import { commitOf, commitsIn, currentBranch } from '../facts/commits';
import { Git, type GitOptions } from '../facts/git';
import { filesAt, statsOf } from '../facts/walk';
import { hasSettled, stampOf } from './disk';
import type { Objects } from './objects';
import type { History, SavedRemote, Tip } from './record';
import type { Room } from './room';

/** After this many additions, everything is packed afresh. */
const MAX_PACKS = 100;
/** A history that was too large is not packed again before every command. */
const RETRY_MS = 3_600_000;

/** Looks at Git's own files, which is quicker than starting it. Undefined if a ref has only just moved. */
function refsStamp(top: string): string | undefined {
  const { own, common } = gitFoldersOf(top);
  const places = ['packed-refs', 'refs', 'logs/refs/stash', 'reftable'];
  const [hash, now] = [createHash('sha1'), Date.now()];
  for (const place of [join(own, 'HEAD'), ...places.map((name) => join(common, name))]) {
    for (const path of filesAt(place)) {
      const stats = statsOf(path);
      if (!stats || !hasSettled(stats, now)) return undefined;
      hash.update(`${path} ${stampOf(stats)}\n`);
    }
  }
  return hash.digest('base64url');
}

const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);

const asInput = (commits: string[]): GitOptions => ({
  input: commits.map((commit) => `${commit}\n`).join(''),
});

/** Those of the commits that nothing in `kept` leads to. `kept` is what `git rev-list` takes. */
export function unreached(git: Git, commits: string[], kept: string[]): Set<string> {
  return new Set(linesOf(git.text(['rev-list', '--stdin', '--not', ...kept], asInput(commits))));
}

/** Newest first. */
export function stashTips(git: Git): Tip[] {
  if (!commitOf(git, 'refs/stash')) return [];
  const lines = linesOf(git.text(['rev-list', '--walk-reflogs', '--format=%H%x00%s', 'refs/stash', '--']));
  return lines.filter((line) => line.includes('\0')).map((line, at) => tipFrom(`stash@{${at}}\0${line}`));
}

function tipFrom(line: string): Tip {
  const [name, commit, subject] = line.split('\0') as [string, string, string];
  return { name, commit, subject: subject.slice(0, 200) };
}

function unpushedTips(git: Git): Tip[] {
  const format =
    '--format=%(refname:lstrip=2)%00%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)%00%(subject)';
  const named = linesOf(git.text(['for-each-ref', format, 'refs/heads', 'refs/tags'])).map(tipFrom);
  const detached = currentBranch(git) ? [] : commitsIn(git, ['--max-count=1', 'HEAD']).first;
  const tips = [
    ...named,
    ...detached.map(({ id, subject }) => ({ name: 'HEAD', commit: id, subject })),
    ...stashTips(git),
  ];
  const unpushed = unreached(
    git,
    tips.map(({ commit }) => commit),
    ['--remotes'],
  );
  return tips.filter(({ commit }) => unpushed.has(commit));
}

/** Those of the commits that the repository has. */
export function present(git: Git, commits: string[]): string[] {
  return linesOf(git.text(['cat-file', '--batch-check=%(objectname)'], asInput(commits))).filter(
    (line) => !line.includes(' '),
  );
}

/** The commits of remotes on which these build. */
function basesOf(git: Git, commits: string[]): string[] {
  return linesOf(
    git.text(['rev-list', '--boundary', '--stdin', '--not', '--remotes'], asInput(commits)),
  ).flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
}

/** Packs are of no use once a remote has dropped what they build on. */
function canGrow(git: Git, { packs, bases = [] }: History): boolean {
  if (packs.length >= MAX_PACKS) return false;
  return (
    bases.length === 0 ||
    (present(git, bases).length === bases.length && unreached(git, bases, ['--remotes']).size === 0)
  );
}

export class HistorySaver {
  constructor(
    private readonly objects: Objects,
    private readonly room: Room,
  ) {}

  /** With `insists`, it tries again even if it failed a moment ago. */
  history(top: string, last: History | undefined, insists: boolean): History {
    if (last?.failed && !insists && Date.now() - last.failed.at < RETRY_MS) return last;
    try {
      const stamp = refsStamp(top);
      if (stamp && last?.stamp === stamp) return last;
      const git = new Git(top);
      const tips = unpushedTips(git);
      if (tips.length === 0) return { top, stamp, tips, packs: [] };
      const base = last && canGrow(git, last) ? last : { tips: [], packs: [], bases: [] };
      const packed = base.tips.map(({ commit }) => commit);
      const fresh = tips.map(({ commit }) => commit).filter((commit) => !packed.includes(commit));
      if (fresh.length === 0) return { top, stamp, tips, packs: base.packs, bases: base.bases };
      const bases = [...new Set([...(base.bases ?? []), ...basesOf(git, fresh)])];
      const added = this.#pack(git, fresh, [...present(git, packed), ...bases]);
      return { top, stamp, tips, packs: [...base.packs, added], bases };
    } catch (error) {
      // What was saved before still holds the older commits.
      const { tips = [], packs = [], bases } = last ?? {};
      return { top, tips, packs, bases, failed: { at: Date.now(), detail: messageOf(error) } };
    }
  }

  remote(remote: RemoteTip): SavedRemote {
    const git = new Git(remote.folder);
    const [commit] = commitsIn(git, ['--max-count=1', remote.tip]).first;
    const head = commitOf(git, 'HEAD');
    return { ...remote, subject: commit!.subject, pack: this.#pack(git, [remote.tip], head ? [head] : []) };
  }

  #pack(git: Git, commits: string[], without: string[]): string {
    const input = [...commits, ...without.map((commit) => `^${commit}`), ''].join('\n');
    const pack = git.bytes(['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], { input });
    const why = this.room.take(pack.length, false);
    if (why) throw new Error(WHY_UNSAVED[why]);
    return this.objects.add(pack);
  }
}
