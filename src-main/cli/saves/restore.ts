import { basename, dirname, join, relative, resolve } from 'node:path';
import { structuredPatch } from 'diff';
import { countOf, formatBytes } from '../../contract/counts';
import {
  branchKey,
  type FilePlan,
  type FileSides,
  restoredPhrase,
  type RestorePlan,
  type RestoreRequest,
  type RestoreResult,
  whyUnsaved,
} from '../../contract/saves';
import { holdsCredentials } from '../../effects/paths/credentials';
import { maskText } from '../../evidence/masks';
import { Saves } from '../../saves/saves';
import { isUnder, realPaths } from '../../syntax/paths';
import { printableLine } from '../../syntax/printable';
import type { Home } from '../../system/home';
import { printLine } from '../commands/print';
import { agrees, DIFF_STYLES, styled } from '../setup/output';
import { timeOf } from './list';

const MAX_LISTED = 200;
const MAX_DIFFS = 20;
const MAX_DIFF_LINES = 40;
const DIFF_MS = 1000;

export interface RestoreOptions {
  to?: string;
  yes?: boolean;
}

function diffLines(path: string, { saved, now }: FileSides): string[] {
  if (!now) return [];
  const modes = saved.kind === 'file' && now.kind === 'file' && saved.mode !== now.mode;
  const lines = modes ? [`mode ${now.mode.toString(8)} becomes ${saved.mode.toString(8)}`] : [];
  if (saved.kind !== now.kind) return [`a ${saved.kind} replaces a ${now.kind}`];
  // Whoever runs this may be an agent.
  if (holdsCredentials(path)) {
    return [...lines, 'it holds credentials, which are not shown'];
  }
  const [from, to] = [now.text, saved.text].map((text) => text && maskText(text));
  const patch =
    from === undefined || to === undefined
      ? undefined
      : structuredPatch('', '', from, to, '', '', { context: 2, timeout: DIFF_MS });
  if (!patch) return [...lines, `${formatBytes(saved.bytes)} replace ${formatBytes(now.bytes)}`];
  lines.push(...patch.hunks.flatMap((hunk) => [`@@ line ${hunk.oldStart}`, ...hunk.lines]));
  const more = lines.length - MAX_DIFF_LINES;
  return more > 0 ? [...lines.slice(0, MAX_DIFF_LINES), `and ${countOf(more, 'more line')}`] : lines;
}

async function show(
  saves: Saves,
  request: RestoreRequest,
  plan: RestorePlan,
  files: FilePlan[],
): Promise<void> {
  const { save, branches } = plan;
  const base = request.to ?? save.project;
  const short = (path: string): string =>
    base && path !== base && isUnder(path, base) ? relative(base, path) : path;
  printLine(`Saved at ${timeOf(save)}, before ${save.before}`);
  if (base) printLine(`In ${base}:`);
  let diffs = 0;
  for (const { action, path, target, bytes, problem } of files.slice(0, MAX_LISTED)) {
    printLine(`  ${action.padEnd(8)} ${short(target)}  (${problem ?? formatBytes(bytes)})`);
    if (action !== 'replace' || diffs++ >= MAX_DIFFS) continue;
    for (const line of diffLines(path, await saves.sides(request, path))) {
      console.log(`      ${styled(DIFF_STYLES[line[0]!] ?? 'reset', line.slice(0, 200))}`);
    }
  }
  if (files.length > MAX_LISTED) printLine(`  and ${countOf(files.length - MAX_LISTED, 'more file')}`);
  for (const { was, branch, commit, subject } of branches) {
    printLine(`  branch   ${branch}  (${was} at ${commit.slice(0, 8)}: ${maskText(subject)})`);
  }
  for (const missed of save.unsaved.first) {
    printLine(`  not saved: ${short(missed.path)}  (${whyUnsaved(missed)})`);
  }
}

function report({ files, branches, replaced, failed }: RestoreResult): void {
  printLine(`Restored ${restoredPhrase(files.length, branches.length)}.`);
  if (replaced) printLine(`To have back what was replaced: holdpoint restore ${replaced}`);
  for (const { was, command } of branches) if (command) printLine(`To put ${was} back: ${command}`);
  for (const { path, problem } of failed) console.error(printableLine(`Not restored: ${path}: ${problem}.`));
}

/** Inside the project a path starts from the working directory, and anywhere else from the project. */
function placeOf(path: string, project: string | null): string {
  const full = resolve(project && !isUnder(process.cwd(), project) ? project : '', path);
  // The project may be reached through a link. A link inside it must not lead the name away.
  if (project && isUnder(full, project)) return full;
  return join(realPaths(dirname(full), null)[0] ?? dirname(full), basename(full));
}

/** Gives the exit code. */
export async function restore(
  home: Home,
  id: string,
  paths: string[],
  options: RestoreOptions,
): Promise<number> {
  const saves = new Saves(home);
  const { project } = saves.get(id);
  const request: RestoreRequest = {
    id,
    paths: paths.length > 0 ? paths.map((path) => placeOf(path, project)) : undefined,
    to: options.to === undefined ? undefined : resolve(options.to),
  };
  const plan = await saves.plan(request);
  const files = plan.files.filter(({ action }) => action !== 'same' && action !== 'keep');
  await show(saves, request, plan, files);
  if (files.length + plan.branches.length === 0) {
    printLine('Everything that was saved is there already.');
    return 0;
  }
  const count = files.filter(({ action }) => action !== 'blocked').length;
  const question = `Restore ${restoredPhrase(count, plan.branches.length)}?`;
  if (count + plan.branches.length > 0 && !options.yes && !(await agrees(question))) {
    printLine(process.stdin.isTTY ? 'Nothing was changed.' : '\nNothing was changed. Add --yes to restore.');
    return 1;
  }
  // More may have changed while the question stood.
  const only = { files: files.map(({ path }) => path), branches: plan.branches.map(branchKey) };
  const result = await saves.restore({ ...request, only });
  report(result);
  return result.failed.length > 0 ? 1 : 0;
}
