// Usage: npx tsx scripts/measure-commands.ts [--list held|passed] FILE…
// Each FILE has one JSON object a line: { command, cwd?, state? }, where {project} and {home} stand for folders.
// `state` has files by path under `committed`, `modified`, `untracked`, `ignored` and `home`.
// The commands are only judged, as a hook's, under the default rules and in a new repository. None is run.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { judging } from '../test/support/policy';
import { folderAt } from '../test/support/repositories';
import { Scratch } from '../test/support/scratch';

type Files = Record<string, string>;

const { values, positionals: files } = parseArgs({
  options: { list: { type: 'string' } },
  allowPositionals: true,
});
if (files.length === 0) throw new Error('Name at least one file of commands.');

// The build loads its SQL parsers with this.
globalThis.require = createRequire(import.meta.url);

const scratch = new Scratch();
const home = (process.env.HOME = scratch.env.HOME);
const judge = judging({}, {}, scratch.folder('user/.config/holdpoint'));
let projects = 0;

function projectWith({
  committed,
  modified,
  untracked,
  ignored,
  home: inHome = {},
}: Record<string, Files>): string {
  folderAt(scratch, home).write(inHome);
  const repository = folderAt(scratch, scratch.folder(`user/code/app-${++projects}`)).init();
  return repository.commit({ 'README.md': '', ...committed }).write({ ...modified, ...untracked, ...ignored })
    .dir;
}

const clean = projectWith({});
const figures = files.map((file) => {
  const rows = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const held = rows.filter(({ command, cwd = '{project}', state }) => {
    const project = state ? projectWith(state) : clean;
    const filled = (text: string) => text.replaceAll('{project}', project).replaceAll('{home}', home);
    const caller = { kind: 'hook', server: 'claude-code', project, cwd: filled(cwd) };
    const { asks = [] } = judge('Bash', { command: filled(command) }, caller);
    if (values.list === (asks.length > 0 ? 'held' : 'passed')) {
      console.log(JSON.stringify(command.slice(0, 300)), ...asks.map(({ reason }) => `\n    ${reason}`));
    }
    return asks.length > 0;
  }).length;
  return {
    file: basename(file),
    commands: rows.length,
    held,
    'in 100': +((100 * held) / rows.length).toFixed(2),
  };
});
console.table(figures);
await scratch.dispose();
