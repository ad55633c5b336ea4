// Finds the calls in a short Python or JavaScript program, and those of their arguments that are plain text.

export interface InlineCall {
  /** As in `shutil.rmtree`. For `Path('a').unlink()` it is `.unlink`. */
  callee: string;
  /** What it is called on, if that is plain text. */
  receiver?: string;
  /** Its first argument, if that is plain text. What is filled in when it runs is spelled `${?}`. */
  first?: string;
  /** All between its brackets, with strings in place. */
  rest: string;
}

const MAX_CHARS = 100_000;
const MAX_ARGUMENT_CHARS = 2000;
const MAX_DEPTH = 5;
const UNKNOWN = '${?}';
const QUOTED = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
const IN_PYTHON = new RegExp(String.raw`#.*|(?:\b[rbfRBF]{1,2})?(?:"""[^]*?"""|'''[^]*?'''|${QUOTED})`, 'g');
const IN_JAVASCRIPT = new RegExp(
  String.raw`(?<![:\\])//.*|/\*[^]*?\*/|\x60(?:[^\x60\\]|\\[^])*\x60|${QUOTED}`,
  'g',
);
/** These give back the path or the statement that they are given. */
const PASSES_ON = /(^|\.)(Path|str|text|resolve|abspath|realpath|expanduser|join|i?glob|globSync|URL)$/;

function valueOf(literal: string): string {
  const [, prefix = '', , body = ''] = /^(\w*)("""|'''|["'`])(.*)\2$/s.exec(literal) ?? [];
  const text = /r/i.test(prefix)
    ? body
    : body.replace(/\\(.)/gs, (_all, char: string) => (char === 'n' ? '\n' : char));
  return /f/i.test(prefix) || literal.startsWith('`') ? text.replace(/\$?\{[^}]*\}/g, UNKNOWN) : text;
}

/** Splits at a mark outside brackets, and stops at a bracket that closes an outer one. */
function partsOf(code: string, marks: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const char of code) {
    depth += '([{'.includes(char) ? 1 : ')]}'.includes(char) ? -1 : 0;
    if (depth < 0) break;
    if (depth === 0 && marks.includes(char)) parts.push('');
    else parts[parts.length - 1] += char;
  }
  return parts;
}

export class InlineCode {
  readonly #strings: string[] = [];
  /** With no comments, and each string replaced by its number between `§`. */
  readonly #bare: string;

  constructor(source: string, isPython: boolean) {
    this.#bare = source
      .slice(0, MAX_CHARS)
      .replace(isPython ? IN_PYTHON : IN_JAVASCRIPT, (token) =>
        /^[#/]/.test(token) ? '' : `§${this.#strings.push(valueOf(token)) - 1}§`,
      );
  }

  /** The modules that it imports, with spaces between. */
  get imports(): string {
    const found = this.#bare.match(/\b(import|from)\b[^\n;]{1,200}|\b(require|__import__)\(§\d+§/g) ?? [];
    return this.#spelled(found.join(' '));
  }

  /** The calls of functions whose name matches. */
  calls(name: RegExp): InlineCall[] {
    return Array.from(this.#bare.matchAll(/(?<![\w$.])([\w$.]{1,200})\s*(\(|(?=§))/g)).flatMap((match) => {
      const [whole, callee = '', bracket] = match;
      if (!name.test(callee)) return [];
      const after = this.#bare.slice(match.index + whole.length).slice(0, MAX_ARGUMENT_CHARS);
      const args = bracket ? partsOf(after, ',') : [/^§\d+§/.exec(after)?.[0] ?? ''];
      const before = this.#bare.slice(Math.max(0, match.index - 200), match.index);
      const on = callee.startsWith('.')
        ? /[\w.]*\([^()]*\)$/.exec(before)?.[0]
        : callee.replace(/\.?[\w$]+$/, '');
      const [receiver, first] = [on ?? '', args[0]!].map((part) => this.#text(part, match.index, 0));
      return { callee, receiver, first, rest: this.#spelled(args.join(',')) };
    });
  }

  #spelled(code: string): string {
    return code.replace(/§(\d+)§/g, (_all, at: string) => `'${this.#strings[Number(at)]}'`);
  }

  /** What an expression at a position comes to, if it starts with plain text. */
  #text(code: string, position: number, depth: number): string | undefined {
    const expression = code.trim().replace(/^(await|new)\s+/, '');
    if (expression === '' || depth > MAX_DEPTH) return undefined;
    const joined = (parts: string[], between: string): string | undefined => {
      const values = parts.map((part) => this.#text(part, position, depth + 1));
      return values[0] === undefined ? undefined : values.map((value) => value ?? UNKNOWN).join(between);
    };
    for (const mark of '+/') {
      const parts = partsOf(expression, mark);
      if (parts.length > 1) return joined(parts, mark === '/' ? '/' : '');
    }
    if (/^§\d+§$/.test(expression)) return this.#strings[Number(expression.slice(1, -1))];
    if (/(^|\.)(home|homedir)\(\)$|^process\.env\.HOME$/.test(expression)) return '~';
    if (/(^|\.)(cwd|getcwd)\(\)$/.test(expression)) return '.';
    const [, on = '', callee, inner = ''] = /^([\w.]+\([^()]*\))?([\w.]+)\((.*)\)$/s.exec(expression) ?? [];
    if (callee) {
      const start = callee.endsWith('.glob') && callee !== 'glob.glob' ? [on || callee.slice(0, -5)] : [];
      const parts = partsOf(inner, ',').filter((part) => !part.includes('='));
      return PASSES_ON.test(callee) ? joined([...start, ...parts], '/') : undefined;
    }
    if (!/^\w+$/.test(expression)) return undefined;
    const given = new RegExp(String.raw`(?<![\w.])${expression}\s*(?:=(?![=>])|\s(?:in|of)\s)`, 'g');
    const last = Array.from(this.#bare.slice(0, position).matchAll(given)).at(-1);
    if (!last) return undefined;
    const value = this.#bare.slice(last.index + last[0].length).slice(0, MAX_ARGUMENT_CHARS);
    return this.#text(partsOf(value, '\n;:,')[0]!, last.index, depth + 1);
  }
}
