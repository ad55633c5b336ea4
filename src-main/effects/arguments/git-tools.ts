// A Git server's tools take as arguments what the command takes as options, so they are read as that command.
import type { Call } from '../../contract/calls';
import { shellLine } from '../../syntax/shell';
import { wordsIn, wordsOf } from '../../syntax/words';

const CHOOSES = /^(mode|action|operation|subcommand)$/;
const HAS_SUBCOMMANDS = /^(stash|worktree|submodule|reflog)$/;
const NAMES_FILES = /^(files|paths|file paths)$/;

function optionFor(verb: string, name: string): string {
  // Servers differ on whether they force it, so the worse is assumed.
  return verb === 'branch' && name === 'delete' ? '-D' : `--${name.replaceAll(' ', '-')}`;
}

/** The Git command that a tool stands for, if it is one of Git's or forces a ref. */
export function gitLineOf({ tool, args }: Call): string | undefined {
  if (!/git|push|ref/i.test(tool)) return undefined;
  const words = wordsIn(tool);
  const [verb, ...rest] = words.includes('git') ? words.slice(words.lastIndexOf('git') + 1) : [];
  if (verb === undefined) {
    const forces = Object.keys(args).some((key) => /^force/i.test(key) && args[key] === true);
    return forces && (words.includes('push') || words.includes('ref')) ? 'git push --force' : undefined;
  }
  const [subcommand, options, files]: [string[], string[], string[]] = [[], [], []];
  const choose = (choice: string): unknown =>
    HAS_SUBCOMMANDS.test(verb) ? subcommand.push(choice) : options.push(optionFor(verb, choice));
  rest.forEach(choose);
  for (const [key, value] of Object.entries(args)) {
    const name = wordsOf(key);
    if (value === true) options.push(optionFor(verb, name));
    else if (CHOOSES.test(name) && typeof value === 'string') choose(wordsOf(value));
    else if (NAMES_FILES.test(name)) files.push(...[value].flat().filter((file) => typeof file === 'string'));
  }
  return shellLine(['git', verb, ...subcommand, ...options, ...(files.length > 0 ? ['--', ...files] : [])]);
}
