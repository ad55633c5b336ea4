import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseSql } from '../../src-main/syntax/sql';
import { psql, succeeds } from './cluster';

const fixture = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');
const STATEMENTS = fixture('statements.sql').trim().split('\n').slice(1);

beforeAll(() => succeeds(psql(fixture('schema.sql'))));

test('whatever is called a read succeeds in a read-only transaction', () => {
  const outcomes = STATEMENTS.map((sql) => {
    const { status, stderr } = psql('BEGIN READ ONLY', sql);
    // Any other error is a mistake in the statement.
    if (status !== 0) expect(stderr, sql).toMatch(/read-only transaction/);
    return { sql, writes: status !== 0, read: parseSql(sql).read };
  });
  const reads = outcomes.filter(({ writes }) => !writes);
  const missed = reads.filter(({ read }) => !read).map(({ sql }) => sql);
  console.log(
    `${outcomes.length - reads.length} writes and ${reads.length} reads. Not known as reads:`,
    missed,
  );
  expect(outcomes.filter(({ writes, read }) => writes && read)).toEqual([]);
  expect(missed.length).toBeLessThan(reads.length * 0.15);
});

test.for(STATEMENTS.filter((sql) => /^(UPDATE|DELETE)/.test(sql)))(
  'the target and condition of %j pick the rows that it changes',
  (sql) => {
    const [{ target, where = 'true' }] = parseSql(sql).statements;
    const condition = target.joined ? `EXISTS (SELECT FROM ${target.joined} WHERE ${where})` : where;
    const counted = psql(`SELECT count(*) FROM ${target.table} WHERE ${condition}`).stdout.trim();
    expect(psql('BEGIN', sql).stdout).toMatch(new RegExp(`^(UPDATE|DELETE) ${counted}$`, 'm'));
  },
);
