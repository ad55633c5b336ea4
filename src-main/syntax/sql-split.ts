/** One statement's text, found without knowing the dialect. */
export interface SqlPiece {
  /** With comments removed. */
  text: string;
  /** Its keywords and names in lower case, leaving out whatever is quoted. */
  words: string[];
}

const TOKEN =
  /--[^\n\r]*|\/\*[^]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?|(\$(?:[a-z_\P{ASCII}][\w\P{ASCII}]*)?\$)[^]*?(?:\1|$)|[\p{L}_][\p{L}\p{N}_$]*|[^]/giu;

/** Words, quoted texts, comments and single characters. */
export function tokensOf(source: string): Iterable<RegExpExecArray> {
  return source.matchAll(TOKEN);
}

/** Whether some database would end this token elsewhere, and so run text that looks quoted here. */
function isAmbiguous(token: string): boolean {
  // MySQL runs `/*! … */`, and PostgreSQL nests comments.
  if (token.startsWith('/*')) return /^\/\*M?!/.test(token) || token.includes('/*', 2);
  // To MySQL, `--` with no space after it is two minus signs.
  if (token.startsWith('--')) return /^--+[^\s-]/.test(token) && /[;'"`(]|\/\*|\binto\b/i.test(token);
  if (/^['"]/.test(token)) return /(?<!\\)(\\\\)*\\['"]$/.test(token);
  // Only some databases know these two kinds of quotes.
  return /^[`$]./s.test(token) && /[;'"(]|--|\/\*|:=|\binto\b|\bfor\s+(update|share)\b/i.test(token);
}

/** Splits at semicolons. `ambiguous` says that dialects disagree on where its quotes or comments end. */
export function splitSql(source: string): { pieces: SqlPiece[]; ambiguous: boolean } {
  const pieces: SqlPiece[] = [{ text: '', words: [] }];
  let ambiguous = false;
  // `#` and `//` start a comment in some dialects, and `[` a quoted name.
  let maybeComment = false;
  let maybeName = false;
  // The last token that MySQL sees, and whether a `#` comment has followed it.
  let lastSeen = '';
  let afterComment = false;
  for (const { 0: token, index } of tokensOf(source)) {
    const piece = pieces.at(-1)!;
    if (token.length > 1) {
      ambiguous ||= isAmbiguous(token) || (maybeComment && /[\n\r]/.test(token));
      ambiguous ||= maybeName && token.includes(']');
    } else if (token === '#' || source.startsWith('//', index)) maybeComment = true;
    else if (token === '\n') maybeComment = false;
    else if (token === '[' || token === ']') maybeName = token === '[';
    // Only PostgreSQL ends a comment at a carriage return.
    ambiguous ||=
      token.startsWith('--') && /^\r[^\n]/.test(source.slice(index + token.length, index + token.length + 2));
    // PostgreSQL lets a name hold any character outside ASCII, so after one `$$` may open no quote.
    ambiguous ||= token.length > 1 && token.startsWith('$') && source.charCodeAt(index - 1) > 127;
    // Oracle's q'[…]' may hold a bare quote.
    ambiguous ||= /^n?q$/i.test(token) && source[index + token.length] === "'";
    if (maybeComment) afterComment = true;
    else if (!/^(\s|--|\/\*)/.test(token)) {
      // Without the comment, `name # …` and a `(` on the next line are a call.
      ambiguous ||= afterComment && /^[(.]$/.test(token) && /[\p{L}\p{N}_$"`]$/u.test(lastSeen);
      [lastSeen, afterComment] = [token, false];
    }
    if (token === ';') pieces.push({ text: '', words: [] });
    else piece.text += /^(--|\/\*)/.test(token) ? ' ' : token;
    if (/^[\p{L}_]/u.test(token)) piece.words.push(token.toLowerCase());
  }
  const trimmed = pieces.map((piece) => ({ ...piece, text: piece.text.trim() }));
  return { pieces: trimmed.filter((piece) => piece.text !== ''), ambiguous };
}
