// Usage: npx tsx scripts/measure-commands.ts [--list held|passed] FILE…
// Each FILE has one JSON object a line: { command, cwd? }, where {project} and {home} stand for folders.
// The commands are only judged, as a hook's, under the default rules and in an empty project. None is run.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { judging } from '../test/support/policy';

const { values, positionals: files } = parseArgs({
  options: { list: { type: 'string' } },
  allowPositionals: true,
});
if (files.length === 0) throw new Error('Name at least one file of commands.');

// The build loads its SQL parsers with this.
globalThis.require = createRequire(import.meta.url);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'holdpoint-')));
const home = (process.env.HOME = join(scratch, 'user'));
const project = join(home, 'code/app');
mkdirSync(project, { recursive: true });
const judge = judging({}, {}, join(home, '.config/holdpoint'));
const filled = (text: string) => text.replaceAll('{project}', project).replaceAll('{home}', home);

const figures = files.map((file) => {
  const rows = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const held = rows.filter(({ command, cwd = '{project}' }) => {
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
rmSync(scratch, { recursive: true });
