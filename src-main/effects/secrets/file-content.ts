// What a command or a patch could be putting into a file, or looking for in it.
import { isInterpreter } from '../shell/interpreters';
import { type Command, commandsIn } from './command-words';
import { nameOf } from './commands';
import { lineBefore, merged, type Span } from './finder';

const ANY_LINE = /\S/g;
/** Like an interpreter's, their operands are text, or code that has the text in it. */
const TAKES_TEXT =
  /^(?:echo|printf|yes|sed|awk|[ef]?grep|rg|jq|yq|ed|ex|sd|(?:set|add)-content|write-output|new-item)$/;
const SETS = /^-{0,2}(?:set[\w-]*|put|add)$/;
const ASSIGNED = /^(?:\$?[A-Za-z_][\w:]*|--from-literal=\w+)=(?=[^$])/;
const FLAG = /^--?[A-Za-z][\w-]{0,30}$/;
const MAX_FILES = 20;

function* textGivenTo({ words, input }: Command, line: string, files: string[]): Generator<Span> {
  if (input) yield [input.start, input.start + input.text.length];
  const namesFile = words.some(({ text }) => files.includes(text));
  const taker = words.findIndex(
    (word) =>
      TAKES_TEXT.test(nameOf(word)) || isInterpreter(nameOf(word)) || (namesFile && SETS.test(word.text)),
  );
  for (const [index, { text, start }] of words.entries()) {
    const before = lineBefore(line, start, 4);
    if (/[<>] ?["']?$/.test(before) || FLAG.test(text)) continue;
    // PowerShell pipes a bare string.
    const isText = (taker >= 0 && index > taker) || (words.length === 1 && /["']$/.test(before));
    const skipped = isText ? 0 : ASSIGNED.exec(text)?.[0].length;
    if (skipped !== undefined) yield [start + skipped, start + text.length];
  }
}

function* without(files: string[], text: string, [start, end]: Span): Generator<Span> {
  const within = text.slice(start, end);
  const found = files.slice(0, MAX_FILES).map((file): Span => {
    const at = within.indexOf(file);
    return at < 0 ? [0, 0] : [start + at, start + at + file.length];
  });
  for (const [from, to] of merged(found)) {
    yield [start, from];
    start = to;
  }
  yield [start, end];
}

/** The parts of a command line that may be the content of these files. Programs, flags and the files' names are not. */
export function contentSpans(line: string, files: string[]): Span[] {
  const spans = [...commandsIn(line, ANY_LINE)].flatMap((command) => [...textGivenTo(command, line, files)]);
  return merged(merged(spans).flatMap((span) => [...without(files, line, span)]));
}

const PATCH_HEADING = /^(?:\*\*\* (?:Begin|End|Add|Update|Delete|Move) |diff --git |(?:---|\+\+\+) \S+$)/;

export const isPatch = (text: string): boolean =>
  /^(?:\*\*\* Begin Patch|diff --git |--- \S+\n\+\+\+ )/.test(text);

/** A patch's headings, which name its files, with `mask` for each run of lines between them. */
export function patchOutline(patch: string, mask: string): string {
  const lines = patch.split('\n').map((line) => (PATCH_HEADING.test(line) ? line : mask));
  return lines.filter((line, index) => line !== mask || lines[index - 1] !== mask).join('\n');
}

const MATCHED_LINE = /^([^\s:]{1,300}?)(?::\d+:|-\d+-|:)(.+)/dgm;
const FILE_HEADING = /^(?:diff --git \S+ |\+\+\+ |==> |Index: )(\S{1,300}).*\n/gm;

/** What a search or a diff over many files shows of those for which `isSecret` holds. */
export function quotedFileSpans(text: string, isSecret: (path: string) => boolean): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(MATCHED_LINE)) {
    if (/[./]/.test(match[1]!) && isSecret(match[1]!)) spans.push(match.indices![2]!);
  }
  const headings = [...text.matchAll(FILE_HEADING)];
  for (const [index, { 0: heading, 1: path, index: at }] of headings.entries()) {
    if (isSecret(path!)) {
      spans.push([at + heading.length, (headings[index + 1]?.index ?? text.length + 1) - 1]);
    }
  }
  return merged(spans);
}
