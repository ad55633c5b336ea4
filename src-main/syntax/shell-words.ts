import type { Assignment, Word, WordPart } from 'unbash';

export interface ShellWord {
  /** With quotes and escapes removed. A leading `$HOME` is spelled `~`; other expansions stay as typed. */
  text: string;
  /** False if a variable, a substitution, braces or a glob decides what it becomes. */
  literal: boolean;
  /** True if only a glob or braces keep it from being literal. */
  pattern: boolean;
  /** It has a variable outside quotes, whose value the shell splits at spaces. */
  splits?: boolean;
}

const LEADING_HOME = /^\$(HOME|\{HOME\})(?=\/|$)/;
const PLAIN = new Set<WordPart['type']>(['Literal', 'SingleQuoted', 'AnsiCQuoted']);
const PATTERNS = new Set<WordPart['type']>(['Glob', 'ExtendedGlob', 'BraceExpansion']);

export function literalWord(text: string): ShellWord {
  return { text, literal: true, pattern: false };
}

function leaves(parts: readonly WordPart[]): WordPart[] {
  return parts.flatMap((part) => {
    const inner = 'parts' in part && part.parts ? leaves(part.parts) : [];
    return part.type === 'DoubleQuoted' || part.type === 'LocaleString' ? inner : [part, ...inner];
  });
}

export function wordFromParts(value: string, parts: readonly WordPart[] = []): ShellWord {
  const all = leaves(parts);
  const fromHome = all[0] !== undefined && !PLAIN.has(all[0].type) && LEADING_HOME.test(value);
  const open = all.slice(fromHome ? 1 : 0).filter((part) => !PLAIN.has(part.type));
  return {
    text: fromHome ? value.replace(LEADING_HOME, '~') : value,
    literal: open.length === 0,
    pattern: open.length > 0 && open.every((part) => PATTERNS.has(part.type)),
    ...(parts.some(({ type }) => /^(Simple|Parameter)Expansion$/.test(type)) && { splits: true }),
  };
}

/** An assignment becomes the word `NAME=VALUE`. */
export function wordFrom(node: Word | Assignment): ShellWord {
  if (node.type === 'Word') return wordFromParts(node.value, node.parts);
  if (node.value.type === 'ArrayValue') return { text: node.text, literal: false, pattern: false };
  const { text, literal, pattern } = wordFrom(node.value);
  // `A+=b` is `A=${A}b`.
  const kept = node.append ? `\${${node.name}}` : '';
  return { text: `${node.name}=${kept}${text}`, literal: literal && !kept, pattern };
}

/** `/usr/bin/RM.exe` is `rm`: on macOS and Windows, a program's name is found in any letter case. */
export function programName(word: ShellWord): string {
  return word.text
    .replace(/^.*[\\/]/s, '')
    .replace(/\.exe$/i, '')
    .toLowerCase();
}
