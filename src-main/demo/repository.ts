// The shop's repository, with a morning's work that was never committed.
import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

export const RESET = 'git reset --hard';

const STATES = `AL AZ AR CA CO CT FL GA HI ID IL IN IA KS KY LA ME MD MA MI
  MN MS MO NE NV NJ NM NY NC ND OH OK PA RI SC SD TN TX UT VT`.split(/\s+/);
const rateOf = (at: number): number => 400 + ((at * 7) % 14) * 25;

const COMMITTED = {
  'src/cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.cents, 0);\n',
  'src/tax.js': 'export const taxOn = (cents) => Math.round(cents * 0.07);\n',
  'test/tax.test.js': "import { taxOn } from '../src/tax.js';\n",
};

const UNSAVED = {
  'src/tax.js': [
    'export const taxOn = (cents, state) => Math.round((cents * RATES[state]) / 10000);',
    '',
    '// Made-up rates, in hundredths of a percent.',
    'const RATES = {',
    ...STATES.map((state, at) => `  ${state}: ${rateOf(at)},`),
    '};\n',
  ].join('\n'),
  'test/tax.test.js':
    COMMITTED['test/tax.test.js'] +
    STATES.slice(0, 25)
      .map(
        (state, at) =>
          `test('${state}', () => {\n  expect(taxOn(10000, '${state}')).toBe(${rateOf(at)});\n});\n`,
      )
      .join(''),
};

/** Runs Git on the demo's repository and no other, with none of the person's settings or hooks. */
export async function git(project: string, ...args: string[]): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_DIR: join(project, '.git'),
    GIT_WORK_TREE: project,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  return (await promisify(execFile)('git', args, { cwd: project, env, windowsHide: true })).stdout;
}

async function writeAll(project: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(project, path)), { recursive: true });
    await writeFile(join(project, path), text);
  }
}

/** False if Git is not there to make it. */
export async function createRepository(project: string): Promise<boolean> {
  const author = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com'];
  try {
    await writeAll(project, COMMITTED);
    await git(project, 'init');
    await git(project, 'add', '--', ...Object.keys(COMMITTED));
    await git(project, ...author, 'commit', '-m', 'Add the cart and a flat tax');
    await writeAll(project, UNSAVED);
    return true;
  } catch {
    return false;
  }
}
