// Fills in what a shell line itself says of its variables, so that `t=$(mktemp -d); rm -rf "$t"` can be judged.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseShell, type ShellCommand, type ShellWord } from '../../syntax/shell';
import { operands, optionValues } from './options';

/** Stands for whatever `mktemp` makes. */
export const NEW_TEMPORARY_FOLDER = join(tmpdir(), 'tmp.new');

/** Stands for the names that only running a search would give. */
export const SOME_FILES = '…';

const MAX_VALUES = 64;
const MAX_CHARS = 100_000;
const DECLARES = /^(export|local|declare|readonly|typeset)$/;
const FOR_LOOP = /\bfor\s+(\w+)\s+in\s+([^;\n]{1,2000})/g;
/** `$A`, `${A}`, `${A:-x}`, `${A%.ext}`, `$(…)` or the same in backquotes. */
const EXPANSION = /\$(\w+|@)|\$\{(\w+)(?::?[-?][^{}]*|%%?\.[^{}/]*)?\}|\$\(([^()]*)\)|`([^`]*)`/;
const BRACES = /(?<!\$)\{([^{},]{0,500},[^{}]{0,2000})\}/;
const FIND_TESTS = /^-(i?(path|regex|wholename)|empty|size|[acm](time|min)|newer|xtype)$/;

/** A path that stands for whatever `find` prints. */
export function foundBy(args: string[]): string[] {
  const own = args.filter((arg) => !/^-[HLPEXdsx]$/.test(arg));
  const roots = own.slice(
    0,
    own.concat('-').findIndex((arg) => /^[-(!]/.test(arg)),
  );
  const wanted = args.filter(
    (_arg, at) => ![args[at - 1], args[at - 2]].some((word) => /^(!|-not)$/.test(word ?? '')),
  );
  const names = optionValues(wanted, '-name -iname').filter((name) => !isPruned(args, name));
  const hasAlternatives =
    wanted.includes('-o') && wanted.some((arg) => FIND_TESTS.test(arg)) && !args.includes('-prune');
  if (names.length === 0 || hasAlternatives) {
    names.push(wanted.some((arg) => FIND_TESTS.test(arg)) ? SOME_FILES : '*');
  }
  // Nothing is in what is empty, so no name need match.
  const found = wanted.includes('-empty') && !wanted.includes('-o') ? ['(empty)'] : names;
  return (roots.length > 0 ? roots : ['.']).flatMap((root) => found.map((name) => `${root}/**/${name}`));
}

function isPruned(args: string[], name: string): boolean {
  const at = args.indexOf(name);
  return args[at + 1] === '-prune' && args[at + 2] === '-o';
}

export function firstInPipeline(command: ShellCommand): ShellCommand {
  let first = command;
  while (first.pipedFrom[0]) first = first.pipedFrom[0];
  return first;
}

export class Variables {
  /** Every value that each could have, since an assignment may be in a branch that is not taken. */
  readonly #values = new Map<string, string[]>();
  /** Where the command that is being read may run. */
  folders: (string | null)[] = [null];

  constructor(private readonly project: string | null) {
    for (const name of ['TMPDIR', 'TEMP', 'TMP']) this.#add(name, [tmpdir()]);
    for (const name of ['HOME', 'USERPROFILE']) this.#add(name, ['~']);
    if (project) this.#add('CLAUDE_PROJECT_DIR', [project]);
  }

  /** The parser lists the commands in a loop, but not what it loops over. */
  learnLoops(line: string): void {
    for (const [, name, words] of Array.from(line.matchAll(FOR_LOOP)).slice(0, MAX_VALUES)) {
      this.#add(name!, parseShell(`: ${words}`).commands[0]?.args.map((word) => word.text) ?? []);
    }
  }

  /** In `sh -c SCRIPT NAME A B`, the script's `$1`, `$2` and `$@` may be any of what follows NAME. */
  learnArguments([, zero, ...rest]: string[]): void {
    if (zero !== undefined) this.#add('0', [zero]);
    for (const name of ['1', '2', '@']) this.#add(name, rest);
  }

  learn(command: ShellCommand): void {
    const { name, args, assignments } = command;
    if (name === 'read' && command.pipedFrom.length > 0 && args.length > 0) {
      this.#add(args.at(-1)!.text, this.printedBy(firstInPipeline(command)) ?? []);
    }
    for (const word of name === '' ? assignments : DECLARES.test(name) ? args : []) {
      const [, variable, text] = /^(\w+)=(.*)$/s.exec(word.text) ?? [];
      if (variable) this.#add(variable, this.expand({ ...word, text: text! }));
    }
  }

  /** What a word may become. An expansion that is not known stays as it was typed. */
  expand({ text, literal }: ShellWord): string[] {
    return literal ? [text] : this.#expand(text, { steps: 4 * MAX_VALUES });
  }

  /** Paths that stand for what a command prints, if it is one that lists files. */
  printedBy({ name, args: words, text }: ShellCommand): string[] | undefined {
    const args = words.map((word) => word.text);
    const paths = operands(args);
    if (name === 'pwd') return this.#workingFolders();
    if (text === 'git rev-parse --show-toplevel') return this.project === null ? undefined : [this.project];
    if (name === 'mktemp') return [paths.find((path) => path.includes('/')) ?? NEW_TEMPORARY_FOLDER];
    if (text === 'git ls-files') return ['*'];
    if (/^(go env GO\w*CACHE|(yarn|pip3?) cache dir)$/.test(text)) return [`${tmpdir()}/cache`];
    if (name === 'find') return foundBy(args);
    if (name === 'dirname') return paths.map((path) => `${path}/..`);
    if (/^(ls|get-childitem|gci|dir|echo|realpath|readlink|basename|seq)$/.test(name)) {
      return paths.length > 0 ? paths : ['*'];
    }
    if (!/^(git|e?grep|rg|ag|fd)$/.test(name)) return undefined;
    return [
      `**/${SOME_FILES}`,
      ...paths
        .slice(1)
        .filter((path) => /^([/~$]|\.\.)/.test(path))
        .map((path) => `${path}/**/${SOME_FILES}`),
    ];
  }

  #workingFolders(): string[] | undefined {
    return this.folders.every((folder) => folder !== null) ? this.folders : undefined;
  }

  #add(name: string, values: string[]): void {
    const known = this.#values.get(name) ?? [];
    const all = [...new Set([...known, ...values])];
    this.#values.set(name, all.length > MAX_VALUES ? ['$?'] : all);
  }

  #valuesOf([, plain, braced, substituted, quoted]: RegExpExecArray): string[] | undefined {
    const name = plain ?? braced;
    if (name === 'PWD') return this.#workingFolders();
    if (name) return this.#values.get(name);
    const [command] = parseShell(substituted ?? quoted!).commands;
    return command && this.printedBy(command);
  }

  /** `budget` ends a variable that names itself, and a word with very many forms. */
  #expand(text: string, budget: { steps: number }): string[] {
    if (text.length > MAX_CHARS || budget.steps-- <= 0) return ['$?'];
    const braces = BRACES.exec(text);
    const match = braces ?? EXPANSION.exec(text);
    if (!match) return [text];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    const values = braces ? braces[1]!.split(',') : this.#valuesOf(match);
    return values?.length
      ? values.flatMap((value) => this.#expand(before + value + after, budget))
      : this.#expand(after, budget).map((rest) => before + match[0] + rest);
  }
}
