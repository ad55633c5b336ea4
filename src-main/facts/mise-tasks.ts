// Reads mise's tasks. The rest of its config, which may hold credentials, stays here.
import { existsSync, readdirSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { MiseQuestion, MiseTask } from '../contract/facts';
import { isSecretName } from '../effects/secrets/names';
import { foldersAbove } from '../syntax/paths';
import { shellWord } from '../syntax/shell-quoting';
import { withoutSecrets } from './script-secrets';
import { smallText } from './small-text';

const CONFIGS = ['mise', '.mise', 'mise/config', '.mise/config', '.config/mise', '.config/mise/config'];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
const MAX_FILE_TASKS = 200;
const NAMES_A_DATABASE = /^(?=.*(DATABASE|DB|PG|SQL)).*(URL|URI|DSN|HOST|STRING)$/;

type Table = Record<string, unknown>;

const texts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function tableIn(text: string | undefined): Table {
  if (!text) return {};
  // `require`, so that no other look pays for the parser.
  const { parse } = require('@decimalturn/toml-patch') as typeof import('@decimalturn/toml-patch');
  return parse(text) as Table;
}

/** A task is named by text, by a list of its name and arguments, or by a table. */
function tasksNamed(value: unknown): string[] {
  return [value].flat().flatMap((one) => {
    if (typeof one === 'string' || Array.isArray(one)) return texts(one).join(' ');
    const { task, tasks, args } = Object(one) as Table;
    return [...texts(task).map((name) => [name, ...texts(args)].join(' ')), ...texts(tasks)];
  });
}

function taskOf(name: string, value: unknown, root: string, configs: Table[]): MiseTask {
  const task = (typeof value === 'string' || Array.isArray(value) ? { run: value } : Object(value)) as Table;
  const merged = (key: string): Table =>
    Object.assign({}, ...configs.map((config) => config[key]).reverse(), task[key]);
  const [vars, env] = [merged('vars'), merged('env')];
  const filled = (text: string): string =>
    withoutSecrets(
      text.replace(/\{\{\s*vars\.(\w+)\s*\}\}/g, (all, key: string) =>
        isSecretName(key) ? all : (texts(vars[key])[0] ?? all),
      ),
    );
  const run = [
    ...texts(task.run).map(filled),
    ...texts(task.file).map((file) => shellWord(resolve(root, file))),
  ];
  const named = new Set(run.join(' ').split(/\W+/));
  const environment = Object.keys(env)
    .filter((key) => NAMES_A_DATABASE.test(key) || (named.has(key) && !isSecretName(key)))
    .map((key) => [key, texts(env[key]).map((text) => filled(text).replace(/\{\{.*?\}\}/g, '${?}'))]);
  const [folder = ''] = texts(task.dir ?? merged('task_config').dir);
  const steps = [task.run].flat().filter((step) => typeof step !== 'string');
  return {
    names: [name, ...texts(task.alias)],
    run,
    depends: [task.depends, task.depends_post, steps].flatMap(tasksNamed),
    environment: Object.fromEntries(environment),
    settings: texts(Object(env._).file).map((file) => resolve(root, file)),
    root,
    folder:
      folder.includes('cwd') && folder.includes('{{')
        ? undefined
        : resolve(root, folder.replace(/^\{\{\s*config_root\s*\}\}/, '.')),
  };
}

/** Each script in a folder, with what its `#MISE` lines say. */
function tasksInFolder(folder: string): [string, Table][] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries
    .filter((entry) => !entry.isDirectory())
    .slice(0, MAX_FILE_TASKS)
    .map((entry) => {
      const file = join(entry.parentPath, entry.name);
      const name = relative(folder, file)
        .split(sep)
        .join(':')
        .replace(/:_default$/, '');
      const header = tableIn(
        smallText(file)
          ?.match(/(?<=^# ?\[?MISE\]? +)(depends|alias|dir) *= *(\[.*\]|["'].*["']) *$/gm)
          ?.join('\n'),
      );
      return [name, { ...header, file, alias: [name.replace(/\.\w+$/, ''), ...texts(header.alias)] }];
    });
}

function tasksAt(root: string, stages: string[]): MiseTask[] {
  // The first config wins.
  const endings = [...stages.flatMap((stage) => [`.${stage}.local`, `.${stage}`]), '.local', ''];
  const configs = endings.flatMap((ending) =>
    CONFIGS.map((name) => tableIn(smallText(join(root, `${name}${ending}.toml`)))),
  );
  const includes = configs.flatMap((config) => texts(Object(config.task_config).includes));
  return [
    ...configs.flatMap(({ tasks }) => Object.entries(Object(tasks))),
    ...(includes.length > 0 ? includes : TASK_FOLDERS).flatMap((name) =>
      name.endsWith('.toml')
        ? Object.entries(tableIn(smallText(resolve(root, name))))
        : tasksInFolder(resolve(root, name)),
    ),
  ].map(([name, task]) => taskOf(name, task, root, configs));
}

/** A task nearer to the folder hides one of the same name further up. */
export function miseTasksAt({ folder, stages }: MiseQuestion): MiseTask[] {
  const all = foldersAbove(folder).flatMap((root) => tasksAt(root, stages));
  return all.filter((task) => all.find(({ names }) => names[0] === task.names[0]) === task);
}
