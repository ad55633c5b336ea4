// A password that a person chose does not look random, and may stand in a syntax that nothing here reads. It is
// still nearly always close to a word such as "password".
import { lineBefore, matchAt, type Span } from './finder';
import { isNamedSecret, isSecretName } from './names';
import { isPrefixedId } from './random';

const MENTION =
  /(?:passw(?:or)?d|passphrase|\bpass\b|pwd|secret|token|credential|api.?key|\blogin|\bftp\b)\w{0,40}/gi;
const REST_AND_NEXT_LINE = /[^\n]{0,200}(?:\n[^\n]{0,100})?/y;
/** Letters with a digit among them, and no part of a path, a host, a version or a call. */
const ODD_WORD =
  /(?<![\w/.$@#%-])(?=\w{0,40}[A-Za-z]{3})(?=[A-Za-z_]{0,40}\d)\w{7,64}(?![\w/(=@-]|\.\w|["']?:)/g;
/** The first word in quotes, in the rest of the statement. */
const NEXT_LITERAL =
  /\\{0,3}["']?(?:[^\n,;"'•{}|&]|'[^'\n]{0,5}'){0,40}?[=( ] ?\\{0,3}["']([^\s"'\\/]{6,100})\\{0,3}["'](?![:@]| ?=)/dy;
const COMMIT = /^[\da-f]{7,12}$/;

export function* nearbySpans(text: string): Generator<Span> {
  let read = 0;
  for (const { 0: word, index } of text.matchAll(MENTION)) {
    const end = index + word.length;
    NEXT_LITERAL.lastIndex = end;
    const literal = /^(?:pass\w|pwd|secret)/i.test(word) && NEXT_LITERAL.exec(text);
    if (literal && isNamedSecret(word, literal[1]!) && !isSecretName(literal[1]!)) yield literal.indices![1]!;
    if (end < read) continue;
    const start = Math.max(read, index - lineBefore(text, index, 100).length);
    read = end + matchAt(REST_AND_NEXT_LINE, text, end).length;
    for (const { 0: odd, index: at } of text.slice(start, read).matchAll(ODD_WORD)) {
      if (!isPrefixedId(odd) && !COMMIT.test(odd) && !isSecretName(odd) && !/^[A-Z\d_]+$/.test(odd)) {
        yield [start + at, start + at + odd.length];
      }
    }
  }
}
