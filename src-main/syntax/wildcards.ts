const PART = /\*+|\?|\{[^{}]*\}|[^*?{]+|\{/g;

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A regular expression's source for a pattern with `*`, `?` and `{a,b}`. `any` is what one character may be. */
export function wildcardSource(pattern: string, any = '.'): string {
  return pattern.replace(PART, (part) => {
    if (part[0] === '*') return `${any}*`;
    if (part === '?') return any;
    if (!/^\{.*\}$/.test(part)) return escapeRegExp(part);
    const choices = part.slice(1, -1).split(',');
    return `(?:${choices.map((choice) => wildcardSource(choice.trim(), any)).join('|')})`;
  });
}
