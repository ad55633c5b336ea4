// No command here is run: each is only put to the hook.
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { agent } from '../support/agents';
import { desktop } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { viaHook } from '../support/hooks';
import { CLOSE_OPEN, heldCard, ordersOnSqlite } from '../support/orders';
import { lines, repository } from '../support/repositories';

const UNSAVED = { 'src/app.js': lines(10) + lines(100, 'new'), 'src/tax.js': lines(10) + lines(20, 'rate') };

async function start(scratch) {
  const app = await desktop(scratch, '');
  const card = app.page.getByRole('article');
  async function open(args) {
    const request = await viaHook(scratch, app, args);
    await app.page.evaluate((id) => (location.hash = `#/requests/${id}`), request.id);
    await expect(card).toContainText(request.id);
    return request;
  }
  return { ...app, card, open, lost: card.getByRole('region', { name: 'What would be lost' }) };
}

test('a reset leads with its loss, an edit shows its own, and History keeps it', async ({ scratch }) => {
  repository(scratch).write(UNSAVED);
  const { page, card, open, lost, ...app } = await start(scratch);
  const request = await open('git reset --hard');
  const line = 'Discards 120 uncommitted lines in 2 files';
  await expect(card).toContainText(new RegExp(`${line}.*Command.*git reset --hard.*src/app.js.*\\+100`));
  await expect(card.getByRole('region', { name: 'Command' })).toContainText(scratch.project);
  await expect(card).not.toContainText(/assumed|string|Unknown/);
  await expect(page.locator('.inbox-row-lead')).toHaveText(line);
  await lost.getByText('src/tax.js').click();
  await expect(lost).toContainText('rate 19');
  expect((await new AxeBuilder({ page }).setLegacyMode().include('.card').analyze()).violations).toEqual([]);

  await card.getByRole('button', { name: 'Edit' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('textbox').first().fill('git checkout -- src/tax.js');
  await dialog.getByText('Review changes').click();
  await expect(dialog).toContainText('Discards 20 uncommitted lines in 1 file');
  await expect(dialog).not.toContainText('src/app.js');

  await app.reject(request);
  await page.evaluate(() => (location.hash = '#/history'));
  await page.getByRole('table').getByRole('link', { name: 'Bash' }).first().click();
  await expect(page.locator('.card-stored')).toContainText(new RegExp(`${line}.*src/app.js`));
});

test('a delete lists its only copies, and a force push whose commits it overwrites', async ({ scratch }) => {
  const rows = Array.from({ length: 12 }, (_, at) => [`data/${at}.csv`, lines(at + 1)]);
  const repo = repository(scratch).write(Object.fromEntries(rows));
  repo.git('init', '--bare', join(scratch.project, '../origin.git'));
  repo.git('remote', 'add', 'origin', '../origin.git');
  repo.commit({ 'theirs.js': 'x' }, 'Colleague').git('push', '-u', 'origin', 'main');
  repo.git('fetch');
  repo.git('update-ref', 'refs/heads/main', 'HEAD~');
  const { card, open, lost } = await start(scratch);

  await open('rm -rf data');
  await expect(lost).toContainText(/12 only copies.*data\/11.csv.*ignored.*86 bytes/);
  await expect(card).not.toContainText('Unknown number');
  await lost.getByRole('button', { name: 'Show 6 more' }).click();
  await expect(lost.getByRole('listitem')).toHaveCount(12);

  await open('git push --force');
  await expect(lost).toContainText(
    /1 commit on origin\/main.*as of the last fetch, .*(now|ago).*Change theirs.js.*Colleague/,
  );
});

test('one click counts the rows of an UPDATE, and shows some', async ({ scratch }) => {
  const { server } = await ordersOnSqlite(scratch, ['execute_sql']);
  const { page, card, ...app } = await start(scratch);
  const client = await agent(scratch, server.command, { name: 'db' });
  const { request } = await heldCard(app, client, 'execute_sql', { sql: CLOSE_OPEN });
  await page.evaluate((id) => (location.hash = `#/requests/${id}`), request.id);
  const rows = card.getByRole('region', { name: 'Rows' });
  await expect(rows).toContainText(/Not counted yet.*SELECT count/);
  await rows.getByRole('button', { name: 'Count the rows' }).click();
  await expect(rows.getByRole('row')).toHaveCount(6);
  await expect(card).toContainText('Updates 44,542 of 48,000 rows in orders');
  await expect(page.locator('.inbox-row-lead')).toContainText('Updates 44,542 of 48,000 rows');
  await expect(card).not.toContainText('Unknown number');
});

test('a package script shows its chain, and the line that loses work', async ({ scratch }) => {
  repository(scratch)
    .commit({
      'package.json': JSON.stringify({ scripts: { deploy: 'bash scripts/deploy.sh' } }),
      'scripts/deploy.sh': 'set -e\necho deploying\nrm -rf uploads\n',
    })
    .write(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`uploads/${at}.png`, lines(at + 1)])));
  const { card, open, lost } = await start(scratch);
  await open('npm run deploy');
  const reached = card.getByRole('list', { name: 'In the scripts that it runs' }).getByRole('listitem');
  await expect(reached.first()).toContainText(/npm run deploy.*scripts\/deploy\.sh:3.*rm -rf uploads/);
  await expect(lost).toContainText('30 only copies');
});
