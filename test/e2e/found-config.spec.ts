import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { agent } from '../support/agents';
import { expectAccessible } from '../support/axe';
import { desktop } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { askedBy } from '../support/policy';

const ALLOW_ALL = 'rules: [{ name: all, tools: "*", verdict: allow }]\n';

test('a config found in a new home is shown first, and waits through a restart', async ({ scratch }) => {
  scratch.writeConfig(ALLOW_ALL);
  const first = await desktop(scratch);
  expect(await first.api('policy.get')).toMatchObject({ inForce: false });
  await first.kill();

  const app = await desktop(scratch, undefined, { session: first.session });
  const server = scratch.server();
  const one = await agent(scratch, server.command);
  await expect(app.page.getByRole('group', { name: 'The edit' })).toContainText('name: all');
  await expectAccessible(app.page);
  expect(await askedBy(app, one, 'echo', { a: 1 })).toEqual(['no-policy']);
  await app.page.getByRole('button', { name: 'Accept config' }).click();
  await expect(app.page.getByText('In force', { exact: true })).toBeVisible();
  expect(await askedBy(app, one, 'echo', { a: 2 })).toBe('ran');
  expect(server.calls()).toEqual([{ a: 2 }]);
});

test('the starter needs no review, and can replace a config left in an emptied home', async ({ scratch }) => {
  const first = await desktop(scratch);
  const { text: starter, inForce } = await first.api('policy.get');
  expect(inForce).toBe(true);
  await first.kill();
  rmSync(scratch.home, { recursive: true, maxRetries: 5 });
  mkdirSync(scratch.home);
  scratch.writeConfig(ALLOW_ALL);

  const app = await desktop(scratch, undefined, { session: first.session });
  expect(await app.api('policy.get')).toMatchObject({ inForce: false });
  await app.page.getByRole('button', { name: 'Replace with the starter' }).click();
  await expect(app.page.getByText('In force', { exact: true })).toBeVisible();
  expect(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toBe(starter);
});
