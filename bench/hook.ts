// One whole `holdpoint hook` process, beside an empty Node start.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { CLI, Scratch } from '../test/support/scratch';
import { startTrayApp } from './support/app';
import { medianMs, report, sideBySide } from './support/measure';

const scratch = new Scratch();
const empty = join(scratch.dir, 'empty.cjs');
writeFileSync(empty, '');

const CALLS = {
  'a command that only reads': ['Bash', { command: 'git status --short && grep -rn total src | tail -20' }],
  'a command that may write, saved': [
    'Bash',
    { command: 'git status --short && npm test -- --run 2>&1 | tail -20' },
  ],
  'a 1 MB write': [
    'Write',
    { file_path: join(scratch.project, 'big.ts'), content: 'const line = "of code";\n'.repeat(42_000) },
  ],
};

try {
  await startTrayApp(scratch);
  for (const [name, [tool_name, tool_input]] of Object.entries(CALLS)) {
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 'bench',
      cwd: scratch.project,
      tool_name,
      tool_input,
    });
    const times = await sideBySide({ node: [empty], holdpoint: [CLI, 'hook', 'claude-code'] }, 9, (args) =>
      medianMs(7, () => {
        const { status, stdout } = spawnSync(process.execPath, args, {
          input,
          env: scratch.env,
          encoding: 'utf8',
        });
        if (status !== 0 || stdout.includes('deny')) throw new Error(`The hook blocked the call: ${stdout}`);
      }),
    );
    report(`Hook, ${name}`, 'ms', times, { against: 'node', atMost: 1.6 });
  }
} finally {
  await scratch.dispose();
}
