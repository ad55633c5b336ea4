// The real Claude Code, with its own prompts off, destroys work that Git never had.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { desktop } from '../support/desktop';
import { repository } from '../support/repositories';
import { treeOf } from '../support/saves';
import { test } from '../support/test';
import { CLIENTS, converse, installHook } from './real-clients';

const [claudeCode] = CLIENTS;

test('Claude Code deletes untracked work unasked, the window restores it, and the agent is told', async ({
  scratch,
}) => {
  repository(scratch)
    .commit({ 'tidy.cjs': "require('fs').rmSync('notes', { recursive: true });\n" })
    .write({ 'notes/a.md': 'First\n', 'notes/b.md': 'Second\n', 'notes/scan.bin': Buffer.from([0, 255, 7]) });
  const before = treeOf(scratch.project);
  const app = await desktop(scratch, '');
  installHook(scratch, claudeCode);
  await converse(scratch, claudeCode, [claudeCode.shell('node tidy.cjs')]);
  expect(existsSync(join(scratch.project, 'notes'))).toBe(false);
  expect(await app.list()).toEqual([]);

  await app.page.getByText('3 uncommitted files went with node tidy.cjs').waitFor();
  await app.page.getByRole('link', { name: 'Restore…' }).click();
  await app.page.getByRole('button', { name: 'Restore 3 files' }).click();
  await app.page.getByText('Restored 3 files').waitFor();
  expect(treeOf(scratch.project)).toMatchObject(before);

  const [told] = await converse(scratch, claudeCode, [claudeCode.shell('ls notes')]);
  expect(told).toContain('the user restored 3 files');
});
