import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from '../support/axe';
import { desktop } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { folderAt, lines, repository } from '../support/repositories';
import { savesOf, treeOf } from '../support/saves';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

const open = (page, route) => page.evaluate((to) => (location.hash = to), route);
const button = (page, name) => page.getByRole('button', { name, exact: true });
const box = (page, name) => page.getByRole('checkbox', { name, exact: true });

test('a loss that nobody noticed is found, looked at, restored in part, and that is undone', async ({
  scratch,
}) => {
  const project = repository(scratch).commit({ 'src/late.js': 'late' });
  project.write({
    'src/tax.js': `${lines(10)}const token = '${TOKEN}';\nround(total);\n`,
    'notes/plan.md': 'The plan\n',
    'notes/<b>old.md': 'Old\n',
    '.env': 'PLAIN=unshown\n',
    'data/huge.bin': 'x'.repeat(5000),
  });
  const saves = savesOf(scratch);
  const { id } = await saves.make({
    before: 'python tidy.py',
    client: 'claude-code',
    limits: { maxFile: 4000 },
  });
  project.git('reset', '--hard', 'HEAD~');
  project.git('clean', '-fdx');
  await saves.make({
    before: 'npm test',
    client: 'claude-code',
    project: project.write({ 'later.md': 'Later' }).dir,
  });
  const { page } = await desktop(scratch, '');
  const text = (name) => readFileSync(join(scratch.project, name), 'utf8');

  await page.getByRole('link', { name: 'Saves' }).click();
  const rows = page.getByRole('list', { name: 'Saves' }).getByRole('link');
  await expect(rows).toContainText(['npm test', /python tidy.py.*3 gone/]);
  await page.getByRole('searchbox').fill('plan.md');
  await expect(rows).toHaveCount(1);
  await rows.filter({ hasText: 'tidy' }).click();
  const save = page.getByRole('article', { name: 'Save' });
  await expect(save).toContainText('round(total);');
  await expect(save).toContainText('data/huge.bin (5 KB): over the limit for one file');
  await save.getByRole('button', { name: /^\.env/ }).click();
  await expect(save).toContainText('It holds credentials');
  await expect(save).not.toContainText(new RegExp(`unshown|${TOKEN}`));
  await expect(box(page, 'Restore src/tax.js')).not.toBeChecked();
  await expectAccessible(page);

  await box(page, 'Restore notes/<b>old.md').uncheck();
  await box(page, 'Restore src/tax.js').check();
  await button(page, 'Restore 3 files and 1 branch').click();
  await expect(save.getByRole('status')).toContainText('Restored 3 files and 1 branch');
  expect(readdirSync(join(scratch.project, 'notes'))).toEqual(['plan.md']);
  expect(text('src/tax.js')).toContain(TOKEN);
  expect(project.git('show', `restored/${id}/main:src/late.js`)).toBe('late');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Undo…' }).click();
  await button(page, 'Restore 1 file').click();
  await expect(save.getByRole('status')).toContainText('Restored 1 file');
  expect(text('src/tax.js')).toBe(lines(10));
});

test('thousands of files are a few rows, and some go into another folder', async ({ scratch }) => {
  const names = Array.from({ length: 3000 }, (_, at) => `survey/raw/${at % 2 ? 'odd' : 'even'}/${at}.csv`);
  repository(scratch).write({
    ...Object.fromEntries(names.map((name) => [name, 'a,b\n'])),
    'kept.md': 'Kept',
  });
  const { id } = await savesOf(scratch).make({ before: 'make clean' });
  rmSync(join(scratch.project, 'survey'), { recursive: true });
  const { page, electron } = await desktop(scratch, '');
  await open(page, `/saves/${id}`);
  await expect(button(page, 'Restore 3,000 files')).toBeVisible();
  await page.getByRole('button', { name: /^survey\/raw/ }).click();
  await page.getByRole('button', { name: /^odd/ }).click();
  await expect(page.getByRole('button', { name: 'Show more (1,400 left)' })).toBeAttached();
  await box(page, 'Restore even').uncheck();
  await expect(box(page, 'Restore survey/raw')).toBeChecked({ indeterminate: true });
  await box(page, 'Restore all: Missing now').check();
  await box(page, 'Restore all: Missing now').uncheck();
  await page.getByRole('searchbox', { name: 'Filter the files' }).fill('/2999');
  await box(page, 'Restore all: Missing now').check();

  await button(page, 'Into another folder…').click();
  await page.getByRole('textbox', { name: 'Folder' }).fill('nearby');
  await button(page, 'Continue').click();
  await expect(page.getByRole('alert')).toHaveText('Give the full path of the folder.');
  await expectAccessible(page);
  const copy = join(scratch.dir, 'copy');
  await electron.evaluate(
    ({ dialog }, folder) => void (dialog.showOpenDialog = async () => ({ filePaths: [folder] })),
    copy,
  );
  await button(page, 'Browse…').click();
  await expect(page.getByRole('textbox', { name: 'Folder' })).toHaveValue(copy);
  await button(page, 'Continue').click();
  await expect(page.getByText(`Into ${copy}`)).toBeVisible();
  await button(page, 'Restore 1 file').click();
  await expect(page.getByText(`Restored 1 file into ${copy}`)).toBeVisible();
  expect(Object.keys(treeOf(copy))).toEqual(['survey/raw/odd/2999.csv']);
  expect(existsSync(join(scratch.project, 'survey'))).toBe(false);
});

test('an overwritten remote comes back as a command that works', async ({ scratch }) => {
  const remote = folderAt(scratch, scratch.folder('remote.git'));
  remote.git('init', '--bare');
  const project = repository(scratch).commit({ 'theirs.js': 'theirs' });
  project.git('remote', 'add', 'origin', remote.dir);
  project.git('push', 'origin', 'main');
  const tip = project.git('rev-parse', 'HEAD');
  project.git('reset', '--hard', 'HEAD~');
  const remotes = [{ folder: project.dir, remote: 'origin', branch: 'main', tip }];
  const { id } = await savesOf(scratch).make({ before: 'git push --force', remotes });
  project.git('push', '--force', 'origin', 'main');
  const { page, electron } = await desktop(scratch, '');
  await open(page, `/saves/${id}`);
  await button(page, 'Restore 1 branch').click();
  await page.getByRole('status').getByRole('button', { name: 'Copy' }).click();
  await expect(button(page, 'Copied')).toBeVisible();
  expect(remote.git('rev-parse', 'main')).not.toBe(tip);
  project.git(...(await electron.evaluate(({ clipboard }) => clipboard.readText())).split(' ').slice(1));
  expect(remote.git('rev-parse', 'main')).toBe(tip);
});

test('Settings shows the space, leaves a project out and deletes saves, and damage is explained', async ({
  scratch,
}) => {
  repository(scratch).write({ 'a.md': 'a' });
  const saves = savesOf(scratch);
  const { id } = await saves.make();
  const { page } = await desktop(scratch, '');
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByText(/KB of 2 GB used by 1 save/)).toBeVisible();
  const saving = page.getByRole('switch', { name: 'Save project' });
  await saving.click();
  await expect(saving).not.toBeChecked();
  expect((await saves.make()).id).toBeUndefined();
  await expectAccessible(page);
  await saving.click();
  await expect(saving).toBeChecked();
  expect((await saves.make()).id).toBeDefined();

  writeFileSync(join(scratch.home, 'saves/records', id), 'x'.repeat(64));
  await open(page, `/saves/${id}`);
  await expect(page.getByText(`The save ${id} is damaged, so nothing is restored from it.`)).toBeVisible();
  await expect(page.getByText('1 save cannot be read')).toBeVisible();

  await page.getByRole('link', { name: 'Settings' }).click();
  await button(page, 'Delete all…').click();
  await button(page, 'Delete saves').click();
  await expect(page.getByText('0 bytes of 2 GB used by 0 saves')).toBeVisible();
  await page.getByRole('link', { name: 'Browse' }).click();
  await expect(page.getByText('Nothing has been saved yet')).toBeVisible();
  await expectAccessible(page);
});
