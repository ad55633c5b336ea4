import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const source = join(root, 'src-main');
const page = readFileSync(join(root, 'docs/architecture.md'), 'utf8');

const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`);

/** Under a heading that is a folder, a file goes by its name alone. */
const named = page.split(/^#+ /m).flatMap((section) => {
  const folder = /^`(.+\/)`\n/.exec(section)?.[1] ?? '';
  return Array.from(section.matchAll(/`([\w/-]+\.ts)`/g), ([, file]) => ({ folder, path: folder + file }));
});

test('the page gives a job to each file of the gate', () => {
  const listed = named
    .filter(({ folder }) => folder.startsWith('gate/'))
    .map(({ path }) => `src-main/${path}`);
  expect(listed.sort()).toEqual(filesIn('src-main/gate').sort());
});

test('each file that the page names exists', () => {
  expect(named.filter(({ path }) => !existsSync(join(source, path)))).toEqual([]);
});

test("code asks for a caller's traits, and never tests its kind", () => {
  const testsKind = (path) => /\bkind [!=]== '(hook|http|wrap)'/.test(readFileSync(join(root, path), 'utf8'));
  expect(['src-main', 'src-renderer'].flatMap(filesIn).filter(testsKind)).toEqual([]);
});
