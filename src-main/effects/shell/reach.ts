// Tells which commands of a script one run of it can reach, from its arguments and its own variables.
import type { ShellCommand, ShellWord } from '../../syntax/shell';
import type { Condition, Guard } from '../../syntax/shell-guards';
import { matchesWildcard } from '../../syntax/shell-patterns';
import type { Variables } from './variables';

/** Undefined if only running would tell. */
type Truth = boolean | undefined;

const COMPARISONS: Record<string, (left: number, right: number) => boolean> = {
  '-eq': (left, right) => left === right,
  '-ne': (left, right) => left !== right,
  '-gt': (left, right) => left > right,
  '-ge': (left, right) => left >= right,
  '-lt': (left, right) => left < right,
  '-le': (left, right) => left <= right,
};

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const all = (truths: Truth[]): Truth =>
  truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
const any = (truths: Truth[]): Truth => not(all(truths.map(not)));
const agreed = (truths: Truth[] = []): Truth => (new Set(truths).size === 1 ? truths[0] : undefined);

function compare(left: string, operator: string, right: string): Truth {
  if (/^(==?|!=)$/.test(operator)) {
    const matches = matchesWildcard(right, left);
    return operator === '!=' ? not(matches) : matches;
  }
  const areNumbers = /^\d+$/.test(left) && /^\d+$/.test(right);
  return areNumbers ? COMPARISONS[operator]?.(Number(left), Number(right)) : undefined;
}

function missingIf(condition: Condition, holds: boolean): ShellWord[] {
  if ('not' in condition) return missingIf(condition.not, !holds);
  if ('all' in condition) return holds ? condition.all.flatMap((part) => missingIf(part, true)) : [];
  if ('any' in condition) return holds ? [] : condition.any.flatMap((part) => missingIf(part, false));
  const [operator, path] = 'test' in condition ? condition.test : [];
  return !holds && path && /^-[efsd]$/.test(operator!.text) ? [path] : [];
}

/** The files that a command has found to be missing, as in `[ -f .env ] || cp .env.example .env`. */
export function missingUnder(guards: readonly Guard[]): ShellWord[] {
  return guards.flatMap((guard) => (guard.kind === 'if' ? missingIf(guard.condition, true) : []));
}

/** One run through a script, or through one of its functions. */
export class Reach {
  /** A test is made once, before its branch changes what it looks at. */
  readonly #settled = new Map<Guard | Condition, Truth>();
  readonly #subjects = new Map<ShellWord, string[] | undefined>();
  /** What the loops around the command assign, which a test earlier in them sees on the next round. */
  #changing: string[] = [];
  readonly #assigned = new Map<Guard, string[]>();
  #hasEnded = false;

  constructor(
    private readonly commands: readonly ShellCommand[],
    private readonly variables: Variables,
    /** Whether the run itself is sure to happen. */
    private readonly isSure: boolean,
  ) {}

  /** Whether a command runs. Ask in order. */
  of(command: ShellCommand, guards: readonly Guard[]): Truth {
    if (this.#hasEnded) return false;
    let truth: Truth = true;
    this.#changing = [];
    for (const guard of guards) {
      if (!this.#settled.has(guard)) this.#settled.set(guard, this.#enter(guard));
      truth = all([truth, this.#settled.get(guard)]);
      if (truth === false) return false;
      this.#changing.push(...(this.#assigned.get(guard) ?? []));
    }
    const { name, args, wrappers, substitutedInto, pipedFrom, pipedTo } = command;
    if (wrappers.length + pipedFrom.length + pipedTo.length > 0 || substitutedInto) return undefined;
    if (truth && (name === 'exit' || name === 'return') && args.every(({ literal }) => literal)) {
      this.#hasEnded = true;
    }
    return this.isSure ? truth : undefined;
  }

  #enter(guard: Guard): Truth {
    if (guard.kind === 'if') return this.#holds(guard.condition);
    if (guard.kind === 'loop') return this.#enterLoop(guard);
    if (guard.kind !== 'case') return undefined;
    const { word, patterns, earlier } = guard;
    if (!this.#subjects.has(word)) this.#subjects.set(word, this.variables.known(word));
    const matches = (some: string[], value: string): Truth =>
      any(some.map((pattern) => matchesWildcard(pattern, value)));
    return agreed(
      this.#subjects.get(word)?.map((value) => all([matches(patterns, value), not(matches(earlier, value))])),
    );
  }

  #enterLoop(loop: Guard & { kind: 'loop' }): Truth {
    const values = loop.words?.flatMap((word) => this.variables.expand(word));
    const body = this.commands.filter(({ guards }) => guards.includes(loop));
    if (body.some(({ name }) => name === 'shift')) this.variables.shift(undefined);
    this.#assigned.set(
      loop,
      body.flatMap(({ assignments }) => assignments.map(({ text }) => text.split('=', 1)[0]!)),
    );
    if (values?.length === 0) return false;
    if (values) this.variables.assign(loop.variable!, values, true);
    return undefined;
  }

  #holds(condition: Condition): Truth {
    if (!this.#settled.has(condition)) this.#settled.set(condition, this.#workOut(condition));
    return this.#settled.get(condition);
  }

  #workOut(condition: Condition): Truth {
    if ('not' in condition) return not(this.#holds(condition.not));
    if ('all' in condition) return all(condition.all.map((part) => this.#holds(part)));
    if ('any' in condition) return any(condition.any.map((part) => this.#holds(part)));
    if ('word' in condition) {
      const values = this.#valuesOf(condition.word);
      return agreed(values?.map((value) => (/^(true|false)$/.test(value) ? value === 'true' : undefined)));
    }
    const [first, second, third, more] = condition.test;
    if (!first || more) return undefined;
    if (third) {
      const rights = third.pattern ? [third.text] : this.#valuesOf(third);
      return agreed(
        this.#valuesOf(first)?.flatMap((left) => rights?.map((right) => compare(left, second!.text, right))),
      );
    }
    if (second && !/^-[nz]$/.test(first.text)) return undefined;
    const isEmpty = agreed(this.#valuesOf(second ?? first)?.map((value) => value === ''));
    return second && first.text === '-z' ? isEmpty : not(isEmpty);
  }

  #valuesOf(word: ShellWord): string[] | undefined {
    const mayChange = word.text.split(/\W+/).some((name) => this.#changing.includes(name));
    return mayChange ? undefined : this.variables.known(word);
  }
}
