// The commands that provably only read. It is an allow-list: any other program or option may change something.
import { wordSet } from '../syntax/words';
import type { Step } from './shell/step';

interface Options {
  /** Letters that may stand in a cluster. */
  short?: string;
  /** Letters that take a value: the rest of the word, or else the next. */
  valued?: string;
  /** Names, with spaces between. One that ends in `=` takes the next word unless it is joined to its value. */
  long?: string;
  operands?(words: string[]): boolean;
}

type Check = (args: string[]) => boolean;

/** No option or operand makes these write or run anything. */
const WITH_ANY_WORDS =
  wordSet(`: true false cd pwd echo ls cat head tail wc nl cut tr grep egrep fgrep diff cmp comm
  stat du df which whoami id uname basename dirname realpath readlink jq sleep tac rev od md5sum sha1sum sha256sum`);
const OWN_PROGRAM = /^(\/(usr\/)?bin\/)?([^/]*)$/;
const HARMLESS_SETTING = /^(LC_\w+|LANG|TZ|NO_COLOR|COLUMNS)=[\w./-]*$|^(GIT_)?PAGER=(cat)?$/;
const HARMLESS_OUTPUT = /^\/dev\/(null|stdout|stderr)$/;
const ADDRESS = String.raw`(\d+|\$|/[^/\\\[]*/)`;
const PRINTS_LINES = new RegExp(String.raw`^(\s*(${ADDRESS}(,(\+\d+|${ADDRESS}))?)?[pq=]\s*(;|$))+$`);

function takes({ short = '', valued = '', long = '', operands }: Options): Check {
  const names = wordSet(long);
  const cluster = new RegExp(String.raw`^-[${short}]*(?:([${valued}])(.*))?$`, 's');
  return (args) => {
    const words: string[] = [];
    for (let at = 0; at < args.length; at++) {
      const arg = args[at]!;
      if (arg === '--') {
        words.push(...args.slice(at + 1));
        break;
      }
      if (arg.startsWith('--')) {
        const name = arg.slice(2).split('=', 1)[0]!;
        if (!names.has(name) && !names.has(`${name}=`)) return false;
        if (!names.has(name) && !arg.includes('=')) at++;
      } else if (arg.startsWith('-')) {
        const match = cluster.exec(arg);
        if (!match) return false;
        // Not every subcommand has the option, and one that lacks it may act on the next word before it fails.
        if (match[1] && !match[2] && args[++at]?.startsWith('--')) return false;
      } else words.push(arg);
    }
    return operands?.(words) ?? true;
  };
}

const FIND_TESTS =
  wordSet(`( ) ! -a -and -o -or -not -H -L -P -print -print0 -ls -prune -quit -empty -depth -xdev
  -readable -writable -executable -true -false`);
const FIND_VALUED =
  wordSet(`-name -iname -path -ipath -wholename -regex -iregex -regextype -type -maxdepth -mindepth
  -size -mtime -mmin -ctime -cmin -atime -newer -newermt -perm -user -group -printf`);

function findsOnly(args: string[]): boolean {
  for (let at = 0; at < args.length; at++) {
    if (FIND_VALUED.has(args[at]!)) at++;
    else if (args[at]!.startsWith('-') && !FIND_TESTS.has(args[at]!)) return false;
  }
  return true;
}

const showsHistory = takes({
  short: String.raw`\dpuswbzriEMCRU`,
  valued: 'nSGL',
  long: `oneline graph all branches tags remotes decorate no-decorate stat shortstat numstat summary name-only name-status
    patch no-patch cached staged check quiet exit-code color no-color word-diff unified pretty format date abbrev
    abbrev-commit follow reverse merges no-merges first-parent left-right count diff-filter ignore-all-space
    find-renames no-renames no-ext-diff no-textconv relative merge-base max-count skip since after until before author grep`,
});

const GIT: Record<string, Check> = {
  status: takes({ short: 'sbvz', long: 'short branch porcelain long untracked-files ignored show-stash' }),
  log: showsHistory,
  diff: showsHistory,
  show: showsHistory,
  'rev-list': showsHistory,
  blame: takes({ short: 'wseMC', valued: 'L', long: 'porcelain line-porcelain date' }),
  grep: takes({
    short: String.raw`\dnilLcwvhHIEFP`,
    valued: 'eABC',
    long: 'cached untracked line-number count',
  }),
  'ls-files': takes({
    short: 'cdmoisuz',
    long: 'cached deleted modified others ignored stage exclude-standard',
  }),
  'rev-parse': takes({
    short: 'q',
    long: 'abbrev-ref short verify show-toplevel git-dir is-inside-work-tree',
  }),
  'merge-base': takes({ long: 'is-ancestor' }),
  // With an operand these make or change something.
  branch: takes({
    short: 'arv',
    long: 'all remotes list show-current',
    operands: (words) => words.length === 0,
  }),
  remote: takes({ short: 'v', operands: (words) => words.length === 0 }),
  stash: (args) => args.join(' ') === 'list',
};

function gitReads([first = '', ...rest]: string[]): boolean {
  if (first === '--no-pager') return gitReads(rest);
  if (first === '-C') return gitReads(rest.slice(1));
  const args = first === 'status' ? rest.filter((arg) => !/^-u(no|normal|all)?$/.test(arg)) : rest;
  return Object.hasOwn(GIT, first) && GIT[first]!(args);
}

const WITH_THESE_WORDS: Record<string, Check> = {
  git: gitReads,
  find: findsOnly,
  rg: takes({
    short: 'nNiSsFwxvlcoqHIUPLau0',
    valued: 'egtTABCmMdr',
    long: `files files-with-matches files-without-match count count-matches line-number no-line-number column ignore-case
      smart-case fixed-strings word-regexp invert-match only-matching hidden no-ignore follow multiline pcre2 heading
      no-heading with-filename no-filename no-messages json vimgrep stats quiet glob= iglob= type= type-not= regexp=
      context= after-context= before-context= max-count= max-columns= max-depth= color= sort=`,
  }),
  sed: takes({
    short: 'nEr',
    long: 'quiet silent',
    operands: ([script = '']) => script.length < 200 && PRINTS_LINES.test(script),
  }),
  sort: takes({ short: 'bdfghnruVz', valued: 'kt', long: 'reverse unique numeric-sort' }),
  // A second operand is written to.
  uniq: (args) => args.every((arg) => /^-[cdui]+$/.test(arg)),
  // Its values are never joined to their letters: the rest of the word is more options.
  tree: takes({ short: 'adfiFhsCLIP', long: 'dirsfirst gitignore noreport prune' }),
  file: takes({ short: 'biL', long: 'brief mime mime-type' }),
  printf: ([format = '']) => !format.startsWith('-') && !/%[^a-z%]*n/i.test(format),
};

/** Whether the program itself only reads. Its output may still be redirected to a file. */
export function programOnlyReads({ name, args, command }: Step): boolean {
  const { program, assignments } = command;
  if (!program.literal || OWN_PROGRAM.exec(program.text)?.[3] !== name) return false;
  if (!assignments.every(({ text }) => HARMLESS_SETTING.test(text))) return false;
  if (WITH_ANY_WORDS.has(name)) return true;
  // A variable, or a pattern that starts with a wildcard, may turn into any option.
  const isPlain = command.args.every(
    ({ literal, pattern, text }) => literal || (pattern && /^[\w./~]/.test(text)),
  );
  return isPlain && Object.hasOwn(WITH_THESE_WORDS, name) && WITH_THESE_WORDS[name]!(args);
}

export function onlyReads(step: Step): boolean {
  return (
    programOnlyReads(step) &&
    step.files.every(({ mode, path }) => mode === 'read' || HARMLESS_OUTPUT.test(path))
  );
}
