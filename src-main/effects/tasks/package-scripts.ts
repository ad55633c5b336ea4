// The scripts in `package.json`, as npm, pnpm, Yarn, Bun and the programs that run several at once start them.
import type { Package } from '../../contract/facts';
import { absolutePath, isUnder } from '../../syntax/paths';
import { shellLine } from '../../syntax/shell';
import { matchesWildcard } from '../../syntax/shell-patterns';
import { wordSet } from '../../syntax/words';
import { beforeEnd, fromFirstOperand, operands, optionValues } from '../shell/options';
import type { Step } from '../shell/step';
import type { Code, Sources } from './sources';

interface Request {
  /** The scripts' names. They may have wildcards. */
  names: string[];
  args?: string[];
  /** The folder that an option names. */
  folder?: string;
  /** Which members of the workspace. An empty list is all of them. */
  members?: string[];
  /** No `pre` or `post` script runs. */
  isBare?: boolean;
  /** A `pre` or `post` script runs even if the script itself is missing. */
  isLifecycle?: boolean;
}

const VALUED =
  '--prefix -C --dir --cwd --workspace --filter -F --loglevel --registry --reporter --script-shell --workspace-concurrency';
const RUNS = /^(run|run-script|rum|urn)$/;
const NPM_SHORTHANDS: Record<string, string[]> = {
  t: ['test'],
  tst: ['test'],
  test: ['test'],
  start: ['start'],
  stop: ['stop'],
  restart: ['restart'],
};
const INSTALLS = /^(i|install|ci)$/;
/** `install` and `prepare` bring their `pre` and `post` scripts. */
const ON_INSTALL = ['install', 'prepare'];
/** The scripts that a manager's own commands run. */
const ON_COMMAND: Record<string, string[]> = { version: ['version'], pack: ['pack', 'prepare'] };
const OWN_COMMANDS =
  wordSet(`add remove rm uninstall update up upgrade link unlink exec dlx x why list ls outdated
  audit info view init create config cache store pack publish patch prune dedupe import help`);

function byManager(name: string, args: string[]): Request | undefined {
  const valued = name === 'npm' ? `${VALUED} -w` : VALUED;
  const [verb = name === 'yarn' ? 'install' : '', ...after] = fromFirstOperand(args, valued);
  if (name === 'yarn' && verb === 'workspace') {
    const request = byManager(name, after.slice(1));
    return request && { ...request, members: after.slice(0, 1) };
  }
  if (name === 'yarn' && verb === 'workspaces') {
    const rest =
      after[0] === 'foreach'
        ? fromFirstOperand(after.slice(1), '--include --exclude --from -j --jobs')
        : after;
    const request = byManager(name, rest);
    return request && { ...request, members: optionValues(after, '--include') };
  }
  const [script, ...rest] = RUNS.test(verb) ? fromFirstOperand(after, valued) : [verb, ...after];
  // npm takes options anywhere before `--`. The others hand on all that follows the script's name.
  const own =
    name === 'npm' || INSTALLS.test(verb) ? beforeEnd(args) : args.slice(0, args.length - rest.length);
  const has = (...options: string[]): boolean => options.some((option) => own.includes(option));
  if (!script || has('--help', '-h', '--version', '-v', '-g', '--global')) return undefined;
  const members = optionValues(own, name === 'npm' ? '-w --workspace' : '--filter -F');
  const isAll = has('--workspaces', '--ws', '-ws', '-r', '--recursive');
  const request = {
    folder: optionValues(own, '--prefix -C --dir --cwd').at(-1),
    members: members.length > 0 || isAll ? members : undefined,
    isBare: has('--ignore-scripts'),
  };
  if (INSTALLS.test(verb)) {
    const isPlain = operands(after, valued).length === 0 && !request.isBare && !has('--dry-run');
    return isPlain ? { ...request, names: ON_INSTALL, isLifecycle: true } : undefined;
  }
  if (Object.hasOwn(ON_COMMAND, verb)) {
    const runsNone = request.isBare || (verb === 'version' && after.length === 0);
    return runsNone ? undefined : { ...request, names: ON_COMMAND[verb]!, isLifecycle: true };
  }
  const handed = name === 'npm' ? operands(rest, valued) : rest.slice(rest[0] === '--' ? 1 : 0);
  if (RUNS.test(verb)) return { ...request, names: [script], args: handed };
  if (OWN_COMMANDS.has(verb) || (name === 'bun' && /^(test|build)$/.test(verb))) return undefined;
  const names = Object.hasOwn(NPM_SHORTHANDS, verb)
    ? NPM_SHORTHANDS[verb]
    : name === 'npm'
      ? undefined
      : [verb];
  return names && { ...request, names, args: handed };
}

function requestsOf({ name, args, via }: Step): Request[] {
  // Inside a script, Yarn has `run` for `yarn run`.
  if (name === 'run' && via) return [byManager('yarn', ['run', ...args]) ?? []].flat();
  if (/^(npm|pnpm|yarn|bun)$/.test(name)) return [byManager(name, args) ?? []].flat();
  if (name === 'node' && /^--run(=|$)/.test(args[0] ?? '')) {
    return [
      { names: optionValues(args, '--run'), args: args.slice(beforeEnd(args).length + 1), isBare: true },
    ];
  }
  if (/^(run-[sp]|npm-run-all2?)$/.test(name)) {
    return operands(beforeEnd(args), '--max-parallel --npm-path').map((task) => {
      const [pattern = '', ...rest] = task.split(/\s+/);
      return { names: [pattern], args: rest.filter((word) => word !== '--') };
    });
  }
  if (name === 'turbo' || (name === 'lerna' && args[0] === 'run')) {
    if (args.some((arg) => arg.startsWith('--dry'))) return [];
    const names = operands(beforeEnd(args), '--filter -F --scope --concurrency').filter(
      (word) => word !== 'run',
    );
    return [{ names, members: optionValues(args, '--filter -F --scope') }];
  }
  return [];
}

function isChosen({ name, folder }: Package, members: string[], from: string): boolean {
  const picks = (member: string): boolean => {
    const pattern = member.replace(/^\.{3}\^?|\^?\.{3}$|[{}]/g, '');
    const place = absolutePath(pattern.replace(/\/\*+$/, ''), from);
    // A filter that cannot be worked out, such as one by Git's changes, may pick any.
    const isNamed = [name, name.replace(/^@.*\//, '')].some((one) => matchesWildcard(pattern, one) !== false);
    return isNamed || (place !== undefined && isUnder(folder, place));
  };
  const wanted = members.filter((member) => !member.startsWith('!'));
  const isLeftOut = members.some((member) => member === `!${name}`);
  return !isLeftOut && (wanted.length === 0 || wanted.some(picks));
}

/** To `run-s`, `*` stops at a colon and `**` does not. */
function namesIn(scripts: Package['scripts'], pattern: string): string[] {
  if (pattern === 'restart' && !Object.hasOwn(scripts, pattern)) return ['stop', 'start'];
  if (!pattern.includes('*')) return [pattern];
  const depth = (name: string): number => name.split(':').length;
  return Object.keys(scripts).filter(
    (name) => matchesWildcard(pattern, name) && (pattern.includes('**') || depth(name) === depth(pattern)),
  );
}

/** Its arguments are whole commands, or scripts as `npm:NAME`. */
function byConcurrently({ args, command }: Step): Code[] {
  return operands(args, '-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes').map(
    (line) => ({
      text: line.replace(/^(npm|pnpm|yarn|bun):(\S+)/, "run-s '$2'"),
      via: [command.text],
    }),
  );
}

export function packageScripts(step: Step, start: string, sources: Sources): Code[] {
  if (step.name === 'concurrently') return byConcurrently(step);
  return requestsOf(step).flatMap(({ names, args = [], folder = '.', members, isBare, isLifecycle }) => {
    const from = /[$`]/.test(folder) ? undefined : absolutePath(folder, start);
    if (from === undefined) return [];
    const found = sources.packages(from, members !== undefined);
    const candidates = members?.length === 0 && found.length > 1 ? found.slice(1) : found;
    const chosen = members ? candidates.filter((one) => isChosen(one, members, from)) : found;
    return chosen.flatMap(({ folder: home, name: packageName, scripts }) =>
      names
        .flatMap((pattern) => namesIn(scripts, pattern))
        .filter((name) => isLifecycle || Object.hasOwn(scripts, name))
        .flatMap((name) =>
          (isBare ? [name] : [`pre${name}`, name, `post${name}`]).flatMap((script): Code[] => {
            if (!Object.hasOwn(scripts, script)) return [];
            const isImplied = members !== undefined || !step.args.includes(script);
            const where = members ? ` in ${sources.label(home) || '.'}` : '';
            return [
              {
                text: `${scripts[script]} ${shellLine(script === name ? args : [])}`,
                folder: home,
                args: [],
                via: [step.command.text, ...(isImplied ? [`${script}${where}`] : [])],
                environment: {
                  INIT_CWD: [start],
                  npm_execpath: ['npm'],
                  npm_package_name: [packageName],
                  npm_lifecycle_event: [script],
                },
              },
            ];
          }),
        ),
    );
  });
}
