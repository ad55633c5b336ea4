// Usage: npx tsx scripts/measure-tasks.ts FOLDER…
// Finds the packages, Makefiles and shell scripts under each folder, and judges their everyday tasks as a hook's
// commands, under the default rules. Each is copied to an empty project first. None is run.
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageIn } from '../src-main/syntax/package-json';
import { judging } from '../test/support/policy';

const EVERYDAY = /^(build|test|lint|check|typecheck|format|compile|all)$/;

// The build loads its parsers with this.
globalThis.require = createRequire(import.meta.url);

function* filesUnder(folder: string): Generator<[string, string]> {
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name));
      else if (entry.isFile()) yield [folder, entry.name];
    }
  } catch {
    // A folder that cannot be read has nothing to judge.
  }
}

function commandsFor(name: string, text: string): string[] {
  if (name.endsWith('.sh')) return [`bash ./${name}`];
  if (name === 'Makefile') {
    const targets = Array.from(text.matchAll(/^([\w-]+):/gm), (match) => match[1]!);
    return ['make', ...new Set(targets.filter((one) => EVERYDAY.test(one)).map((one) => `make ${one}`))];
  }
  const scripts = Object.keys(packageIn('', text)?.scripts ?? {});
  return scripts.filter((one) => EVERYDAY.test(one)).map((one) => `npm run ${one}`);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'holdpoint-')));
const home = (process.env.HOME = join(scratch, 'user'));
const project = join(home, 'code/app');
const judge = judging({}, {}, join(home, '.config/holdpoint'));
const figures: Record<string, { commands: number; held: number; 'slowest ms': number }> = {};
const seen = new Set<string>();

for (const [folder, name] of process.argv.slice(2).flatMap((root) => [...filesUnder(root)])) {
  if (!/^(package\.json|Makefile|[\w.-]+\.sh)$/.test(name)) continue;
  const text = readFileSync(join(folder, name), 'utf8');
  const commands = seen.has(text) ? [] : commandsFor(name, text);
  if (commands.length === 0) continue;
  seen.add(text);
  mkdirSync(project, { recursive: true });
  copyFileSync(join(folder, name), join(project, name));
  const row = (figures[name.endsWith('.sh') ? '*.sh' : name] ??= { commands: 0, held: 0, 'slowest ms': 0 });
  for (const command of commands) {
    const start = performance.now();
    const { asks = [] } = judge('Bash', { command }, { kind: 'hook', server: 'claude-code', project });
    row['slowest ms'] = Math.max(row['slowest ms'], Math.round(performance.now() - start));
    row.commands++;
    if (asks.length === 0) continue;
    row.held++;
    console.log(`${folder}: ${command}`, ...asks.map(({ reason }) => `\n    ${reason.slice(0, 260)}`));
  }
  rmSync(project, { recursive: true });
}
console.table(figures);
rmSync(scratch, { recursive: true });
