import { shellLine, type ShellCommand, type ShellScript } from '../../syntax/shell';
import { literalWord, programName } from '../../syntax/shell-words';
import { isShell } from '../../syntax/shell-wrappers';
import type { Subject } from '../subject';
import { asText, asTexts, Unsure } from './values';

const SHORT_OPTIONS = /^-[a-zA-Z]+$/;
/** Spellings that most programs take for `-r` and `-f`. */
const SAME_AS = new Map([
  ['--recursive', '-r'],
  ['--force', '-f'],
]);
const HARMLESS_TARGET = /^\/dev\/(null|stdout|stderr)$/;

function scriptOf(subject: Subject, line: unknown): ShellScript {
  return subject.reading.shell(
    Array.isArray(line) ? shellLine(asTexts(line, 'a command')) : asText(line, 'a command'),
  );
}

function certain({ commands, doubts }: ShellScript): ShellCommand[] {
  if (doubts.length > 0) throw new Unsure(`the command cannot be read in full: ${doubts[0]}`);
  return commands;
}

function patternsFrom(patterns: unknown): string[][] {
  return asTexts(patterns, 'a command to look for').map((pattern) => pattern.trim().split(/\s+/));
}

function writtenFiles({ redirects }: ShellCommand): ShellCommand['args'] {
  return redirects
    .filter(
      ({ mode, target }) => (mode === 'write' || mode === 'append') && !HARMLESS_TARGET.test(target.text),
    )
    .map(({ target }) => target);
}

/** `-rf` is found in `-fR` and in `-r --force`, and `--force` in `--force=yes`. */
function hasWord({ args }: ShellCommand, wanted: string): boolean {
  if (
    args.some(({ text }) => text === wanted || (wanted.startsWith('--') && text.startsWith(`${wanted}=`)))
  ) {
    return true;
  }
  const letters = args
    .map(({ text }) => SAME_AS.get(text) ?? text)
    .filter((text) => SHORT_OPTIONS.test(text))
    .join('')
    .replace('R', 'Rr');
  return SHORT_OPTIONS.test(wanted) && Array.from(wanted).every((letter) => letters.includes(letter));
}

/** `bash deploy.sh` runs `deploy.sh` as surely as `./deploy.sh` does. */
function starts({ name, args }: ShellCommand, program: string): boolean {
  if (name === program) return true;
  if (!isShell(name) && name !== 'source' && name !== '.') return false;
  const script = args.find(({ text }) => !/^[-+]/.test(text));
  return script !== undefined && !/\s/.test(script.text) && programName(script) === program;
}

/** Generous, for rules that ask or deny: the words may stand anywhere after the program. */
export function runs(subject: Subject, line: unknown, patterns: unknown): boolean {
  const script = scriptOf(subject, line);
  const pairs = patternsFrom(patterns).flatMap(([name, ...words]) =>
    script.commands
      .filter((command) => starts(command, programName(literalWord(name!))))
      .map((command) => ({ command, words })),
  );
  if (pairs.some(({ command, words }) => words.every((word) => hasWord(command, word)))) return true;
  certain(script);
  // A glob gives only names of files, while a variable or braces can give any word.
  const open = pairs.find(({ command }) =>
    command.args.some(({ literal, pattern, text }) => !literal && (!pattern || text.includes('{'))),
  );
  if (open) throw new Unsure(`some arguments of ${open.command.name} are only known when it runs`);
  return false;
}

function startsWith({ program, args }: ShellCommand, pattern: string[]): boolean {
  const words = [program, ...args];
  return pattern.every((text, at) => words[at]?.literal && words[at].text === text);
}

/** Strict, for rules that allow: each part starts with one of the patterns, sets nothing and writes no file. */
export function runsOnly(subject: Subject, line: unknown, patterns: unknown): boolean {
  const commands = certain(scriptOf(subject, line));
  const allowed = patternsFrom(patterns);
  const isPlain = (command: ShellCommand): boolean =>
    command.assignments.length === 0 &&
    writtenFiles(command).length === 0 &&
    // Bash opens a network connection for these.
    !command.redirects.some(
      ({ mode, target }) => mode === 'read' && (!target.literal || /^\/dev\/(tcp|udp)\//.test(target.text)),
    );
  return (
    commands.length > 0 &&
    commands.every((command) => isPlain(command) && allowed.some((pattern) => startsWith(command, pattern)))
  );
}

export function commands(subject: Subject, line: unknown): object[] {
  return certain(scriptOf(subject, line)).map((command) => {
    const texts = (words: ShellCommand['args']): string[] | Unsure =>
      words.every((word) => word.literal)
        ? words.map((word) => word.text)
        : new Unsure(`some words of ${command.name} are only known when it runs`);
    return { name: command.name, args: texts(command.args), writes: texts(writtenFiles(command)) };
  });
}
