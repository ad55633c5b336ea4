// Reads commands out of any text, with each word's place. The shell parser takes only a whole, valid script,
// and commands also stand in Markdown, Dockerfiles, CI files, source code and text that was cut short.
import { matchAt } from './finder';

export interface Word {
  /** As typed, but without quotes that enclose all of it. */
  text: string;
  start: number;
}

export interface Command {
  words: Word[];
  /** The command whose output it is given. */
  pipedFrom?: Command;
  /** Its here-string, or the body of its here-document. */
  input?: Word;
}

const MAX_DEPTH = 4;
/** Spaces, a continued line, and the commas of a list of words such as `["a", "b"]`. */
const GAP = /(?:[ \t\r]|[\\`^]\r?\n|(?<=["']),\s{0,80}(?=\[?["'])|\[(?=["'])){0,400}/y;
const PLAIN = /(?:[^\s"'`\\;|&<>()]|\\[^\r\n]){1,4000}/y;
const IN_DOUBLE_QUOTES = /"(?:[^"\\]|\\[^]){0,8000}"/y;
const IN_SINGLE_QUOTES = /'[^']{0,8000}'/y;
const CONTINUED = /(?:[\\`^|]|["'],)\r?\n$/;
const HERE_DOCUMENT = /<<-? ?["'\\]?(\w{1,40})["']?/y;

/** Where the word at `start` ends. `inner` is given the quoted parts that may be commands themselves. */
function wordEnd(text: string, start: number, inner: Word[]): number {
  for (let at = start; ;) {
    at += matchAt(PLAIN, text, at).length;
    const quote = text[at];
    if (quote !== '"' && quote !== "'") return at;
    // An apostrophe in a sentence opens nothing.
    const isProse = at > start && at - start < 30 && /^[A-Za-z]{2,}$|^I$/.test(text.slice(start, at));
    const quoted = isProse ? '' : matchAt(quote === '"' ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES, text, at);
    if (quoted.includes(' ')) inner.push({ text: quoted.slice(1, -1), start: at + 1 });
    at += quoted.length || 1;
    if (quoted && /[,\]]/.test(text[at] ?? '')) return at;
  }
}

function wordAt(text: string, start: number, end: number, offset: number): Word {
  const isQuoted = end - start > 1 && /["']/.test(text[start]!) && text[end - 1] === text[start];
  const edge = Number(isQuoted);
  return { text: text.slice(start + edge, end - edge), start: offset + start + edge };
}

/** The commands of the line that starts at `start`, and where it ends: after its here-document, if it has one. */
function readLine(text: string, start: number, offset: number, inner: Word[]): [Command[], number] {
  const line: Command[] = [{ words: [] }];
  let awaited: { command: Command; ending: string } | undefined;
  let isInput = false;
  let at = start;
  while ((at += matchAt(GAP, text, at).length) < text.length) {
    const command = line.at(-1)!;
    const end = wordEnd(text, at, inner);
    if (end > at) {
      if (isInput) command.input = wordAt(text, at, end, offset);
      else command.words.push(wordAt(text, at, end, offset));
      [at, isInput] = [end, false];
    } else if (text.startsWith('<<<', at)) [at, isInput] = [at + 3, true];
    else if (matchAt(HERE_DOCUMENT, text, at)) {
      HERE_DOCUMENT.lastIndex = at;
      awaited = { command, ending: HERE_DOCUMENT.exec(text)![1]! };
      at = HERE_DOCUMENT.lastIndex;
    } else if (text[at] === '\n' && (awaited || !command.pipedFrom || command.words.length > 0)) break;
    else {
      const isPipe = text[at] === '|' && text[at + 1] !== '|' && text[at - 1] !== '|';
      if (';|&()`'.includes(text[at]!)) line.push({ words: [], pipedFrom: isPipe ? command : undefined });
      at++;
    }
  }
  at++;
  if (!awaited) return [line, at];
  const length = text.slice(at).search(new RegExp(`^[ \\t]{0,20}${awaited.ending}\\r?$`, 'm'));
  const body = text.slice(at, length < 0 ? undefined : at + length);
  awaited.command.input = { text: body.trimEnd(), start: offset + at };
  inner.push({ text: body, start: at });
  return [line, at + body.length];
}

/** Where the line around `at` starts, with the lines that it continues, and no earlier than `earliest`. */
function lineStart(text: string, at: number, earliest: number): number {
  let start = at;
  while (start > earliest) {
    if (text[start - 1] === '\n' && !CONTINUED.test(text.slice(Math.max(0, start - 4), start))) break;
    start--;
  }
  return start;
}

/** The commands on each line that `wanted` matches, and those in its quoted words and here-document. */
export function* commandsIn(text: string, wanted: RegExp, offset = 0, depth = 0): Generator<Command> {
  const inner: Word[] = [];
  for (let at = 0, match; (wanted.lastIndex = at), (match = wanted.exec(text));) {
    const [line, end] = readLine(text, lineStart(text, match.index, at), offset, inner);
    for (const command of line) if (command.words.length > 0) yield command;
    at = end;
  }
  if (depth === MAX_DEPTH) return;
  for (const word of inner) yield* commandsIn(word.text, wanted, offset + word.start, depth + 1);
}
