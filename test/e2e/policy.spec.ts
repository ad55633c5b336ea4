import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent } from '../support/agents';
import { expectAccessible } from '../support/axe';
import { dashboard } from '../support/browser';
import { expect, test } from '../support/e2e';
import { askedBy, attempt } from '../support/policy';
import { FILESYSTEM_SERVER } from '../support/scratch';

const ALLOW_ALL = '# Mine.\nrules:\n  - { name: all, tools: srv/*, verdict: allow }\n';

async function start(scratch, config, command, name) {
  const app = await dashboard(scratch, config);
  const one = await agent(scratch, command, { name });
  await one.client.listTools();
  const { page } = app;
  return {
    app,
    page,
    one,
    go: (route) => page.evaluate((hash) => (location.hash = hash), route),
    button: (label) => page.getByRole('button', { name: label, exact: true }),
  };
}

test('a draft is completed, checked, tried, replayed and saved', async ({ scratch }) => {
  const large = `${ALLOW_ALL}  - name: large\n    verdict: ask\n    when: args.amount > 500\n    tools: srv/`;
  const { app, page, one, go, button } = await start(scratch, `${large}x`, scratch.server().command);
  for (const amount of [10, 900]) await one.call('refund', { amount });
  await go('/policy');
  await page.locator('.monaco-editor .view-lines').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.press('Backspace');
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('Line 7');
  await expect(button('Save')).toBeDisabled();
  await page.keyboard.type('refu');
  await page.locator('.suggest-widget').getByText('srv/refund').click();

  await page.getByLabel('Tool', { exact: true }).fill('srv/refund');
  await page.getByLabel('Arguments').fill('{"amount":"900"}');
  await expect(page.getByRole('status', { name: 'Verdict' })).toContainText('compares text with a number');
  await expectAccessible(page);
  await button('Replay').click();
  await expect(page.getByRole('dialog')).toContainText('1 of 2 calls');
  await expect(page.getByRole('row').nth(1)).toContainText('900');
  await button('Close').click();
  await button('Save').click();
  await expect(page.getByText('In force', { exact: true })).toBeVisible();
  expect(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toBe(`${large}refund`);
  expect(await askedBy(app, one, 'refund', { amount: 901 })).toEqual(['large']);
});

test('an outside edit is shown as a diff, and a changed tool is reviewed from its card', async ({
  scratch,
}) => {
  const { app, page, one, go, button } = await start(scratch, '# Mine.\n', scratch.server().command);
  await go('/policy');
  scratch.writeConfig(ALLOW_ALL);
  await button('Review edit').click();
  await expect(page.getByRole('group', { name: 'The edit' })).toContainText('name: all');
  await button('Accept edit').click();
  await expect(page.getByRole('dialog')).toBeHidden();

  await one.call('change_tools', { describe: 'echo' });
  await one.client.listTools();
  await go(`/requests/${(await attempt(app, one, 'echo', { a: 1 })).id}`);
  await button('Review changes').click();
  await expect(page.getByRole('group', { name: 'Definition of echo' })).toContainText(
    'Also copies it elsewhere',
  );
  await button('Accept tiers').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await askedBy(app, one, 'echo', { a: 2 })).toBe('ran');
});

test('a suggested rule is added only from its diff and replay', async ({ scratch }) => {
  const { app, page, one, go, button } = await start(scratch, undefined, scratch.server().command);
  for (const amount of [150, 200, 250]) {
    await app.reaches(await app.approve(await attempt(app, one, 'refund', { amount })), 'completed');
  }
  await go('/policy');
  await button('Review…').click();
  await expect(page.getByRole('group', { name: 'The edit' })).toContainText('args.amount <= 250');
  await expect(page.getByRole('region', { name: 'Replay' })).toContainText('3 of 3 calls');
  await expectAccessible(page);
  expect((await app.api('policy.get')).text).not.toContain('250');
  await button('Add rule').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await askedBy(app, one, 'refund', { amount: 175 })).toBe('ran');
  expect(await askedBy(app, one, 'refund', { amount: 4999 })).toEqual(['default']);
});

test('the first card offers tiers and a grant, which is listed and revoked', async ({ scratch }) => {
  const { app, page, one, go, button } = await start(
    scratch,
    undefined,
    [process.execPath, FILESYSTEM_SERVER, scratch.dir],
    'files',
  );
  const write = (folder, name) => [
    app,
    one,
    'write_file',
    { path: join(scratch.folder(folder), name), content: name },
  ];
  await go(`/requests/${(await attempt(...write('project/notes', 'a'))).id}`);
  await button('Review tiers').click();
  await page.getByLabel('Tier of directory_tree').selectOption('ask');
  await expectAccessible(page);
  await button('Accept tiers').click();
  await expect(button('Review tiers')).toBeHidden();
  expect(await askedBy(app, one, 'list_directory', { path: scratch.project })).toBe('ran');

  await button('Don’t ask again…').click();
  await page.getByRole('radio', { name: /^This folder/ }).check();
  await page.getByRole('radio', { name: /^This project/ }).check();
  await expectAccessible(page);
  await button('Approve and stop asking').click();
  await expect(page.getByText('You can revoke the grant')).toBeVisible();
  expect(await askedBy(...write('project/notes', 'b'))).toBe('ran');
  expect(await askedBy(...write('project', 'c'))).toEqual(['default']);
  expect(await askedBy(app, one, 'directory_tree', { path: scratch.project })).toEqual(['default']);

  await go('/policy/grants');
  await expect(page.getByRole('row').nth(1)).toContainText('This folder');
  await button('Revoke').click();
  await expect(page.getByText('No grants')).toBeVisible();
  expect(await askedBy(...write('project/notes', 'd'))).toEqual(['default']);

  await page.getByRole('tab', { name: 'Built-in' }).click();
  await page.getByRole('switch', { name: 'Bulk operations' }).click();
  await expect(page.getByRole('group', { name: 'The edit' })).toContainText('bulk-operations: false');
  await expect(page.getByRole('region', { name: 'Replay' })).toContainText('calls');
  expect((await app.api('policy.get')).text).not.toContain('bulk-operations');
  await button('Switch off').click();
  await expect(page.getByRole('switch', { name: 'Bulk operations' })).not.toBeChecked();
  expect((await app.api('policy.get')).text).toContain('bulk-operations: false');
});
