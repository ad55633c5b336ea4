// A secret that stands beside its name, in any syntax: shell, YAML, JSON, INI, XML, SQL, source code or prose.
import { MAX_NAME_CHARS } from '../../syntax/words';
import { type Finder, lineBefore, matchAt, type Span } from './finder';
import { isNamedSecret, isSecretName, NAME_HINT } from './names';
import { actsOnOperands } from './programs';

const NAME = new RegExp(`(?:${NAME_HINT})[\\w.-]{0,${MAX_NAME_CHARS}}`, 'gi');
const NAME_CHARACTER = /[\w.-]/;
const QUOTE = String.raw`\\{0,7}["'\`]`;

/** `= `, `": `, `'] => ` and `: string = `. */
const ASSIGNS = new RegExp(
  String.raw`(?:${QUOTE}\]?|\]|\*\*)?[ \t]{0,40}(?::[ ]?&?\w{1,12} =(?!=)|[:?]=|=>|:(?!:)(?:\*\*)?|=(?!=))[ \t]{0,40}`,
  'y',
);
/** `define('NAME', ` and `setPassword(`, before a quote. */
const IS_PASSED = new RegExp(String.raw`(?:${QUOTE}\s{0,40},\s{0,40}|\()(?=${QUOTE})`, 'y');
/** From a name to the `value` beside it, over at most one other field. */
const LABELS = new RegExp(
  String.raw`(?:<\/\w{1,20}>|[\s"'\\,{]){1,80}(?:-{0,2}\w{1,20}["'\\]{0,8} {0,20}[:= ] ?["'\\]{0,8}\w{1,20}[\s"'\\,]{1,80})??(?:<(?:value|string)>|-{0,2}(?:\w{0,12}value|default|secret-string|body)["'\\]{0,8}(?: {0,20}(?:=>|[:=]) {0,8}| ))`,
  'iy',
);
const IS_LABEL =
  /(?:name|key|id|variable|secret set)["'\\]{0,8} {0,20}(?:=>|[:=> ]) {0,8}["'\\]{0,8}[\w/]{0,40}$/i;
const VALUE_BEFORE_LABEL =
  /\bvalue["']? ?[:=] ?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|(\S{1,200}))[\s,]{1,40}["']?(?:name|key)["']? ?[:=] ?["']?$/di;
const ENDS_TAG = /["']?(?: [^<>\n]{0,200})?>\s{0,40}(?:<!\[CDATA\[)?/y;
/** A network device's config puts a digit there, for how the secret is encoded. */
const SPACE = /(?:[ \t]|\\\r?\n){1,80}(?:\d )?/y;
const SAYS = / (?:for [\w@. -]{1,40}? )?(?:is|was|to|is now|will be):? /y;
/** Only indentation, a line number, a diff's sign or a declaration is before the name. */
const STARTS_LINE = /^[\s\d→|:>#+-]{0,40}(?:(?:export|set|ENV|ARG) )?$/;

const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|SSWS|Splunk) /iy;
const OPENS = new RegExp(
  String.raw`(?:[bruf@$N](?=["']))?(?:"""|'''|\\{0,7}["']|\`(?=[^\s\`]{1,200}\`))`,
  'y',
);
const QUOTED: Record<string, RegExp> = {
  '"': /(?:[^"\\\n]|\\.){0,8000}/y,
  "'": /(?:[^'\n]|(?<=\w)'(?:\\'|"'")?'(?=\w)){0,8000}/y,
  '`': /[^`\n]{0,8000}/y,
};
const IN_ESCAPED_QUOTES = /[^"'\\\n]*/y;
const WORD = /[^\s"'`\\;|&<>(){}[\],]*/y;
/** Goes on over punctuation, unless what follows it is another field or a command with arguments. */
const PUNCTUATED =
  /(?:[^\s"'`\\;|&<>,]|\\[^\snrt"'\\]|[;|&<>,]{1,2}(?![\w. -]{1,30}=|[\w./-]{1,40} +[^\s#]|\/|[\w-]{1,30}:)(?=[^\s"'`\\;|&<>,])){0,2000}/y;
const REST_OF_LINE =
  /(?: {1,3}(?![#;|&-]|\/\/|[\w.-]{1,40}[=:])[^\s"'`\\]{1,200}){0,24}(?=[ \t\r]*(?:\n|$| [#;]))/y;
const LINE_START = /.{0,100}/y;
const ELEMENT_TEXT = /[^<\]\n]{0,8000}(?=\s{0,40}(?:<\/|\]\]>))/y;
const COOKIES = /(?:[\w.-]{1,100}=[^\s"'`\\;|&<>()]*(?:; (?=[\w.-]{1,100}=))?){0,50}/y;
const BLOCK_START = /(?:[|>][+-]?)?[ \t]{0,8}\r?(?=\n)/y;
const BLOCK_LINE = /\n([ \t]{1,80})(?:- )?([^\r\n]{0,8000})\r?/y;
const CODE_WORD = /^(?:string|str|number|bool(?:ean)?|true|false|null|nil|none|undefined|await|new)$/i;
/** A flag, a variable, stars or the start of a path. */
const NO_VALUE = /^(?:--?[a-z-]*$|\$(?:[A-Za-z_]+$|[A-Z_]+\d*$|$)|\*+$|~\/|\/\^|[./]{1,3}\w{0,12}\/?$)/;
/** Not a word of a sentence. */
const ODD_WORD = /^(?=.{6})(?:.*[A-Za-z].*[\d!@#%^*].*[^.]|.*[A-Za-z]\d|.*\d[A-Za-z]|\w+(?:-\w+){3})/;

interface Found {
  span: Span;
  /** False if it was read to the end and is no secret. */
  isLiteral: boolean;
}

/** Whether an unquoted value is program text or prose, as in `token = read()` or `password: string`. */
function readsAsCode(word: string, separator: string, after: string): boolean {
  if (NO_VALUE.test(word) || CODE_WORD.test(word)) return true;
  const spaced = separator.trim() !== '' && separator !== '=';
  const isCalled = /^(?:[\w.!?$#]|::)*$/.test(word) && /^[([{<](?:.*[)\]}>,([{]|\s*$)/.test(after);
  if (isCalled) return !/\d/.test(word) || separator === ' = ';
  if (!/^[A-Za-z_](?:[A-Za-z_.?!]|\.#)*$/.test(word)) return false;
  return (
    /\.#?[A-Za-z]/.test(word) ||
    /^(?:\)|,(?:\s|$))/.test(after) ||
    (spaced && /^(?: (?! *#)|;(?:\s|$))/.test(after))
  );
}

function quotedAt(text: string, at: number): Found | undefined {
  const quote = matchAt(OPENS, text, at);
  if (!quote) return undefined;
  const start = at + quote.length + matchAt(SCHEME, text, at + quote.length).length;
  const value = matchAt(quote.includes('\\') ? IN_ESCAPED_QUOTES : QUOTED[quote.at(-1)!]!, text, start);
  return { span: [start, start + value.length], isLiteral: !/^(?:\s|\$\(|`|\)[ )])/.test(value) };
}

function bareAt(text: string, at: number, name: string, separator: string, startsLine: boolean): Found {
  const start = at + matchAt(SCHEME, text, at).length;
  if (/cookie$/i.test(name) && separator.includes(':')) {
    return { span: [start, start + matchAt(COOKIES, text, start).length], isLiteral: true };
  }
  const word = matchAt(WORD, text, start);
  let value = matchAt(PUNCTUATED, text, start);
  if (!/[({[]/.test(value)) value = value.replace(/[)}\]]{1,8}$/, '');
  const end = start + value.length;
  // In a file of settings a password may be several words.
  const rest =
    startsLine && separator !== '=' && /pass|phrase|mnemonic/i.test(name)
      ? matchAt(REST_OF_LINE, text, end)
      : '';
  const isPhrase = rest !== '' && !/[(){}=?,;|]/.test(value + rest) && !CODE_WORD.test(word);
  if (isPhrase) return { span: [start, end + rest.length], isLiteral: true };
  const after = matchAt(LINE_START, text, start + word.length);
  return { span: [start, end], isLiteral: !readsAsCode(word, separator, after) };
}

/** The indented lines that are the value of a YAML key, unless they are keys themselves. */
function blockAt(text: string, at: number, indent: number): Found | undefined {
  const marker = matchAt(BLOCK_START, text, at);
  const start = at + marker.length;
  let end = start;
  for (let line; (BLOCK_LINE.lastIndex = end), (line = BLOCK_LINE.exec(text)); end = BLOCK_LINE.lastIndex) {
    if (line[1]!.length <= indent || (!/[|>]/.test(marker) && /:(?: |$)|[(=]/.test(line[2]!))) break;
  }
  return end > start ? { span: [start, end], isLiteral: true } : undefined;
}

function elementAt(text: string, at: number): Found {
  return { span: [at, at + matchAt(ELEMENT_TEXT, text, at).trimEnd().length], isLiteral: true };
}

/** The value that goes with the name from `start` to `end`. */
function valueOf(text: string, start: number, end: number): Found | undefined {
  const name = text.slice(start, end);
  const before = lineBefore(text, start, 80);
  const startsLine = STARTS_LINE.test(before);
  const after = (separator: string): Found =>
    quotedAt(text, end + separator.length) ??
    bareAt(text, end + separator.length, name, separator, startsLine);

  const assigns = matchAt(ASSIGNS, text, end);
  // In `a ? 'token' : 'text'` the colon assigns nothing.
  if (assigns && !/\? ["'][\w ]*$/.test(before)) {
    const block = startsLine && assigns.includes(':') && blockAt(text, end + assigns.length, before.length);
    // In `PASSWORD= command`, the value is empty.
    return block || (/^=\s/.test(assigns) && !startsLine ? undefined : after(assigns));
  }
  if (IS_LABEL.test(before)) {
    const labels = matchAt(LABELS, text, end);
    if (labels && !/\n\s*- /.test(labels)) {
      const at = end + labels.length;
      return labels.endsWith('>')
        ? elementAt(text, at)
        : (quotedAt(text, at) ?? bareAt(text, at, name, '=', false));
    }
    const from = Math.max(0, start - 300);
    const span = VALUE_BEFORE_LABEL.exec(text.slice(from, start))?.indices!.slice(1).find(Boolean);
    if (span) return { span: [from + span[0], from + span[1]], isLiteral: true };
  }
  const tag = /<(?:\w+:|\w[^<>]*=["'])?$/.test(before) && matchAt(ENDS_TAG, text, end);
  if (tag) return elementAt(text, end + tag.length);
  const passed = matchAt(IS_PASSED, text, end);
  if (
    passed === '('
      ? /^(?:[\w.]*\.)?(?:set|with)|\.[a-z]+$/.test(name)
      : passed && (/\(\s*\\*["']#?$/.test(before) || name[0] === '-')
  ) {
    return after(passed);
  }
  const space = matchAt(SAYS, text, end) || matchAt(SPACE, text, end);
  return space ? spacedValue(text, name, end + space.length, before) : undefined;
}

/** After a flag, any word. In a directive or a sentence, only one that is quoted or is no ordinary word. */
function spacedValue(text: string, name: string, at: number, before: string): Found | undefined {
  const quoted = quotedAt(text, at);
  const found = quoted ?? bareAt(text, at, name, ' ', false);
  if (name[0] === '-') return found;
  const value = text.slice(found.span[0], Math.min(found.span[1], found.span[0] + 100));
  const isDirective =
    before.trim() === '' && /^[a-z_]+$/.test(name) && /^\s*$/.test(matchAt(LINE_START, text, found.span[1]));
  const isSet =
    isDirective ||
    (name.includes('_') ? /\b(?:ENV|setx?|setenv) $/i : /\b(?:config set|machine .*|login \S+) $/i).test(
      before,
    );
  // In `rm -r auth Drafts2`, both words are what is deleted.
  const isOperand = !/pass\w|[._]/i.test(name) && actsOnOperands(before);
  const isSecret = quoted
    ? /pass[cpw]|_/i.test(name) && !/\s/.test(value)
    : ODD_WORD.test(value) && !/\/|\.[a-z]{1,4}$/.test(value) && !isOperand;
  return isSet || isSecret ? found : undefined;
}

function* find(text: string): Generator<Span> {
  const names = new RegExp(NAME);
  for (let match; (match = names.exec(text));) {
    let start = match.index;
    while (match.index - start < MAX_NAME_CHARS && NAME_CHARACTER.test(text[start - 1] ?? '')) start--;
    const name = text.slice(start, names.lastIndex);
    // `API key: …` is one name.
    const fullName = /^keys?$/i.test(name) ? lineBefore(text, start, 14) + name : name;
    const found = isSecretName(fullName) && valueOf(text, start, names.lastIndex);
    if (!found) continue;
    const isSecret = found.isLiteral && isNamedSecret(fullName, text.slice(...found.span));
    if (isSecret) yield found.span;
    if (isSecret || found.span[1] - found.span[0] > 200) {
      names.lastIndex = Math.max(names.lastIndex, found.span[1]);
    }
  }
}

export const assignments: Finder = { hint: NAME_HINT, find };
