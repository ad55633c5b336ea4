// Needs PostgreSQL 15 or later: the one that `pg_config` names, or the programs in POSTGRES_BIN.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseSql } from '../../src-main/syntax/sql';

const fixture = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');
const STATEMENTS = fixture('statements.sql').trim().split('\n').slice(1);
const BIN = process.env.POSTGRES_BIN ?? execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
// PostgreSQL refuses to run as root.
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
const folder = mkdtempSync(join(tmpdir(), 'holdpoint-postgres-'));
const data = join(folder, 'data');

const run = (program, ...args) =>
  spawnSync(join(BIN, program), args, { ...USER, cwd: folder, env: {}, encoding: 'utf8' });
const psql = (...commands) =>
  run(
    'psql',
    '-XAt',
    '-h',
    folder,
    '-U',
    'postgres',
    '-v',
    'ON_ERROR_STOP=1',
    ...commands.map((sql) => `-c${sql}`),
  );
const succeeds = ({ status, stderr }) => expect(status, stderr).toBe(0);

beforeAll(() => {
  if (USER.uid) chmodSync(folder, 0o777);
  succeeds(run('initdb', '-D', data, '-U', 'postgres', '-E', 'UTF8', '--no-sync'));
  const options = `-k ${folder} -c listen_addresses= -c unix_socket_permissions=0700`;
  succeeds(run('pg_ctl', 'start', '-D', data, '-l', 'log', '-o', options));
  succeeds(psql(fixture('schema.sql')));
});

afterAll(() => {
  run('pg_ctl', 'stop', '-D', data, '-m', 'immediate');
  rmSync(folder, { recursive: true });
});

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
