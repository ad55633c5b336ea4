// Reads a Makefile into its rules. Nothing in it is run.
import type { Source } from '../../contract/facts';
import { isKnown, MakeVariables, splitOutside, withoutUnset, wordsOf } from './make-variables';

export interface RecipeLine {
  text: string;
  path: string;
  line: number;
}

export interface Rule {
  targets: string[];
  prerequisites: string[];
  recipe: RecipeLine[];
  /** The pattern in `a.o b.o: %.o: %.c`. */
  pattern?: string;
  /** The variable that it sets for its targets alone. */
  sets?: { name: string; operator: string; value: string; isExported: boolean };
}

const MAX_INCLUDES = 20;
const MAX_EVALUATIONS = 200;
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
  readonly variables: MakeVariables;
  /** Whether it has a conditional that only running would settle. */
  isUndecided = false;
  /** The files that it includes and that were not read, such as `.env`. */
  readonly unread: string[] = [];
  /** The lines with a `$(shell …)` that runs whatever the goal is. */
  readonly onReading: RecipeLine[] = [];
  readonly #exported: string[] = [];
  readonly #assigned: string[] = [];
  #exportsAll = false;
  #includes = 0;
  #evaluations = 0;
  #at = { path: '', line: 1 };

  constructor(
    folder: string,
    private readonly open: (pattern: string) => Source[],
    /** Of a conditional that is not settled, only the first branch is read. Else all are, and the last one wins. */
    private readonly takesFirstBranch: boolean,
  ) {
    this.variables = new MakeVariables(folder, (text) => {
      const { path, line } = this.#at;
      if (this.#evaluations++ < MAX_EVALUATIONS) {
        this.#readLines(
          path,
          logicalLines(text).map((one) => ({ ...one, line })),
        );
      }
    });
  }

  get exported(): string[] {
    return [...new Set([...this.#exported, ...(this.#exportsAll ? this.#assigned : [])])];
  }

  read({ path, text }: Source): void {
    this.variables.assign('MAKEFILE_LIST', '+=', path);
    this.#readLines(path, logicalLines(text));
  }

  #readLines(path: string, lines: Omit<RecipeLine, 'path'>[]): void {
    const { variables } = this;
    // For each open conditional: whether this branch is read, and whether one was surely taken.
    const branches: { isRead: boolean; wasTaken: boolean }[] = [];
    let rule: Rule | undefined;
    let defining: { name: string; lines: string[] } | undefined;
    for (const { text: raw, line } of lines) {
      this.#at = { path, line };
      const text = raw.replace(/(?<!\\)#.*$/s, '').trim();
      const isRead = branches.every((branch) => branch.isRead);
      if (defining) {
        if (text !== 'endef') defining.lines.push(raw);
        else {
          if (isRead) variables.assign(defining.name, '=', defining.lines.join('\n'));
          defining = undefined;
        }
      } else if (rule && raw.startsWith(this.#recipePrefix())) {
        if (isRead) rule.recipe.push({ text: raw.slice(1), path, line });
      } else if (CONDITIONAL.test(text) || text === 'else') {
        const [, isElse = text === 'else', test, operands = ''] = CONDITIONAL.exec(text) ?? [];
        const { wasTaken = false } = (isElse && branches.pop()) || {};
        const holds = test ? this.#holds(test, operands) : true;
        branches.push({
          isRead: !wasTaken && holds !== false,
          wasTaken: wasTaken || (holds ?? this.takesFirstBranch),
        });
        this.isUndecided ||= holds === undefined;
      } else if (text === 'endif') branches.pop();
      else if (/^((export|override)\s+)?define\s/.test(text)) {
        defining = { name: /define\s+([^\s:=]*)/.exec(text)![1]!, lines: [] };
      } else if (isRead && text !== '') rule = this.#readLine({ text, path, line });
    }
  }

  #recipePrefix(): string {
    return (this.variables.has('.RECIPEPREFIX') && this.variables.expand('$(.RECIPEPREFIX)')[0]) || '\t';
  }

  /** Undefined if only running would tell. */
  #holds(test: string, operands: string): boolean | undefined {
    const sides = test.endsWith('def')
      ? [`$(${operands})`, '']
      : operands.startsWith('(')
        ? splitOutside(operands.slice(1, -1), ',')
        : Array.from(operands.matchAll(/(["'])(.*?)\1/g), (match) => match[2]!);
    const [left = '', right = ''] = sides.map((side) => {
      const value = this.variables.expand(side).trim();
      return this.unread.length > 0 && !this.takesFirstBranch ? value : withoutUnset(value);
    });
    return isKnown(left + right) ? (left === right) === /^(ifeq|ifndef)$/.test(test) : undefined;
  }

  #readLine(at: RecipeLine): Rule | undefined {
    const { variables } = this;
    const [, modifiers, name, operator, value] = ASSIGNMENT.exec(at.text) ?? [];
    if (name) {
      variables.assign(variables.expand(name), operator!, value!, modifiers!.includes('override'));
      (modifiers!.includes('export') ? this.#exported : this.#assigned).push(name);
      if (operator!.startsWith(':') && value!.includes('$(shell ')) {
        this.onReading.push({ ...at, text: `: ${value}` });
      }
      return undefined;
    }
    this.#exportsAll ||= /^(export|\.EXPORT_ALL_VARIABLES\s*:)$/.test(at.text);
    const [, directive, rest = ''] = /^([-s]?include|export)\s+(.*)$/s.exec(at.text) ?? [];
    for (const word of directive ? wordsOf(variables.expand(rest)) : []) {
      if (directive === 'export') this.#exported.push(word);
      else this.#include(word);
    }
    const [targets, ...after] = splitOutside(at.text, ':');
    if (directive) return undefined;
    // A line with no colon may still hold an `$(eval …)`.
    if (after.length === 0) return void variables.expand(at.text);
    const [needs = '', ...inline] = splitOutside(after.join(':').replace(/^:/, ''), ';');
    const [, marks = '', own, how = '', ownValue = ''] = ASSIGNMENT.exec(needs.trim()) ?? [];
    const parts = own ? [''] : splitOutside(needs, ':').map((part) => variables.expand(part));
    const rule: Rule = {
      targets: wordsOf(variables.expand(targets!)).map((target) => target.replace(/^\.\//, '')),
      prerequisites: wordsOf(parts.at(-1)!).filter((word) => word !== '|'),
      pattern: parts.at(-2)?.trim(),
      recipe: inline.length > 0 ? [{ ...at, text: inline.join(';') }] : [],
      sets: own
        ? { name: own, operator: how, value: ownValue, isExported: marks.includes('export') }
        : undefined,
    };
    this.rules.push(rule);
    return rule;
  }

  #include(name: string): void {
    const found = isKnown(name) && this.#includes++ < MAX_INCLUDES ? this.open(name) : [];
    for (const source of found) this.read(source);
    if (found.length === 0) this.unread.push(name);
  }
}
