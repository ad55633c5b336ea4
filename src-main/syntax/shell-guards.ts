// What decides whether a command in a script runs: the tests, cases, loops and functions around it.
import type { AndOr, SyntaxNode } from 'unbash';
import { literalWord, type ShellWord, wordFrom } from './shell-words';

export type Condition =
  /** The operands of `test`. With none, it is a command whose outcome only running it would tell. */
  | { test: ShellWord[] }
  /** A command of one word, as in `if $VERBOSE`. */
  | { word: ShellWord }
  | { not: Condition }
  | { all: Condition[] }
  | { any: Condition[] };

export type Guard =
  | { kind: 'if'; condition: Condition }
  /** `earlier` are the patterns of the branches before it. */
  | { kind: 'case'; word: ShellWord; patterns: string[]; earlier: string[] }
  | { kind: 'loop'; variable?: string; words?: ShellWord[] }
  /** `changes` is how many changes of folder came before its definition. */
  | { kind: 'function'; name: string; changes: number }
  | { kind: 'subshell' };

const UNKNOWN: Condition = { test: [] };

const negated = (condition: Condition, times: number): Condition =>
  times % 2 === 1 ? { not: condition } : condition;
const when = (condition: Condition): Guard => ({ kind: 'if', condition });

function conditionOfWords(words: ShellWord[]): Condition {
  const [program, ...rest] = words;
  if (!program) return UNKNOWN;
  if (program.text !== '[' && program.text !== 'test') return rest.length === 0 ? { word: program } : UNKNOWN;
  const test = program.text === '[' ? rest.slice(0, -1) : rest;
  return test[0]?.text === '!' ? { not: { test: test.slice(1) } } : { test };
}

/** Whether the list has succeeded after each of its parts. */
function outcomesOf({ commands, operators }: AndOr): Condition[] {
  const outcomes: Condition[] = [];
  for (const [at, part] of commands.entries()) {
    const both = [outcomes[at - 1]!, conditionOf(part)];
    outcomes.push(at === 0 ? both[1]! : operators[at - 1] === '&&' ? { all: both } : { any: both });
  }
  return outcomes;
}

function conditionOf(node: SyntaxNode): Condition {
  switch (node.type) {
    case 'CompoundList':
      return node.commands.length === 1 ? conditionOf(node.commands[0]!) : UNKNOWN;
    case 'Statement':
      return conditionOf(node.command);
    case 'AndOr':
      return outcomesOf(node).at(-1)!;
    case 'Pipeline':
      return node.commands.length === 1
        ? negated(conditionOf(node.commands[0]!), node.prefixes.filter(({ type }) => type !== 'Time').length)
        : UNKNOWN;
    case 'Command':
      return conditionOfWords(node.name ? [node.name, ...node.args].map(wordFrom) : []);
    case 'TestCommand':
    case 'TestGroup':
      return conditionOf(node.expression);
    case 'TestNot':
      return negated(conditionOf(node.operand), node.negations.length);
    case 'TestLogical':
      return node.operator === '&&'
        ? { all: node.operands.map(conditionOf) }
        : { any: node.operands.map(conditionOf) };
    case 'TestUnary':
      return { test: [literalWord(node.operator), wordFrom(node.operand)] };
    case 'TestBinary':
      return { test: [wordFrom(node.left), literalWord(node.operator), wordFrom(node.right)] };
    default:
      return UNKNOWN;
  }
}

/** The guards that a node puts on its children. `changes` counts the changes of folder so far. */
export function guardsIn(node: SyntaxNode, changes: number): Map<SyntaxNode, Guard[]> | undefined {
  const guards = new Map<SyntaxNode, Guard[]>();
  switch (node.type) {
    case 'If': {
      const passed: Guard[] = [];
      for (const branch of [node, ...node.elif]) {
        const condition = conditionOf(branch.clause);
        guards.set(branch === node ? node.then : branch, [...passed, when(condition)]);
        passed.push(when({ not: condition }));
      }
      return node.else ? guards.set(node.else, passed) : guards;
    }
    case 'AndOr':
      for (const [at, outcome] of outcomesOf(node).slice(0, -1).entries()) {
        guards.set(node.commands[at + 1]!, [when(node.operators[at] === '&&' ? outcome : { not: outcome })]);
      }
      return guards;
    case 'Case': {
      const word = wordFrom(node.word);
      const fallsThrough = node.items.some(({ terminator = ';;' }) => terminator !== ';;');
      let earlier: string[] = [];
      for (const item of node.items) {
        const patterns = item.pattern.map(({ value }) => value);
        guards.set(item, [fallsThrough ? when(UNKNOWN) : { kind: 'case', word, patterns, earlier }]);
        earlier = [...earlier, ...patterns];
      }
      return guards;
    }
    case 'For': {
      const words = node.wordlist?.map(wordFrom) ?? [{ text: '$@', literal: false, pattern: false }];
      return guards.set(node.body, [{ kind: 'loop', variable: node.name.value, words }]);
    }
    case 'While':
    case 'Select':
    case 'ArithmeticFor':
      return guards.set(node.body, [{ kind: 'loop' }]);
    case 'Function':
      return guards.set(node.body, [{ kind: 'function', name: node.name.value, changes }]);
    case 'Subshell':
      return guards.set(node.body, [{ kind: 'subshell' }]);
    default:
      return undefined;
  }
}
