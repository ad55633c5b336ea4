// What a Git command would lose in its repository.
import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type {
  BranchesQuestion,
  CleanQuestion,
  DiscardQuestion,
  Loss,
  StashesQuestion,
} from '../contract/facts';
import { globMatcher } from '../syntax/globs';
import { commitOf, currentBranch, heldOnlyBy, stashesOf } from './commits';
import { noteCopies } from './copies-lost';
import { noteRepository } from './file-loss';
import { Git, GitFailed } from './git';
import { candidatesAmong, topOf } from './only-copies';
import { statusOf } from './status';
import { statsOf } from './walk';

export interface Repository {
  git: Git;
  top: string;
}

/** A folder that is not there may be made by the same call, and hold anything by then. */
export function repositoryAt(folder: string): Repository {
  const top = statsOf(folder) && topOf(realpathSync.native(folder));
  if (!top) throw new GitFailed('there is no repository there yet');
  return { git: new Git(realpathSync.native(folder)), top };
}

export function lookAtDiscard(question: DiscardQuestion, loss: Loss): void {
  const { folder, paths, staged, resetTo } = question;
  const { git, top } = repositoryAt(folder);
  noteCopies(loss, statusOf(git, { top, pathspecs: paths, trackedOnly: true }), staged);
  if (resetTo === undefined) return;
  const branch = question.branch ?? currentBranch(git);
  const from = question.branch ?? 'HEAD';
  const [head, kept] = [
    commitOf(git, from),
    commitOf(
      git,
      resetTo.replace(/^(HEAD|@(?!\{))|^(?=@\{)/, () => from),
    ),
  ];
  if (!kept) throw new GitFailed(`${resetTo} is not in the repository yet`);
  if (head && head !== kept) loss.commits = heldOnlyBy(git, [head], branch ? [branch] : [], [kept]);
}

export function lookAtClean(question: CleanQuestion, loss: Loss): void {
  const { paths, ignored, repositories, except } = question;
  const { git, top } = repositoryAt(question.folder);
  const entries = statusOf(git, { top, pathspecs: paths.length > 0 ? paths : ['.'] }).filter(
    // With no `-d` Git leaves folders alone, unless it was given paths.
    ({ path, state }) =>
      state !== 'modified' && (question.folders || paths.length > 0 || !statsOf(path)?.isDirectory()),
  );
  const spared = except.flatMap((pattern) => globMatcher(pattern.replace(/^\/|\/$/g, '') || '/') ?? []);
  const isSpared = (path: string): boolean =>
    spared.some(
      (matches) =>
        matches(relative(top, path)) ||
        relative(top, path)
          .split(sep)
          .some((name) => matches(name)),
    );
  const search = { entersRepository: (nested: string) => repositories && noteRepository(loss, nested) };
  const takes = (state: string): boolean =>
    ignored === 'too' || (state === 'ignored') === (ignored === 'only');
  const candidates = candidatesAmong(entries, [paths.length > 0 ? top : git.folder], search, takes);
  // With `-X` the patterns add to what is removed.
  if (ignored === 'only' && except.length > 0) loss.unknown = 'its patterns name more files to remove';
  noteCopies(loss, candidates, false, (path) => ignored === 'only' || !isSpared(path));
}

export function lookAtBranches({ folder, names }: BranchesQuestion, loss: Loss): void {
  const { git } = repositoryAt(folder);
  const tips = names.flatMap((name) => commitOf(git, `refs/heads/${name}`) ?? []);
  if (tips.length < names.length) loss.unknown = 'not every branch that it names is there yet';
  if (tips.length > 0) loss.commits = heldOnlyBy(git, tips, names);
}

export function lookAtStashes({ folder, stash }: StashesQuestion, loss: Loss): void {
  const all = stashesOf(repositoryAt(folder).git);
  const one = stash === undefined ? undefined : all.first.slice(stash, stash + 1);
  loss.stashes = one ? { first: one, count: Number(stash! < all.count) } : all;
}
