import fc from 'fast-check';
import { expect, test } from 'vitest';
import { looksLikeSql, parseSql } from '../../src-main/syntax/sql';
import { parsePostgres } from '../../src-main/syntax/sql-postgres-parser';

test.each([
  'SELECT 1;',
  "-- note\nselect count(*), lower(a) from t where b = 'delete; from' group by 2",
  'with a as (select * from t) select * from a union select * from b',
  'select `a` from `t` limit 1, 2',
  "select data #>> '{a}', x::int, row_number() over (order by y) from t",
  "select * from t where not exists (select 1 from u) and a in (1, 2) and d > now() - interval '1 day'",
  'explain (analyze, buffers) select * from t',
  'show create table t',
  'describe t',
  'PRAGMA table_info(t)',
  'select * from t order by a offset 5 rows fetch first 10 rows with ties',
  'with a as materialized (select 1), b as not materialized (table t) select * from a, b',
  'TABLE t',
  "values (1, 'a'), (2, 'b')",
  'select e.key, g.n, x.x from jsonb_each(j) e, generate_series(1, 2) g(n), unnest(a) x',
  "select e <=> '[1]'::vector(1), numeric(5) '1' from t where a like 'b!%' escape '!' and c = $1",
  "select a,\n  b #>> '{c}' as d,\n  e + 1\nfrom t",
  "select p.name, p.type from pragma_table_info('t') p",
  'select `a`+1 from t where `b`=1',
  'select * from t where a = ? and b = :b',
])('%j is a read', (sql) => expect(parseSql(sql).read).toBe(true));

test.each([
  '',
  'RENAME TABLE a TO b',
  'SELECT 1; DELETE FROM a',
  'select 1; select 2',
  'WITH d AS (DELETE FROM a RETURNING *) SELECT * FROM d',
  'with d as (insert into a values (1) returning *) select * from d',
  'select pg_terminate_backend(1)',
  'select * from t where a = (select nextval(1))',
  'select * from dblink(1)',
  'select other.lower(a) from t',
  'select * into b from a',
  'select * from a for update',
  'explain analyze delete from a',
  'select 1 /*! ; drop table a */',
  "select 'a\\'; drop table a; --'",
  "select 'a\\''; drop table a; --'",
  'select 1 --x; drop table a',
  'select `a` # pg_sleep(1)',
  "select 1 # '\n; drop table a; -- '",
  "select [a'] ; drop table a; --']",
  'pragma journal_mode = off',
  'call tidy()',
  'with a as materialized (update t set b = 1 returning *) table a',
  'select 1 into b union select 2',
  'select * from (select * from t for key share) a fetch first row only',
  '(select * from t for share) union table u',
  'table t for share',
  'values (pg_sleep(1))',
  'select 1 fetch first (setval(1, 2)) rows only',
  'select "LOWER"(a), 1 from t',
  'select "pg_catalog.lower"(a) from t',
  'select U&"\\0070g_sleep"(1)',
  'select a +++ b <<< c from t',
  'select a operator(other.+) b from t',
  'select 1 where a <<< all (select 1)',
  'select * from t order by a using <<<',
  'select * from t tablesample other(1)',
  'select (pid).pg_terminate_backend from pg_stat_activity',
  'select x.pg_terminate_backend from unnest(array[1]) x',
  'select unnest.pg_terminate_backend from unnest(array[1])',
  'select x.pg_sleep from unnest(array[1]) x, unnest(array[1]) y(pg_sleep)',
  'merge into a using b on a.id = b.id when matched then delete',
  "copy (select 1) to program 'true'",
  'copy t from stdin',
  'do $$ begin perform 1 end $$',
  'explain (analyze) create table b as select 1',
  'explain analyze execute tidy',
  'select 1 \0, pg_sleep(1)',
  'select $é$ /* $é$; drop table a; select $é$ */ $é$',
  // PostgreSQL takes each of these for a read, and another database does not.
  "select sleep(5) 'a'",
  'select sleep # abs\n(5)',
  'select `sleep`(5)',
  'select orders.nextval from dual',
  'select $a$ into @b from $a$',
  "select 1 -- a\r, '\n; drop table a; -- '",
])('%j is not', (sql) => expect(parseSql(sql).read).toBe(false));

test('gives kinds, tables and conditions', () => {
  const sql = 'update s.a set x = 1 where id = 2; delete from b where id = 1 or 1 = 1; drop table c; vacuum';
  expect(parseSql(sql).statements).toMatchObject([
    { kind: 'update', tables: ['s.a'], where: 'id = 2', everyRow: false },
    { kind: 'delete', tables: ['b'], everyRow: true },
    { kind: 'drop', tables: ['c'] },
    { kind: 'vacuum', parsed: false },
  ]);
});

test.for([
  ['explain analyze delete from a', { kind: 'delete', everyRow: true }],
  ['alter table users drop column a', { tables: ['users'] }],
  ['create index i on users (a)', { tables: ['users'] }],
  ['grant all on users to app', { tables: ['users'] }],
  ['delete from only users where id = 1', { tables: ['users'], everyRow: false }],
  ['update ignore users set a = 1', { parsed: false, everyRow: true }],
  ['with d as (delete from a returning *) select * from d where b = 1', { kind: 'delete', everyRow: true }],
  ['with d as (delete from a where b returning *) table d', { where: 'b', everyRow: false }],
  ['with i as (insert into b values (1)) delete from a', { kind: 'delete', everyRow: true }],
  ['copy (delete from a returning *) to stdout', { kind: 'delete', everyRow: true }],
  ['merge into a using s.b on a.i = b.i when matched then delete', { kind: 'merge', tables: ['a', 's.b'] }],
  ['copy users from stdin', { kind: 'copy', tables: ['users'] }],
  ['drop table a, s."B"', { tables: ['a', 's.B'] }],
  ['truncate a, b', { tables: ['a', 'b'] }],
  ['do $$ begin null end $$', { kind: 'do', parsed: false }],
  ['drop schema shop cascade', { kind: 'drop', parsed: false }],
  ['select * from a where b = 1 for update', { where: 'b = 1' }],
  ['explain delete from a', { kind: 'explain', everyRow: false }],
  ['with b as (select 1) select * from a for update', { kind: 'select', everyRow: false, read: false }],
])('%j is known by what it changes', ([sql, expected]) => {
  expect(parseSql(sql).statements).toMatchObject([expected]);
});

test.for([
  ['DELETE FROM users', { table: 'users' }, undefined],
  [
    `update ONLY s."Où" AS o set a = b is distinct from c, d = (select 1 from e where f) from g join h using (i)
     where o.where = 'é returning' and (j or k) returning *`,
    { table: 'ONLY s."Où" AS o', joined: 'g join h using (i)' },
    "o.where = 'é returning' and (j or k)",
  ],
  [
    'delete from a x using b join c using (i) where x.i=b.i',
    { table: 'a x', joined: 'b join c using (i)' },
    'x.i=b.i',
  ],
  ['delete from `a` where b>1 ORDER BY c LIMIT 5', { table: '`a`', limit: 'ORDER BY c LIMIT 5' }, 'b>1'],
  ['delete from `a` where b or returning', { table: '`a`' }, 'b or returning'],
  ['explain analyze update a set b = 1 where c', { table: 'a' }, 'c'],
  ['explain update a set b = 1 where c', undefined, undefined],
  ['update a, b set a.x = 1 where a.i = b.i', undefined, 'a.i = b.i'],
  ['delete a from a join b on a.i = b.i where b.x', undefined, 'b.x'],
  ['with b as (select 1 where c) delete from a where i in (table b)', undefined, 'i in (table b)'],
  ['delete from a where current of c', undefined, 'current of c'],
])('%j gives its target and condition as written', ([sql, target, where]) => {
  const [statement] = parseSql(sql).statements;
  expect([statement.target, statement.where]).toEqual([target, where]);
});

test('reads on after a statement too deep for the parser', () => {
  for (const sql of [
    `select 1${'+1'.repeat(45_000)}`,
    `select ${'('.repeat(40_000)}1${')'.repeat(40_000)}`,
  ]) {
    expect(parseSql(sql).read).toBe(false);
    expect(parseSql('table t').read).toBe(true);
  }
  expect(process.exitCode).toBeUndefined();
});

test('whatever its quotes and comments, PostgreSQL finds no write in a read', () => {
  const marks = ['$$', '$a$', '$é$', '€', "'", "e'", '"', '\\', '/*', '*/', '--', '\n', '\r', ' ', 'a', '1'];
  const filler = fc.string({ unit: fc.constantFrom(...marks), maxLength: 3 });
  const hidden = fc.constantFrom('; drop table a; select ', ', pg_sleep(1), ');
  const property = fc.property(filler, hidden, (quote, write) => {
    const sql = `select ${quote} /* ${quote}${write}${quote} */ ${quote}`;
    if (parseSql(sql).read) expect(JSON.stringify(parsePostgres(sql) ?? [])).not.toMatch(/DropStmt|FuncCall/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('tells SQL from a search phrase', () => {
  expect(['/* a */ DROP TABLE a', 'update a set b = 1'].map(looksLikeSql)).toEqual([true, true]);
  expect(['delete button broken', 'update docs', 'select a plan'].some(looksLikeSql)).toBe(false);
});
