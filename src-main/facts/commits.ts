// The commits and stashes that a command would leave unreachable.
import type { Commit, Some } from '../contract/facts';
import { type Git, GitFailed } from './git';

const MAX_LISTED = 200;

/** A word of the agent's, as a revision. One that Git could take for an option is refused. */
export function commitOf(git: Git, revision: string): string | undefined {
  if (revision.startsWith('-')) throw new GitFailed(`"${revision}" is not a revision`);
  return (
    git.text(['rev-parse', '-q', '--verify', `${revision}^{commit}`], { mayFindNothing: true }).trim() ||
    undefined
  );
}

/** The name of the branch that is checked out. */
export function currentBranch(git: Git): string | undefined {
  const ref = git.text(['symbolic-ref', '-q', 'HEAD'], { mayFindNothing: true }).trim();
  return ref.replace(/^refs\/heads\//, '') || undefined;
}

/** `selection` is what `git rev-list` takes. */
export function commitsIn(git: Git, selection: string[]): Some<Commit> {
  const format = '--format=%H%x00%an%x00%ae%x00%ct%x00%s';
  const first = git
    .text(['rev-list', `--max-count=${MAX_LISTED}`, format, ...selection, '--'])
    .split('\n')
    .filter((line) => line.includes('\0'))
    .map((line): Commit => {
      const [id, author, email, seconds, subject] = line.split('\0') as [
        string,
        string,
        string,
        string,
        string,
      ];
      return { id, author, email, subject: subject.slice(0, 200), committedAt: Number(seconds) * 1000 };
    });
  const count =
    first.length < MAX_LISTED ? first.length : Number(git.text(['rev-list', '--count', ...selection, '--']));
  return { first, count };
}

/** What only these branches hold, and `kept` does not. */
export function heldOnlyBy(git: Git, tips: string[], branches: string[], kept: string[] = []): Some<Commit> {
  const others = [...branches.map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes'];
  return commitsIn(git, [...tips, '--not', ...kept, ...others]);
}

/** Newest first, as `stash@{0}` onwards. */
export function stashesOf(git: Git): Some<Commit> {
  return commitOf(git, 'refs/stash')
    ? commitsIn(git, ['--walk-reflogs', 'refs/stash'])
    : { first: [], count: 0 };
}

/** What goes if the repository itself does. */
export function unpushedCommits(git: Git): Some<Commit> {
  const head = commitOf(git, 'HEAD');
  return commitsIn(git, [...(head ? [head] : []), '--branches', '--not', '--remotes']);
}
