import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');
const files = new Set(
  ['src-main', 'src-preload', 'src-renderer']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => join(top, file)))
    .filter((file) => /\.tsx?$/.test(file)),
);

/** Types, re-exports and lazy imports included. */
function importsOf(file) {
  const found = readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import[ (])'(\.[^']*)'/g);
  return [...found].flatMap(([, path]) =>
    ['.ts', '.tsx', '/index.ts', '/index.tsx']
      .map((ending) => join(dirname(file), path + ending))
      .filter((target) => files.has(target)),
  );
}

test('no file imports itself by way of others', () => {
  const seen = new Set();
  const circles = [];
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const target of importsOf(file)) visit(target, [...trail, file]);
  }
  for (const file of files) visit(file, []);
  expect(files).toContain(join('src-main', 'core.ts'));
  expect(circles).toEqual([]);
});
