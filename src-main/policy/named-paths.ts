import { isAbsolute, normalize } from 'node:path';
import { expandGlob } from '../syntax/globs';
import { absolutePath, MAX_PATH_CHARS, realPaths, startsOf } from '../syntax/paths';
import type { ShellCommand, ShellWord } from '../syntax/shell';
import { scriptOf } from './built-in-tools/script';
import type { Subject } from './subject';
import { wordSet } from './words';

export interface NamedPath {
  /** As the call spells it. */
  text: string;
  /** Where that is as typed, and where it leads through links. */
  places: string[];
  /** The shell command that names it, in which case it may be no path at all. */
  command?: ShellCommand;
}

export interface NamedPaths {
  found: NamedPath[];
  /** Why that is not all of them. */
  cutShort?: string;
}

const MAX_PATHS = 10_000;
const MAX_RESOLVING_MS = 2000;
/** Their arguments are not opened. */
const OPENS_NOTHING = wordSet('echo printf test [ which type basename dirname');
const INTERPRETERS = /^(python[\d.]*|node|deno|bun|ruby|perl|php|pwsh|powershell|osascript|sqlite3)$/;
const PATH_IN_CODE = /(?<=['"])[~/.][^'"\n]*(?=['"])/g;
const EXCLUSION = /^--(exclude|ignore)[\w-]*(=|$)/;
const TAKES_A_PATTERN = /^([ef]?grep|rg|ag|sed|awk|jq|yq)$/;

function operandsOf({ name, args, text, pipedTo, substitutedInto }: ShellCommand): ShellWord[] {
  const feedsAnother = substitutedInto || pipedTo.some((next) => next.name === 'xargs');
  if (!feedsAnother && (OPENS_NOTHING.has(name) || text.startsWith('git check-ignore '))) return [];
  // Unless an option gives the pattern, the first operand is it.
  const hasPattern =
    TAKES_A_PATTERN.test(name) &&
    !args.some((word) => /^(-[a-zA-Z]*[ef]|--(reg|file|expr|from))/.test(word.text));
  const pattern = hasPattern ? args.find((word) => !word.text.startsWith('-')) : undefined;
  const isExcluded = (word: ShellWord, at: number): boolean =>
    EXCLUSION.test(word.text) || EXCLUSION.exec(args[at - 1]?.text ?? '')?.[2] === '';
  return args.filter((word, at) => (word !== pattern || !word.literal) && !isExcluded(word, at));
}

function wordsThatMayBePaths(command: ShellCommand): ShellWord[] {
  const files = command.redirects.filter(({ mode }) => mode !== 'text').map(({ target }) => target);
  // As in `--file=PATH`, `if=PATH` and `@PATH`.
  const operands = [...command.assignments, ...operandsOf(command)]
    .map((word) => ({ ...word, text: word.text.replace(/^([\w-]+=)?@?/, '') }))
    .filter(({ text }) => text !== '' && !text.startsWith('-'));
  if (!INTERPRETERS.test(command.name)) return [...files, ...operands];
  const code = [...command.args, ...command.redirects.map(({ target }) => target)];
  const quoted = code.flatMap((word) =>
    (word.text.match(PATH_IN_CODE) ?? []).map((text) => ({ ...word, text })),
  );
  return [...files, ...operands, ...quoted];
}

function named(text: string, base: string | null, command?: ShellCommand): NamedPath {
  // A server that tidies a path will open one that is padded past what the OS takes.
  const path = text.length > MAX_PATH_CHARS ? normalize(text) : text;
  const typed = absolutePath(path, base);
  // With nothing to start from, its own segments may still give it away.
  const places = typed === undefined ? [`/${path}`] : [...new Set([typed, ...realPaths(path, base)])];
  return { text, places, command };
}

function* inCommand(command: ShellCommand, base: string | null, home: string): Generator<NamedPath> {
  const start = absolutePath(command.directory ?? '.', base) ?? base;
  for (const word of wordsThatMayBePaths(command)) {
    const text = word.text.replace(/^\$\{?HOLDPOINT_HOME\}?/, () => home).replace(/^\$\{?PWD\}?(?=\/)/, '.');
    if (text.includes('\n') || text.includes('://')) continue;
    yield named(text, start, command);
    // A `cd` may have failed, or stood in a branch that was not taken.
    if (start !== base && !isAbsolute(text)) yield named(text, base, command);
    if (word.pattern) for (const match of expandGlob(text, start)) yield named(match, start, command);
  }
}

/** An agent's own shell is read further: with variables filled in, through launchers, and as PowerShell. */
function* inSteps(subject: Subject): Generator<NamedPath> {
  const { steps, line } = scriptOf(subject);
  const seen = new Set(subject.shell(line).commands);
  for (const { command, args, outputs, cwd, host } of steps) {
    if (host !== 'here') continue;
    if (!seen.has(command)) yield* inCommand({ ...command, directory: cwd }, subject.base, subject.home);
    const typed = new Set(
      [...command.args, ...command.redirects.map(({ target }) => target)].map(({ text }) => text),
    );
    for (const text of [...(OPENS_NOTHING.has(command.name) ? [] : args), ...outputs]) {
      if (!typed.has(text) && !text.startsWith('-')) yield named(text, cwd, command);
    }
  }
}

function* allNamed(subject: Subject): Generator<NamedPath> {
  const { paths, shell } = subject.mentions;
  for (const text of paths) for (const base of startsOf(text, subject.bases)) yield named(text.trim(), base);
  for (const line of shell) {
    for (const command of subject.shell(line).commands) {
      for (const base of subject.bases) yield* inCommand(command, base, subject.home);
    }
  }
  if (subject.call.caller.kind === 'hook') yield* inSteps(subject);
}

/** Each costs a look at the disk, so their number and their time are limited. */
export function pathsNamedBy(subject: Subject): NamedPaths {
  const { mentions } = subject;
  const found: NamedPath[] = [];
  if (mentions.paths.length + mentions.shell.length === 0) return { found };
  const deadline = performance.now() + MAX_RESOLVING_MS;
  for (const path of allNamed(subject)) {
    if (found.push(path) > MAX_PATHS) return { found, cutShort: `it names more than ${MAX_PATHS} paths` };
    if (performance.now() > deadline) return { found, cutShort: 'its paths take too long to resolve' };
  }
  return { found };
}
