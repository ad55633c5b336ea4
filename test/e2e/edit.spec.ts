import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent } from '../support/agents';
import { desktop } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { FILESYSTEM_SERVER } from '../support/scratch';

test('a corrected path shows the file that it overwrites, before it can be approved', async ({ scratch }) => {
  const { page, ...app } = await desktop(scratch, '');
  const notes = join(scratch.project, 'notes.md');
  writeFileSync(notes, '# Notes\n\nA year of them.\n');
  const client = await agent(scratch, [process.execPath, FILESYSTEM_SERVER, scratch.project]);
  const result = client.call('write_file', { path: join(scratch.project, 'note.md'), content: '# Notes\n' });
  const [request] = await app.pending();
  await page.evaluate((id) => (location.hash = `#/requests/${id}`), request.id);
  await expect(page.getByRole('article')).toContainText('New file');

  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await dialog.getByLabel('path', { exact: true }).fill(notes);
  await dialog.getByRole('button', { name: 'Review changes' }).click();
  await expect(dialog).toContainText('Overwrites');
  await expect(dialog.locator('.card-file-diff')).toContainText(/A\syear\sof\sthem/);
  await dialog.getByRole('button', { name: 'Approve with changes' }).click();
  await result;
  expect(readFileSync(notes, 'utf8')).toBe('# Notes\n');
  await expect(page.getByRole('article')).toContainText('Overwrites');
});
