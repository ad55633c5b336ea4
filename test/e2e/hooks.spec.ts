import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dashboard } from '../support/browser';
import { configFile } from '../support/client-configs';
import { serve } from '../support/dashboard';
import { expect, test } from '../support/e2e';
import { startHook } from '../support/hooks';

async function openCard(app) {
  const [request] = await app.pending();
  await app.page.evaluate((id) => (location.hash = `#/requests/${id}`), request.id);
  return request;
}

test('the card and History say that a call ran, or did not, only once the client has', async ({
  scratch,
}) => {
  const app = await dashboard(scratch, '');
  const { page } = app;
  const event = (hook_event_name, command) =>
    startHook(scratch, 'claude-code', command, { fields: { hook_event_name } }).answer;
  await event('PreToolUse', 'make unheard');
  await event('PreToolUse', 'make asked');
  void event('PermissionRequest', 'make asked');
  const request = await openCard(app);
  await expect(page.getByText('The client is asking at its own prompt too')).toBeVisible();
  await expect(page.getByText('let through without asking')).toBeVisible();
  await expect(page.getByText('The same arguments as the previous call')).toBeHidden();

  const bar = page.getByRole('group', { name: 'Decision' });
  await app.reject(request);
  await expect(bar).toContainText('may still have been allowed');
  await expect(bar).not.toContainText('nothing ran');
  await event('PostToolUse', 'make asked');
  await expect(bar).toContainText(/Ran once.*came too late/);
  await expect(page.locator('.card-acts')).toContainText('owner rejected');

  await page.getByRole('link', { name: 'History' }).first().click();
  const rows = page.getByRole('row');
  await expect(rows.filter({ hasText: 'make unheard' })).toContainText('Let through');
  await expect(rows.filter({ hasText: 'make asked' })).toContainText(['Completed', 'Ran']);
});

test('a request in a copy of the home is never shown as not run', async ({ scratch }) => {
  const first = await serve(scratch, 'wait: 50ms\nrules: [{ name: all, tools: "*/*", verdict: ask }]');
  await startHook(scratch, 'claude-code', 'make release').answer;
  await first.kill('SIGTERM');
  // No copy keeps these as they were.
  rmSync(join(scratch.home, 'holds'), { recursive: true });
  const app = await dashboard(scratch);
  await app.reject(await openCard(app));
  const bar = app.page.getByRole('group', { name: 'Decision' });
  await expect(bar).toContainText(/Rejected.*may have run/);
  await expect(bar).not.toContainText('nothing ran');
});

test("the editor offers a file's path, and not its content, for Cursor", async ({ scratch }) => {
  const app = await dashboard(scratch, 'rules: [{ name: all, tools: "*/*", verdict: ask }]');
  startHook(
    scratch,
    'cursor',
    { file_path: 'a.txt', content: 'proposed' },
    { fields: { tool_name: 'Write' } },
  );
  await openCard(app);
  await app.page.getByRole('button', { name: 'Edit', exact: true }).click();
  const dialog = app.page.getByRole('dialog');
  await expect(dialog.getByRole('textbox')).toHaveValue('a.txt');
  await expect(dialog).toContainText('The client would ignore a change to this.');
});

test("Setup names a hook's gap, and repairs it", async ({ scratch }) => {
  const file = configFile(scratch, '.cursor/hooks.json', {});
  configFile(scratch, '.claude/settings.json', { disableAllHooks: true });
  await scratch.run(['setup', '--yes', '--hooks']);
  file.write({ ...file.json(), hooks: { ...file.json().hooks, beforeMCPExecution: undefined } });
  const { page, api } = await dashboard(scratch, '');
  await api('setup.finish', {});
  await page.getByRole('link', { name: 'Setup' }).first().click();
  await expect(page.getByText(/has all its hooks turned off\. Remove "disableAllHooks"/)).toBeVisible();
  await expect(page.getByText('Has gaps')).toBeVisible();
  await page.getByRole('button', { name: 'Repair' }).click();
  await page.getByRole('button', { name: /^Change \d/ }).click();
  await expect(page.getByText('Has gaps')).toBeHidden();
});
