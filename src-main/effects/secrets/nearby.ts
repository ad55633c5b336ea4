// A password that a person chose does not look random, and may stand in a syntax that nothing here reads. It is
// still nearly always close to a word about signing in, or is a word and a number that nothing explains.
import { lineBefore, matchAt, type Span } from './finder';
import { isNamedSecret, isSecretName } from './names';
import { actsOnOperands } from './programs';
import { isPrefixedId } from './random';

const PASSWORD = String.raw`passw(?:or[dt]|d)|passphrase|(?<![a-z])pass\b|pwd|kennwort|contrase|senha|mot de passe`;
const SIGN_IN = String.raw`\b(?:log|sign)[ _-]?in|auth(?!or)|crypt|\bregister\b|userlist|(?:add|create)_?\w{0,8}user| /r?u(?:ser)?[: ]`;
const MENTION = new RegExp(
  String.raw`(?:${PASSWORD}|${SIGN_IN}|secret|token|credential|api.?key|\bftp\b)\w{0,40}`,
  'gi',
);
const REST_AND_NEXT_LINE = /[^\n]{0,200}(?:\n[^\n]{0,100})?/y;
/** Letters with a digit among them, and no part of a path, a host, a version or a call. */
const ODD_WORD =
  /(?<![\w/.$@#%-])(?:[A-Za-z]{2,20}-){0,4}(?=\w{0,40}[A-Za-z]{3})(?=[A-Za-z_]{0,40}\d)\w{7,64}(?![\w/(=@-]|\.\w|["']?:)/g;
/** The first word in quotes, in the rest of the statement. */
const NEXT_LITERAL =
  /\\{0,3}["']?(?:[^\n,;"'•{}|&]|'[^'\n]{0,5}'|\|\|){0,40}?[=( ] ?\\{0,3}["']([^\s"'\\/]{6,100})\\{0,3}["'](?![:@]| ?=)/dy;
const SIGNS_IN = /^(?:log_?in|sign_?in|auth|(?:add|create)\w*user)/i;
/** What signs in or makes an account takes the password last, and what hashes takes it first. */
const LAST_ARGUMENT = /\([^()\n]{1,200}, ?\\{0,3}["']([^\s"'\\/]{6,100})\\{0,3}["']\)/dy;
const FIRST_ARGUMENT = /\.(?:hash|compare|check)\w{0,8}\(b?\\{0,3}["']([^\s"'\\]{6,100})/dy;
const COMMIT = /^[\da-f]{7,12}$/;
const AFTER_USER = /(?:[/-]r?u|user(?:name)?)["']?[ :=]{1,3}["']?$/i;
const IS_SIGN_IN = new RegExp(`^(?:${SIGN_IN})`, 'i');

function literalAfter(text: string, word: string, end: number): Span | undefined {
  const isNamed = /^(?:pass|pwd|secret)/i.test(word);
  const pattern = isNamed ? NEXT_LITERAL : SIGNS_IN.test(word) ? LAST_ARGUMENT : FIRST_ARGUMENT;
  pattern.lastIndex = end;
  const literal = pattern.exec(text);
  if (!literal || isSecretName(literal[1]!)) return undefined;
  return isNamedSecret(isNamed ? word : 'password', literal[1]!) ? literal.indices![1] : undefined;
}

function* nearMentions(text: string): Generator<Span> {
  let read = 0;
  for (const { 0: word, index } of text.matchAll(MENTION)) {
    const end = index + word.length;
    const literal = literalAfter(text, word, end);
    if (literal) yield literal;
    if (end < read || (IS_SIGN_IN.test(word) && actsOnOperands(lineBefore(text, index, 100)))) continue;
    const start = Math.max(read, index - lineBefore(text, index, 100).length);
    read = end + matchAt(REST_AND_NEXT_LINE, text, end).length;
    for (const { 0: odd, index: at } of text.slice(start, read).matchAll(ODD_WORD)) {
      if (isPrefixedId(odd) || COMMIT.test(odd) || isSecretName(odd) || /^[A-Z\d_]+$/.test(odd)) continue;
      if (!AFTER_USER.test(lineBefore(text, start + at, 14))) yield [start + at, start + at + odd.length];
    }
  }
}

/** The number that ends a word, unless it is a width in bits. */
const NUMBER_AFTER_WORD = /[a-z](?!(?:16|32|64|128|256|512)\b)\d{2,6}(?![\w/(=@-]|\.\w|["']?:)/g;
const WORD_BEFORE = /(?<![\w/.$@#%\\-])[A-Za-z][A-Za-z_-]{3,40}$/;
const AFTER_ADDRESS = /@[\w.-]{1,60} ?[:/] ?$/;
/** A name or a keyword before a word says what else it is. */
const EXPLAINED = /(?:[=:]|\b(?:table|database|schema|from|into|update|like|in \(|cd)) {0,2}["']?$/i;

/** Such as `Summer2019` anywhere, and `summer2019` in quotes or after an email address. */
function* wordsWithNumbers(text: string): Generator<Span> {
  for (const { 0: ending, index } of text.matchAll(NUMBER_AFTER_WORD)) {
    const line = lineBefore(text, index + 1, 120);
    const word = WORD_BEFORE.exec(line)?.[0];
    if (!word || word.length + ending.length <= 8 || isPrefixedId(word + ending.slice(1))) continue;
    const before = line.slice(0, -word.length);
    const isBare = !/^[A-Z]/.test(word) && !/["']$/.test(before);
    const isTarget = EXPLAINED.test(before) || actsOnOperands(before);
    if (AFTER_ADDRESS.test(before) || !(isBare || isTarget || AFTER_USER.test(before))) {
      yield [index + 1 - word.length, index + ending.length];
    }
  }
}

export function nearbySpans(text: string): Span[] {
  // A single word is a whole value, and goes by its name.
  return [...nearMentions(text), ...(/\s/.test(text) ? wordsWithNumbers(text) : [])];
}
