import type { ShellWord } from './shell-words';

/** What a program such as `sudo` or `sh -c` goes on to run. */
export type Wrapped =
  | { words: ShellWord[]; /** It adds arguments of its own, as `xargs` does. */ open?: boolean }
  | { script: ShellWord[] }
  | { scriptOnInput: true };

interface Wrapper {
  /** Options that take the next word as their value. */
  valued?: string;
  /** Words between the options and the command, such as the duration of `timeout`. */
  operands?: number;
  /** Options with which it runs nothing. */
  inert?: string;
  /** It joins the rest into one line for a shell. */
  joins?: boolean;
}

const WRAPPERS: Record<string, Wrapper> = {
  builtin: {},
  busybox: {},
  caffeinate: { valued: '-t -w' },
  chroot: { operands: 1 },
  command: { inert: '-v -V' },
  doas: { valued: '-u -C' },
  env: { valued: '-u -C -P -a --unset --chdir --argv0' },
  eval: { joins: true },
  exec: { valued: '-a' },
  flock: { valued: '-w -E --timeout --conflict-exit-code', operands: 1 },
  gtimeout: { valued: '-s -k --signal --kill-after', operands: 1 },
  ionice: { valued: '-c -n --class --classdata' },
  nice: { valued: '-n --adjustment' },
  nohup: {},
  pkexec: { valued: '--user' },
  setsid: {},
  stdbuf: { valued: '-i -o -e --input --output --error' },
  sudo: {
    valued: '-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type',
  },
  time: { valued: '-f -o --format --output' },
  timeout: { valued: '-s -k --signal --kill-after', operands: 1 },
  watch: { valued: '-n --interval', joins: true },
  xargs: {
    valued: '-a -d -E -I -J -L -n -P -R -s --arg-file --delimiter --max-args --max-procs --max-chars',
  },
};

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']);
const SHELL_OPTIONS_WITH_VALUE = /^([-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/;
const FIND_ACTIONS = new Set(['-exec', '-execdir', '-ok', '-okdir']);

export function isShell(name: string): boolean {
  return SHELLS.has(name);
}

function takesValue(option: string, valued: string[]): boolean {
  if (option.startsWith('--')) return valued.includes(option);
  // In a cluster such as `-nu`, the first letter that takes a value takes the rest of the word, if any.
  return Array.from(option).findIndex((letter) => valued.includes(`-${letter}`)) === option.length - 1;
}

function afterOptions(args: ShellWord[], wrapper: Wrapper): ShellWord[] {
  const valued = wrapper.valued?.split(' ') ?? [];
  let at = 0;
  for (; args[at]?.text.startsWith('-'); at++) {
    const { text } = args[at]!;
    if (wrapper.inert?.split(' ').includes(text)) return [];
    if (text === '--') return args.slice(at + 1 + (wrapper.operands ?? 0));
    if (takesValue(text, valued)) at++;
  }
  return args.slice(at + (wrapper.operands ?? 0));
}

function inShell(args: ShellWord[]): Wrapped[] {
  let flags = '';
  let at = 0;
  for (; /^[-+]/.test(args[at]?.text ?? ''); at++) {
    const { text } = args[at]!;
    if (text === '--version' || text === '--help') return [];
    if (!text.startsWith('--')) flags += text;
    if (SHELL_OPTIONS_WITH_VALUE.test(text)) at++;
  }
  if (flags.includes('c')) return [{ script: args.slice(at, at + 1) }];
  return at >= args.length || flags.includes('s') ? [{ scriptOnInput: true }] : [];
}

function inFind(args: ShellWord[]): Wrapped[] {
  const actions: ShellWord[][] = [];
  let words: ShellWord[] | undefined;
  for (const word of args) {
    if (!words && FIND_ACTIONS.has(word.text)) actions.push((words = []));
    else if (word.text === ';' || word.text === '+') words = undefined;
    else words?.push(word.text.includes('{}') ? { ...word, literal: false } : word);
  }
  return actions.map((action) => ({ words: action }));
}

function scriptAfter(option: RegExp, args: ShellWord[], rest = 0): Wrapped[] | undefined {
  const at = args.findIndex((word) => option.test(word.text));
  if (at < 0) return undefined;
  const attached = args[at]!.text.replace(option, '');
  const words = attached ? [{ ...args[at]!, text: attached }, ...args.slice(at + 1)] : args.slice(at + 1);
  return [{ script: words.slice(0, 1 + rest) }];
}

/** The commands that this one starts in its turn. Most start none. */
export function wrappedBy(name: string, args: ShellWord[]): Wrapped[] {
  if (isShell(name)) return inShell(args);
  if (name === 'find') return inFind(args);
  if (name === 'trap') return args.length > 1 ? [{ script: afterOptions(args, {}).slice(0, 1) }] : [];
  if (name === 'su') return scriptAfter(/^(-l?c|--command=?)/, args) ?? [];
  const wrapper = Object.hasOwn(WRAPPERS, name) ? WRAPPERS[name] : undefined;
  if (!wrapper) return [];
  const words = afterOptions(args, wrapper);
  const options = args.slice(0, args.length - words.length);
  const split = /^(-[iv]*S|--split-string=?)/;
  if (name === 'env' && options.some((word) => split.test(word.text))) {
    return scriptAfter(split, args, args.length)!;
  }
  if (name === 'flock' && words[0]?.text === '-c') return [{ script: words.slice(1, 2) }];
  if (words.length === 0) return [];
  return [wrapper.joins ? { script: words } : { words, open: name === 'xargs' }];
}

/** Whether a shell would run a file that starts so. With no `#!` line, one does. */
export function isShellScript(text: string): boolean {
  return !text.startsWith('#!') || /^#!.*\b(ba|z|da|k|a)?sh\b/.test(text);
}
