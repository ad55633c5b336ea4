// The tasks that `mise run` would run.
import { absolutePath } from '../../syntax/paths';
import { shellLine } from '../../syntax/shell';
import { matchesWildcard } from '../../syntax/shell-patterns';
import { isShellScript } from '../../syntax/shell-wrappers';
import { wordSet } from '../../syntax/words';
import { fromFirstOperand, hasOption, optionValues } from '../shell/options';
import type { Step } from '../shell/step';
import type { Code, Sources } from './sources';

const VALUED = '-C --cd -E --env -j --jobs -t --tool -o --output -s --shell';
const OWN_COMMANDS = wordSet(
  'exec x install i use u ls list tasks trust activate env settings doctor upgrade which where',
);

export function miseTasks(step: Step, start: string, sources: Sources): Code[] {
  if (step.name !== 'mise') return [];
  const words = fromFirstOperand(step.args, VALUED);
  const [verb = ''] = words;
  if (verb === 'tasks' && words[1] === 'run') words.shift();
  else if (verb === '' || OWN_COMMANDS.has(verb)) return [];
  const asked = /^(run|r)$/.test(words[0]!) ? fromFirstOperand(words.slice(1), VALUED) : words;
  const options = step.args.slice(0, step.args.length - asked.length);
  if (hasOption(options, 'nh', 'dry-run', 'help')) return [];
  const stages = [...optionValues(options, '-E --env'), ...(step.environment?.values.MISE_ENV ?? [])];
  const folder = absolutePath(optionValues(options, '-C --cd')[0] ?? '.', start) ?? start;
  const tasks = sources.miseTasks(
    folder,
    stages.flatMap((list) => list.split(',')),
  );

  const seen = new Set<string>();
  const run = ([pattern = 'default', ...given]: string[]): Code[] =>
    tasks.flatMap((task) => {
      const key = [task.names[0], ...given].join(' ');
      if (seen.has(key) || !task.names.some((name) => matchesWildcard(pattern, name))) return [];
      seen.add(key);
      const args = given.filter((word) => word !== '--');
      const own = task.run.filter(isShellScript).map((text, at): Code => {
        // Arguments go to a script as its own, and else after the last command.
        const added = at === task.run.length - 1 && !/^#!|\{\{/.test(text) ? shellLine(args) : '';
        return {
          text: `${text
            .trimEnd()
            .replace(/\{\{\s*config_root\s*\}\}/g, () => task.root)
            .replace(/\{\{.*?\}\}/g, '${?}')} ${added}`,
          folder: task.folder,
          args,
          settings: task.settings,
          environment: {
            ...task.environment,
            MISE_PROJECT_ROOT: [task.root],
            MISE_CONFIG_ROOT: [task.root],
            MISE_ORIGINAL_CWD: [start],
          },
          via: [step.command.text, ...(asked.includes(task.names[0]!) ? [] : [task.names[0]!])],
        };
      });
      return [...task.depends.flatMap((dependency) => run(dependency.split(/\s+/))), ...own];
    });
  const groups: string[][] = [[]];
  for (const word of asked) {
    if (word === ':::') groups.push([]);
    else groups.at(-1)!.push(word);
  }
  return groups.flatMap(run);
}
