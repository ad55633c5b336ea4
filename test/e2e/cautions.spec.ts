import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent } from '../support/agents';
import { expectAccessible } from '../support/axe';
import { dashboard } from '../support/browser';
import { expect, test } from '../support/e2e';

test('the table ticks only plain requests, and unticks one that gains a caution', async ({ scratch }) => {
  const server = scratch.server();
  const { page, ...app } = await dashboard(scratch, 'wait: 5m');
  const [one, other] = [await agent(scratch, server.command), await agent(scratch, server.command)];
  async function hold(command, { call } = one) {
    const before = (await app.list('pending')).length;
    call('run_command', { command }, { timeout: 300_000 });
    return (await app.pending(before + 1)).at(-1);
  }
  writeFileSync(join(scratch.project, 'plan.md'), 'The plan');
  await app.reject(await hold('rm plan.md'));
  const cautioned = [];
  for (const command of ['npm publish', 'echo A=1 >> .env', 'mv plan.md old.md', 'rm -rf *']) {
    cautioned.push(await hold(command));
  }
  const [plain, repeated] = [await hold('npm test'), await hold('npm run build')];
  await page.getByRole('link', { name: /command: "npm publish"/ }).click();
  await expect(page.getByRole('group', { name: 'Cautions' })).toHaveText('Publishes');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Review 6 similar' }).click();
  const box = ({ id }) => page.getByRole('dialog').getByLabel(`Include ${id}`);
  for (const request of [plain, repeated]) await expect(box(request)).toBeChecked();
  for (const request of cautioned) await expect(box(request)).not.toBeChecked();

  await app.approve(await hold('npm run build', other));
  await expect(box(repeated)).not.toBeChecked();
  await page.getByRole('button', { name: 'Approve 1' }).click();
  await expect.poll(server.calls).toEqual([{ command: 'npm run build' }, { command: 'npm test' }]);
});
