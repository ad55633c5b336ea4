// Reads a Makefile into its rules. Nothing in it is run.
import type { Source } from '../../contract/facts';
import { isKnown, type MakeVariables, splitOutside, wordsOf } from './make-variables';

export interface RecipeLine {
  text: string;
  path: string;
  line: number;
}

export interface Rule {
  targets: string[];
  prerequisites: string[];
  recipe: RecipeLine[];
  /** The variables that it sets for its targets alone. */
  variables?: Record<string, string>;
}

const MAX_INCLUDES = 20;
const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)$/s;
const CONDITIONAL = /^(else\s+)?(ifn?eq|ifn?def)\b\s*(.*)$/s;

/** Lines that end in a backslash go on in the next. */
export function logicalLines(text: string): { text: string; line: number }[] {
  const lines: { text: string; line: number }[] = [];
  for (const [at, part] of text.split(/\r?\n/).entries()) {
    const last = lines.at(-1);
    if (last?.text.endsWith('\\')) last.text = `${last.text.slice(0, -1)} ${part.trimStart()}`;
    else lines.push({ text: part, line: at + 1 });
  }
  return lines;
}

export class Makefile {
  readonly rules: Rule[] = [];
  readonly exported: string[] = [];
  /** The files that it includes and that were not read, such as `.env`. */
  readonly unread: string[] = [];
  /** The lines with a `$(shell …)` that runs whatever the goal is. */
  readonly onReading: RecipeLine[] = [];
  #includes = 0;

  constructor(
    private readonly variables: MakeVariables,
    private readonly open: (name: string) => Source | undefined,
  ) {}

  read({ path, text: source }: Source): void {
    const { variables } = this;
    variables.assign('MAKEFILE_LIST', '+=', path);
    // For each open conditional: whether this branch is read, and whether one was surely taken.
    const branches: { isRead: boolean; wasTaken: boolean }[] = [];
    let rule: Rule | undefined;
    let defining: { name: string; lines: string[] } | undefined;
    for (const { text: raw, line } of logicalLines(source)) {
      const text = raw.replace(/(?<!\\)#.*$/s, '').trim();
      const isRead = branches.every((branch) => branch.isRead);
      if (defining) {
        if (text !== 'endef') defining.lines.push(raw);
        else {
          if (isRead) variables.assign(defining.name, '=', defining.lines.join('\n'));
          defining = undefined;
        }
      } else if (raw.startsWith('\t') && rule) {
        if (isRead) rule.recipe.push({ text: raw.slice(1), path, line });
      } else if (CONDITIONAL.test(text) || text === 'else') {
        const [, isElse = text === 'else', test, operands = ''] = CONDITIONAL.exec(text) ?? [];
        const { wasTaken = false } = (isElse && branches.pop()) || {};
        const holds = test ? this.#holds(test, operands) : true;
        branches.push({ isRead: !wasTaken && holds !== false, wasTaken: wasTaken || holds === true });
      } else if (text === 'endif') branches.pop();
      else if (/^((export|override)\s+)?define\s/.test(text)) {
        defining = { name: /define\s+([^\s:=]*)/.exec(text)![1]!, lines: [] };
      } else if (isRead && text !== '') rule = this.#readLine({ text, path, line });
    }
  }

  /** A variable that nothing sets is taken to be empty. Undefined if only running would tell. */
  #holds(test: string, operands: string): boolean | undefined {
    const sides = test.endsWith('def')
      ? [`$(${operands})`, '']
      : operands.startsWith('(')
        ? splitOutside(operands.slice(1, -1), ',')
        : Array.from(operands.matchAll(/(["'])(.*?)\1/g), (match) => match[2]!);
    const [left = '', right = ''] = sides.map((side) => {
      const value = this.variables.expand(side).trim();
      return this.unread.length > 0 ? value : value.replace(/\$\{\w+\}/g, '');
    });
    return isKnown(left + right) ? (left === right) === /^(ifeq|ifndef)$/.test(test) : undefined;
  }

  #readLine(at: RecipeLine): Rule | undefined {
    const { variables } = this;
    const [, modifiers, name, operator, value] = ASSIGNMENT.exec(at.text) ?? [];
    if (name) {
      variables.assign(variables.expand(name), operator!, value!);
      if (modifiers!.includes('export')) this.exported.push(name);
      if (operator!.startsWith(':') && value!.includes('$(shell ')) {
        this.onReading.push({ ...at, text: `: ${value}` });
      }
      return undefined;
    }
    const [, directive, rest = ''] = /^([-s]?include|export)\s+(.*)$/s.exec(at.text) ?? [];
    for (const word of directive ? wordsOf(variables.expand(rest)) : []) {
      if (directive === 'export') this.exported.push(word);
      else this.#include(word);
    }
    const [targets, ...after] = splitOutside(at.text, ':');
    if (directive || after.length === 0) return undefined;
    const [needs = '', ...inline] = splitOutside(after.join(':').replace(/^:/, ''), ';');
    const [, , own, , ownValue] = ASSIGNMENT.exec(needs.trim()) ?? [];
    const rule: Rule = {
      targets: wordsOf(variables.expand(targets!)),
      prerequisites: own
        ? []
        : wordsOf(variables.expand(splitOutside(needs, ':').at(-1)!)).filter((word) => word !== '|'),
      recipe: inline.length > 0 ? [{ ...at, text: inline.join(';') }] : [],
      variables: own ? { [own]: ownValue! } : undefined,
    };
    this.rules.push(rule);
    return rule;
  }

  #include(name: string): void {
    const source = isKnown(name) && this.#includes++ < MAX_INCLUDES ? this.open(name) : undefined;
    if (source) this.read(source);
    else this.unread.push(name);
  }
}
