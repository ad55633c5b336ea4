import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agent } from '../support/agents';
import { serve } from '../support/dashboard';
import { desktop } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { eventually } from '../support/scratch';
import { sql } from '../support/sql';

test('"Try it" passes a read, holds four calls, and leaves nothing behind', async ({ scratch }) => {
  const config = '# Mine.\nexpiry: 10m\n';
  const app = await desktop(scratch, config);
  await app.page.evaluate(() => (location.hash = '/requests'));
  await app.page.getByRole('button', { name: 'Try it' }).click();
  const [reset, write, refund, update] = await app.pending(4);
  expect(reset.lead).toBe('Discards 120 uncommitted lines in 2 files');
  expect([reset, write, refund, update].map(({ rule }) => rule)).toEqual([
    'built-in:history-loss',
    'overwrites',
    'large-refunds',
    'bulk-updates',
  ]);
  expect(await sql(scratch, "SELECT kind FROM events WHERE tool = 'read_text_file'")).toEqual([
    { kind: 'auto_approved' },
  ]);
  await expect(app.api('demo.start')).rejects.toThrow(/already running/);

  // Its rules do nothing for anyone else, even under its own server's name.
  const lookalike = scratch.server();
  (await agent(scratch, lookalike.command, { name: 'demo-files' })).call('read_text_file', { path: 'x' });
  await app.reject((await app.pending(5))[4]);
  expect(lookalike.calls()).toEqual([]);

  await app.page.evaluate((id) => (location.hash = `/requests/${id}`), update.id);
  await expect(app.page.locator('article.card')).toContainText(/Negotiation.*Closed Won/);
  await app.approve(write);
  await app.reaches(write, 'completed');
  expect(readFileSync(join(write.project, 'checkout.yaml'), 'utf8')).toContain('retries: 4');
  await app.approve(reset);
  await app.reaches(reset, 'completed');
  expect(readFileSync(join(reset.project, 'src/tax.js'), 'utf8')).not.toContain('RATES');
  await app.reject(refund);
  await app.approve(update);
  await app.reaches(update, 'completed');

  await eventually(() => !existsSync(dirname(write.project)), 'the scratch folder to go');
  expect(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toBe(config);
});

test('a demo that is killed still cleans up, and the next one withdraws its cards', async ({ scratch }) => {
  const first = await serve(scratch, '');
  await first.api('demo.start');
  const left = await first.list('pending');
  expect(left).toHaveLength(4);
  await first.kill();
  await eventually(() => !existsSync(dirname(left[0].project)), 'the scratch folder to go');

  const second = await serve(scratch);
  await second.api('demo.start');
  expect((await second.list('cancelled')).map(({ id }) => id)).toEqual(left.map(({ id }) => id));
  expect(await second.list('pending')).toHaveLength(4);
});
