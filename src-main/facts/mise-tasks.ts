// Reads mise's tasks. The rest of its config, which may hold credentials, stays here.
import { existsSync, readdirSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { MiseQuestion, MiseTask } from '../contract/facts';
import { foldersAbove } from '../syntax/paths';
import { shellWord } from '../syntax/shell-quoting';
import { withoutSecrets } from './script-secrets';
import { smallText } from './small-text';

const CONFIGS = [
  'mise.local.toml',
  'mise.toml',
  '.mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise.toml',
  '.config/mise/config.toml',
];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
const MAX_FILE_TASKS = 200;

const texts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function tasksInConfig(path: string, root: string): MiseTask[] {
  const text = smallText(path);
  if (!text?.includes('tasks')) return [];
  // `require`, so that no other look pays for the parser.
  const { parse } = require('@decimalturn/toml-patch') as typeof import('@decimalturn/toml-patch');
  return Object.entries(Object(parse(text).tasks) as Record<string, unknown>).map(([name, value]) => {
    const task = (
      typeof value === 'string' || Array.isArray(value) ? { run: value } : Object(value)
    ) as Record<string, unknown>;
    const steps = [task.run].flat().flatMap((step) => [Object(step).task, Object(step).tasks].flatMap(texts));
    const [folder = ''] = texts(task.dir);
    return {
      names: [name, ...texts(task.alias)],
      run: [
        ...texts(task.run).map(withoutSecrets),
        ...texts(task.file).map((file) => shellWord(resolve(root, file))),
      ],
      depends: [...texts(task.depends), ...texts(task.depends_post), ...steps],
      root,
      folder:
        folder.includes('cwd') && folder.includes('{{')
          ? undefined
          : resolve(root, folder.replace(/^\{\{\s*config_root\s*\}\}/, '.')),
    };
  });
}

function tasksInFolder(folder: string, root: string): MiseTask[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries
    .filter((entry) => !entry.isDirectory())
    .slice(0, MAX_FILE_TASKS)
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const name = relative(folder, path)
        .split(sep)
        .join(':')
        .replace(/:_default$/, '');
      const depends = /^#\s*\[?MISE\]?\s+depends\s*=(.*)$/m.exec(smallText(path) ?? '')?.[1] ?? '';
      return {
        names: [name, name.replace(/\.\w+$/, '')],
        run: [shellWord(path)],
        depends: Array.from(depends.matchAll(/["']([^"']+)["']/g), (match) => match[1]!),
        root,
        folder: root,
      };
    });
}

/** A task nearer to the folder hides one of the same name further up. */
export function miseTasksAt({ folder }: MiseQuestion): MiseTask[] {
  const all = foldersAbove(folder).flatMap((root) => [
    ...CONFIGS.flatMap((name) => tasksInConfig(join(root, name), root)),
    ...TASK_FOLDERS.flatMap((name) => tasksInFolder(join(root, name), root)),
  ]);
  return all.filter((task) => all.find(({ names }) => names[0] === task.names[0]) === task);
}
