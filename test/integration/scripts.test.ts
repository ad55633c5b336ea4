// The hook reads scripts for the gate. No command here is run.
import { expect } from 'vitest';
import { serve } from '../support/dashboard';
import { startHook, viaHook } from '../support/hooks';
import { repository } from '../support/repositories';
import { test } from '../support/test';

const FILES = {
  'data/a': 'a',
  'mise.toml': '[tasks]\ntidy = "npm run tidy"\n',
  'package.json': JSON.stringify({ scripts: { test: 'vitest', tidy: 'sh tidy.sh' } }),
  'tidy.sh': 'echo\nrm -rf data\n',
};

test('a task is followed, and its approval does not outlive a change to the script', async ({ scratch }) => {
  const [app, repo] = [await serve(scratch), repository(scratch).write(FILES)];
  expect(await viaHook(scratch, app, 'npm test')).toBe('no opinion');
  const hook = startHook(scratch, 'claude-code', 'mise run tidy');
  const [request] = await app.pending();
  expect(request.asks[0].reason).toContain('“mise run tidy” → “npm run tidy” → “tidy.sh:2”');
  repo.write({ 'tidy.sh': 'ls\nrm -rf data\n' });
  await app.approve(request);
  await app.reaches(request, 'stale');
  expect((await hook.answer).granted).toBe(false);
});

test('a grant for a command in a script does not outlive a change to that command', async ({ scratch }) => {
  const [app, repo] = [await serve(scratch), repository(scratch).write(FILES)];
  const request = await viaHook(scratch, app, 'npm run tidy');
  const { scopes } = await app.api('grants.options', { id: request.id });
  await app.approve(request);
  await app.reaches(request, 'released');
  await app.api('grants.create', { id: request.id, scope: scopes[0].id, span: 'project' });
  expect(await viaHook(scratch, app, 'npm run tidy')).toBe('granted');
  repo.write({ 'tidy.sh': 'rm -rf data dist' });
  expect(await viaHook(scratch, app, 'npm run tidy')).toMatchObject({ state: 'pending' });
});

test.for([
  { command: 'mise run tidy', change: { 'mise.toml': '[tasks]\ntidy = "npm publish' } },
  { command: 'dbmate up', change: { '.env': 'DATABASE_URL=postgres://live.example.com/a' } },
])(
  'an approval of $command does not outlive a change to its settings',
  async ({ command, change }, { scratch }) => {
    const app = await serve(scratch);
    const repo = repository(scratch).write({
      ...FILES,
      '.env': 'DATABASE_URL=postgres://test.example.com/a',
    });
    const hook = startHook(scratch, 'claude-code', command);
    const [request] = await app.pending();
    repo.write(change);
    await app.approve(request);
    await app.reaches(request, 'stale');
    expect((await hook.answer).granted).toBe(false);
  },
);
