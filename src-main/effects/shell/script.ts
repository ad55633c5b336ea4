// Turns a shell line into the programs that it would run: through wrappers and launchers, with variables filled in.
import type { ShellCommand, ShellScript } from '../../syntax/shell';
import { isShell } from '../../syntax/shell-wrappers';
import { Folders } from './folders';
import { type Launch, launchedBy } from './launchers';
import { hasOption, operands } from './options';
import { asBash, asPosix } from './powershell';
import { isUnknown, type Step } from './step';
import { firstInPipeline, foundBy, Variables } from './variables';

const MAX_LAUNCH_DEPTH = 8;
const MAX_STEPS = 1000;
const MAX_WORDS = 5000;
const NOTHING_QUOTED: ReadonlySet<string> = new Set();

/** Where a line runs, and which argument it is in. */
type Setting = Pick<Step, 'folders' | 'host' | 'machine' | 'source'>;

/** All that the shell lines of one call would run. */
export class Script {
  readonly steps: Step[] = [];
  /** Why the steps may not be all. */
  readonly doubts: string[] = [];
  /** Set if it was too large to read to its end. */
  cutShort: string | undefined;
  readonly #variables: Variables;
  readonly #folders = new Folders();
  #words = 0;

  constructor(
    project: string | null,
    private readonly parse: (line: string) => ShellScript,
  ) {
    this.#variables = new Variables(project);
  }

  read({ line, powerShell }: Launch, setting: Setting, depth = 0): void {
    if (depth > MAX_LAUNCH_DEPTH) return void this.doubts.push('it is nested too deeply');
    const { commands, faults } = this.parse(powerShell ? asBash(line) : line);
    this.#words += commands.reduce((sum, { args }) => sum + args.length, 0);
    if (this.steps.length + commands.length > MAX_STEPS || this.#words > MAX_WORDS) {
      this.cutShort = `it has over ${MAX_STEPS} commands or ${MAX_WORDS} words`;
      return;
    }
    this.doubts.push(...faults);
    this.#variables.learnLoops(line);
    for (const command of commands) {
      const folders = this.#folders.of(command, setting.folders);
      const parsed = this.#stepFor(command, { ...setting, folders }, powerShell, depth);
      const step = powerShell ? asPosix(parsed) : parsed;
      this.steps.push(step);
      this.#folders.learn(step);
      if (isShell(step.name) && hasOption(step.args, 'c')) {
        this.#variables.learnArguments(operands(step.args));
      }
      for (const launch of powerShell ? launchedBy(step) : this.#launches(step)) {
        const elsewhere = launch.elsewhere && { ...launch.elsewhere, folders: [null] };
        this.read(launch, { ...setting, folders, ...elsewhere }, depth + 1);
      }
    }
  }

  #stepFor(command: ShellCommand, setting: Setting, powerShell: boolean | undefined, depth: number): Step {
    const variables = this.#variables;
    variables.folders = setting.folders;
    const args = command.args.flatMap((word) => variables.expand(word));
    const files = command.redirects.flatMap(({ mode, target }) =>
      mode === 'text' ? [] : variables.expand(target).map((path) => ({ mode, path })),
    );
    variables.learn(command);
    // In PowerShell a statement that starts with a variable is an expression, and runs no program.
    const name =
      powerShell && isUnknown(command.name) ? ':' : command.name.replace(/(?<=.)@[^@]*$|\.cmd$/, '');
    const fed = powerShell && /^(remove-item|ri|rm|del)$/.test(name) && command.pipedFrom.length > 0;
    // A launched line is put together from words, so its quotes are not the agent's.
    const quoted =
      depth > 0 || powerShell
        ? NOTHING_QUOTED
        : new Set(command.args.flatMap(({ literal, text }) => (literal ? text : [])));
    return {
      ...setting,
      name,
      args: this.#withFound(command, fed ? [...args, '{}'] : args, fed),
      files,
      quoted,
      command,
    };
  }

  /** Puts in place of `{}` the paths that `find`, `xargs` or a pipe would supply. */
  #withFound(command: ShellCommand, args: string[], fed?: boolean): string[] {
    const supplier = command.wrappers.findLast((name) => name === 'find' || name === 'xargs');
    if (!supplier && !fed) return args;
    const found =
      supplier === 'find'
        ? foundBy(this.steps.findLast((step) => step.name === 'find')?.args ?? [])
        : this.#variables.printedBy(firstInPipeline(command));
    // With `-I {}`, xargs adds nothing at the end.
    const placed =
      supplier === 'xargs' && args.at(-1) === '{}' && args.slice(0, -1).some((arg) => arg.includes('{}'));
    return (placed ? args.slice(0, -1) : args).flatMap((arg) =>
      arg.includes('{}') && found ? found.map((path) => arg.split('{}').join(path)) : arg,
    );
  }

  /** A program that is a variable runs whatever line the variable holds. */
  #launches(step: Step): Launch[] {
    const { program, text } = step.command;
    if (!isUnknown(step.name) || !/^\$\{?\w/.test(program.text)) return launchedBy(step);
    const values = this.#variables.expand(program);
    if (values.some(isUnknown)) return [];
    step.name = ':';
    return values.map((value) => ({ line: value + text.slice(program.text.length) }));
  }
}
