// The words of a command that may be files, and how much of each the command could show.
import { wordSet } from '../../syntax/words';
import type { PathUse } from '../effect';
import { isInterpreter, isPowerShell } from './interpreters';
import { documentsOf, type Step } from './step';

export type NamedPath = PathUse & { path: string };

const NAME: PathUse = { kind: 'read', shows: 'name' };
const TRACKED: PathUse = { kind: 'read', shows: 'tracked' };
const CONTENTS: PathUse = { kind: 'read', shows: 'contents' };
const ANY: PathUse = { kind: 'use' };

/** Their arguments are not opened. */
const OPENS_NOTHING = wordSet('echo printf which type basename dirname');
const SEES_NAMES = wordSet('ls stat file du wc test [ cd pushd pwd find tree realpath readlink ssh-add');
const SEES_CONTENTS = wordSet('cat head tail less more grep egrep fgrep rg diff cmp nl cut jq');
const GIT_SEES_NAMES = wordSet('status check-ignore ls-files');
const GIT_SEES_TRACKED = wordSet('diff log show blame add commit');
const PATH_IN_CODE = /(?<=['"])[~/.][^'"\n]*(?=['"])/g;
const TAKES_A_PATTERN = /^([ef]?grep|rg|ag|sed|awk|jq|yq)$/;
/** Options whose value is a pattern, or a key that the program uses without showing it. */
const NOT_OPENED: [programs: RegExp, options: RegExp][] = [
  [/^/, /^--(exclude|ignore)[\w-]*$/],
  [/^find$/, /^-i?(name|path|wholename|regex)$/],
  [/^(ssh|scp|sftp|ssh-copy-id|mosh)$/, /^-[a-zA-Z]*[iFo]$/],
  [/^rsync$/, /^(-[a-zA-Z]*e|--rsh)$/],
  [/^/, /^--(kubeconfig|private-key|key-file|identity-file|ssh-key-file)$/],
];

/** Whether it is known to change nothing by itself. */
export function onlyLooks({ name }: Step): boolean {
  return OPENS_NOTHING.has(name) || SEES_NAMES.has(name) || SEES_CONTENTS.has(name);
}

/** Undefined if its words are not opened. What it prints may be opened by the next command. */
function useBy(step: Step): PathUse | undefined {
  const { name, args, command } = step;
  if (command.substitutedInto || command.pipedTo.some((next) => next.name === 'xargs')) {
    return onlyLooks(step) ? CONTENTS : ANY;
  }
  if (OPENS_NOTHING.has(name)) return undefined;
  if (name === 'git' && !args.includes('--no-index')) {
    return GIT_SEES_NAMES.has(args[0] ?? '') ? NAME : GIT_SEES_TRACKED.has(args[0] ?? '') ? TRACKED : ANY;
  }
  return SEES_NAMES.has(name) ? NAME : SEES_CONTENTS.has(name) ? CONTENTS : ANY;
}

function operandsOf({ name, args, quoted }: Step): string[] {
  // Unless an option gives the pattern, the first operand is it.
  const hasPattern =
    TAKES_A_PATTERN.test(name) && !args.some((arg) => /^(-[a-zA-Z]*[ef]|--(reg|file|expr|from))/.test(arg));
  const pattern = hasPattern ? args.findIndex((arg) => !arg.startsWith('-')) : -1;
  const skipped = NOT_OPENED.filter(([programs]) => programs.test(name));
  const isSkipped = (option = ''): boolean => skipped.some(([, options]) => options.test(option));
  return args.filter(
    (arg, at) =>
      (at !== pattern || (!quoted.has(arg) && /[*?[$`]/.test(arg))) &&
      !isSkipped(args[at - 1]) &&
      !(arg.includes('=') && isSkipped(arg.split('=', 1)[0])),
  );
}

function inCode(step: Step): string[] {
  const { name, args } = step;
  const takesCode = isInterpreter(name) || isPowerShell(name) || name === 'osascript' || name === 'sqlite3';
  return takesCode ? [...args, ...documentsOf(step)].flatMap((code) => code.match(PATH_IN_CODE) ?? []) : [];
}

export function pathsNamedBy(step: Step): NamedPath[] {
  const use = useBy(step);
  const named = (how: PathUse, words: string[]): NamedPath[] =>
    words
      // As in `--file=PATH`, `if=PATH` and `@PATH`.
      .map((word) => word.replace(/^([\w-]+=)?@?/, ''))
      .filter((path) => path !== '' && !path.startsWith('-') && !path.includes('\n') && !path.includes('://'))
      .map((path) => ({ ...how, path }));
  const settings = step.command.assignments.map(({ text }) => text);
  return [
    ...step.files.flatMap(({ mode, path }) => (mode === 'read' ? { ...CONTENTS, path } : [])),
    ...(use ? named(use, operandsOf(step)) : []),
    ...named(ANY, [...settings, ...inCode(step)]),
  ];
}
