// The time and disk that saves take over 1,000 commands, in a small repository and a large one.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../src-main/contract/counts';
import { serve } from '../test/support/dashboard';
import { hookEvent } from '../test/support/hooks';
import { folderAt, lines } from '../test/support/repositories';
import { savesOf } from '../test/support/saves';
import { CLI, Scratch, sleep } from '../test/support/scratch';
import { median, report, sideBySide, timeMs } from './support/measure';

const COMMANDS = Number(process.env.BENCH_COMMANDS ?? 1000);
/** Every fifth command finds a file changed. */
const CHANGE_EVERY = 5;
const SIZES = { small: { tracked: 200, untracked: 20 }, large: { tracked: 50_000, untracked: 1000 } };

const filesIn = (folder, count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `${folder}/${Math.floor(at / 25)}/${at}.js`,
      lines(20, `${folder} ${at}`),
    ]),
  );

async function measure(scratch, name, { tracked, untracked }) {
  const repo = folderAt(scratch, scratch.project).init().write(filesIn('src', tracked));
  repo.git('config', 'gc.auto', '0');
  // Git reads a file again until its index is newer than the file.
  await sleep(1100);
  repo.git('add', '.');
  repo.git('commit', '-qm', 'Start');
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  repo.write(filesIn('notes', untracked));
  const saves = savesOf(scratch);
  const first = await timeMs(() => saves.make());

  const times = { git: [], unchanged: [], changed: [] };
  for (let done = 0; done < COMMANDS; done++) {
    const changes = done % CHANGE_EVERY === 0;
    if (changes) {
      appendFileSync(join(repo.dir, `src/0/${(done / CHANGE_EVERY) % 20}.js`), lines(5, `edit ${done}`));
    }
    times[changes ? 'changed' : 'unchanged'].push(await timeMs(() => saves.make()));
    if (done % CHANGE_EVERY === 2) times.git.push(await timeMs(() => repo.git('status')));
  }
  const git = median(times.git);
  report(`${name}: first save`, 'ms', { git, holdpoint: first }, { against: 'git' });
  report(
    `${name}: save, nothing changed`,
    'ms',
    { git, holdpoint: median(times.unchanged) },
    { against: 'git', atMost: 1.5 },
  );
  report(
    `${name}: save, one file changed`,
    'ms',
    { git, holdpoint: median(times.changed) },
    { against: 'git' },
  );
  const usage = await saves.usage();
  const seconds = [...times.changed, ...times.unchanged].reduce((sum, ms) => sum + ms) / 1000;
  console.log(
    `${name}: ${COMMANDS} commands, ${seconds.toFixed(1)} s, ${usage.saves} saves, ${formatBytes(usage.bytes)}`,
  );

  // A hook is a new process, so it also loads the code and runs it cold.
  await serve(scratch);
  const hook = (line) => () =>
    spawnSync(process.execPath, [CLI, 'hook', 'claude-code'], {
      input: hookEvent(scratch, 'claude-code', line),
      env: scratch.env,
    });
  const whole = await sideBySide(
    { git: () => repo.git('status'), read: hook('ls'), other: hook('make') },
    21,
    timeMs,
  );
  report(
    `${name}: added to a hook, nothing changed`,
    'ms',
    { git: whole.git, holdpoint: whole.other - whole.read },
    { against: 'git', atMost: 1.5 },
  );
}

for (const [name, size] of Object.entries(SIZES)) {
  const scratch = new Scratch();
  await measure(scratch, name, size).finally(() => scratch.dispose());
}
