import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { savesOperations } from '../../src-main/contract/operations/saves';
import { branchKey } from '../../src-main/contract/saves';
import { coreOn } from '../support/approvers';
import { serve } from '../support/dashboard';
import { folderAt, repository } from '../support/repositories';
import { savesOf, treeOf } from '../support/saves';
import { test } from '../support/test';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

async function saved(scratch, files, order) {
  const project = repository(scratch).write(files);
  const { id } = await savesOf(scratch).make(order);
  const at = (path) => join(scratch.project, path);
  const remove = (path) => rmSync(at(path), { recursive: true });
  return { project, id, at, remove };
}

test('restores exactly what was chosen, and the restore can be undone', async ({ scratch }) => {
  const app = await serve(scratch, '');
  const { project, id, at, remove } = await saved(scratch, {
    'a.md': 'a',
    'b.md': 'b',
    'c.md': 'c',
    'd.md': 'd',
  });
  ['a.md', 'b.md'].forEach(remove);
  project.write({ 'c.md': 'newer' });
  const plan = await app.api('saves.plan', { id });
  expect(plan).toMatchObject({
    unchanged: 1,
    files: ['create', 'create', 'replace'].map((action) => ({ action })),
  });

  // It changes after the person saw the list.
  project.write({ 'd.md': 'newest' });
  const result = await app.api('saves.restore', {
    id,
    only: { files: [at('a.md'), at('c.md')], branches: [] },
  });
  const texts = () =>
    ['a.md', 'b.md', 'c.md', 'd.md'].map((name) => existsSync(at(name)) && readFileSync(at(name), 'utf8'));
  expect(texts()).toEqual(['a', false, 'c', 'newest']);
  await app.api('saves.restore', { id: result.replaced });
  expect(texts()).toEqual(['a', false, 'newer', 'newest']);
});

test('a staged version, a branch and an empty folder come back only if they are wanted', async ({
  scratch,
}) => {
  const app = await serve(scratch, '');
  const project = repository(scratch).commit({ 'late.js': 'late' }).write({ 'src/app.js': 'staged' });
  project.git('add', 'src/app.js');
  project.write({ 'src/app.js': 'edited', 'notes/a.md': 'a' });
  mkdirSync(join(scratch.project, 'notes/empty'));
  const { id } = await savesOf(scratch).make();
  project.git('reset', '--hard', 'HEAD~');
  project.git('clean', '-fd');
  const { files, branches } = await app.api('saves.plan', { id });
  const edited = join(scratch.project, 'src/app.js');
  expect(await app.api('saves.restore', { id, only: { files: [edited], branches: [] } })).toMatchObject({
    files: [edited],
    branches: [],
  });
  expect(existsSync(join(scratch.project, 'notes'))).toBe(false);
  await app.api('saves.restore', {
    id,
    only: { files: files.map(({ path }) => path), branches: branches.map(branchKey) },
  });
  expect(readFileSync(`${edited}.staged`, 'utf8')).toBe('staged');
  expect(project.git('show', `restored/${id}/main:late.js`)).toBe('late');
});

test('restores into another folder, which must be given in full', async ({ scratch }) => {
  const app = await serve(scratch, '');
  const { id, at, remove } = await saved(scratch, { 'notes/a.md': 'a' });
  remove('notes');
  expect((await app.post('saves.restore', { id, to: 'copy' })).body).toMatchObject({ code: 'invalid' });
  await app.api('saves.restore', { id, to: '~/copy' });
  expect(Object.keys(treeOf(join(scratch.env.HOME, 'copy')))).toEqual(['notes/a.md']);
  expect(existsSync(at('notes'))).toBe(false);
});

test("a preview masks secrets, and has nothing of a credential file's contents", async ({ scratch }) => {
  const app = await serve(scratch, '');
  const project = repository(scratch).write({ 'id.key': 'plain staged' });
  project.git('add', 'id.key');
  project.write({ '.env': 'A=plain', 'id.key': 'plain', 'ci.sh': `login ${TOKEN}\n` });
  const { id } = await savesOf(scratch).make();
  project.write({ '.env': 'A=plain too', 'ci.sh': `login ${TOKEN.replace('a1', 'z9')}\n` });
  const preview = (name) => app.api('saves.preview', { id, path: join(scratch.project, name) });
  for (const name of ['.env', 'id.key', 'id.key.staged']) {
    const shown = await preview(name);
    expect(shown.withheld).toBe(true);
    expect(JSON.stringify(shown)).not.toContain('plain');
  }
  expect(await preview('ci.sh')).toMatchObject({
    saved: { text: 'login ••••••\n' },
    onlySecretsDiffer: true,
  });
  // The preview is no way to read a file that the save does not hold.
  expect((await app.post('saves.preview', { id, path: join(scratch.project, 'src/app.js') })).status).toBe(
    404,
  );
});

test('the list points at the save that was the last to hold a file', async ({ scratch }) => {
  const app = await serve(scratch, '');
  expect(await app.api('saves.list')).toEqual({ saves: [], count: 0, unreadable: 0 });
  const { project, remove } = await saved(scratch, { 'Thesis.md': 'a', 'b.md': '1' }, { before: 'first' });
  project.write({ 'b.md': '22' });
  await savesOf(scratch).make({ before: 'python tidy.py' });
  remove('Thesis.md');
  await savesOf(scratch).make({ before: 'last' });
  const list = async (filter) =>
    (await app.api('saves.list', filter)).saves.map(({ before, gone }) => `${before} ${gone}`);
  expect(await list({})).toEqual(['last 0', 'python tidy.py 1', 'first 0']);
  expect(await list({ onlyGone: true })).toEqual(['python tidy.py 1']);
  expect(await list({ search: 'thesis' })).toEqual(['python tidy.py 1', 'first 0']);
  expect(await app.api('saves.list', { limit: 1 })).toMatchObject({ count: 3, saves: [{ before: 'last' }] });
});

test('a damaged save gives a clear error, and restores nothing', async ({ scratch }) => {
  const app = await serve(scratch, '');
  const { id, at, remove } = await saved(scratch, { 'a.md': 'a' });
  remove('a.md');
  const spoil = (name) => {
    const folder = join(scratch.home, 'saves', name);
    for (const file of readdirSync(folder)) writeFileSync(join(folder, file), 'x'.repeat(64));
  };
  const refusal = { code: 'conflict', message: `The save ${id} is damaged, so nothing is restored from it.` };
  spoil('objects');
  expect((await app.api('saves.list')).saves).toMatchObject([{ id, damaged: true }]);
  expect((await app.post('saves.plan', { id })).body).toEqual(refusal);
  spoil('records');
  expect(await app.api('saves.list')).toMatchObject({ saves: [], unreadable: 1 });
  expect((await app.post('saves.restore', { id })).body).toEqual(refusal);
  expect(existsSync(at('a.md'))).toBe(false);
  expect((await app.post('saves.plan', { id: '../key' })).status).toBe(400);
});

test('saves can be deleted, and a project left out and taken back, all of which is logged', async ({
  scratch,
}) => {
  const app = await serve(scratch, 'saves: { maxTotal: 3GB }');
  await saved(scratch, { 'a.md': 'a' });
  const other = folderAt(scratch, scratch.folder('other')).init().write({ 'b.md': 'b' }).dir;
  const { id } = await savesOf(scratch).make({ project: other });
  expect(await app.api('saves.settings')).toMatchObject({
    enabled: true,
    saves: 2,
    limits: { maxTotal: 3e9 },
  });
  expect((await app.post('saves.delete', {})).status).toBe(400);
  expect(await app.api('saves.delete', { project: scratch.project })).toEqual({ deleted: 1 });
  expect((await app.api('saves.list')).saves).toMatchObject([{ id }]);
  await app.api('saves.delete', { all: true });

  await app.api('saves.leaveOut', { project: other, leftOut: true });
  expect((await savesOf(scratch).make({ project: other })).id).toBeUndefined();
  expect(await app.api('saves.settings')).toMatchObject({ bytes: 0, leftOut: [other] });
  await app.api('saves.leaveOut', { project: other, leftOut: false });
  expect((await savesOf(scratch).make({ project: other })).id).toBeDefined();
  const { entries } = await app.api('history.list', { reviewer: 'owner', search: 'saves' });
  expect(entries.map(({ outcome }) => outcome)).toEqual([
    'saves.resumed',
    'saves.stopped',
    'saves.deleted',
    'saves.deleted',
  ]);
});

test('restores thousands of chosen files', async ({ scratch }) => {
  const app = await serve(scratch, '');
  const files = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`notes/${at}.md`, `${at % 10}`]));
  const { id, at, remove } = await saved(scratch, files);
  const before = treeOf(at('notes'));
  remove('notes');
  const only = { files: (await app.api('saves.plan', { id })).files.map(({ path }) => path), branches: [] };
  await app.api('saves.restore', { id, only });
  expect(treeOf(at('notes'))).toEqual(before);
});

test('only the owner may do anything with saves', async ({ scratch }) => {
  const finance = await (
    await coreOn(scratch, 'seats: { finance: { email: finance@example.com } }')
  ).as('finance');
  for (const name of Object.keys(savesOperations)) expect((await finance.post(name)).status, name).toBe(403);
});
