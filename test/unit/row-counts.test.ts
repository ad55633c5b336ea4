import { expect, test } from 'vitest';
import { rowChangesOf } from '../../src-main/evidence/rows/derived-reads';
import { countsIn, rowsIn } from '../../src-main/evidence/rows/result-tables';
import { sqlToolsFor } from '../../src-main/evidence/rows/sql-tools';

const ROW = { matched_rows: 3, total_rows: 1200 };
const callOf = (args, tool = 'execute_sql') => ({ tool, args, caller: { kind: 'wrap', server: 'db' } });
const readsOf = (args) => rowChangesOf(callOf(args)).changes.at(-1).reads;

test.for([
  [[ROW]],
  [ROW],
  [[{ MATCHED_ROWS: '3', TOTAL_ROWS: '1200' }]],
  [{ success: true, data: { rows: [ROW], count: 1 } }],
  [[{ results: [ROW], meta: { rows_read: 9 } }]],
  [{ columns: [{ name: 'total_rows' }, { name: 'matched_rows' }], rows: [[1200, 3]] }],
  [{ result: "[{'matched_rows': Decimal('3'), 'total_rows': 1200}]" }],
  ['[(3, 1200)]'],
  [JSON.stringify(`Below is the result.\n<data-1>\n${JSON.stringify([ROW])}\n</data-1>`)],
  ['matched_rows,total_rows\n3,1200'],
  ['1 row, in 2 ms\n| matched_rows | total_rows |\n|---|---|\n| 3 | 1,200 |'],
  [' matched_rows | total_rows \n----+----\n 3 | 1200\n(1 row)\n'],
  ['1. row\nmatched_rows: 3\ntotal_rows: 1200'],
])('the count is read from %j', ([answer]) => {
  expect(countsIn(answer)).toEqual({ matched: 3, total: 1200 });
});

test.for([['OK, 1 row in 12 ms'], [{ rowCount: 1, ms: 12 }], [[ROW, ROW]], [[[9, 3]]], [[]], [null]])(
  'no count is made of %j',
  ([answer]) => expect(countsIn(answer)).toBeUndefined(),
);

test('a sample is read from Python and from a record on each line, and not from ragged CSV', () => {
  expect(rowsIn(`[{'a': "it's (x)", 'b': None, 'c': datetime.date(2026, 1, 2)}]`)).toEqual([
    { a: "it's (x)", b: null, c: 'datetime.date(2026, 1, 2)' },
  ]);
  expect(rowsIn('{"a":"x","b":"z"}\n{"a":"y","b":"z"}')).toHaveLength(2);
  expect(rowsIn('a,b\n1,x,y')).toBeUndefined();
});

test.for([
  ['UPDATE t SET a = $1 WHERE b = $3 AND c = $2::int', [1, 2, 3], 't WHERE b = $1 AND c = $2 ::int', [3, 2]],
  ['UPDATE `t` SET a = %s WHERE a = %s', [1, 2], '`t` WHERE a = %s', [2]],
  ['UPDATE t SET a = %(a)s WHERE b = %(b)s', { a: 1, b: 2 }, 't WHERE b = %(b)s', { b: 2 }],
  [
    'DELETE FROM t WHERE a = ? ORDER BY b LIMIT ?',
    [1, 2],
    '(SELECT * FROM t WHERE a = ? ORDER BY b LIMIT ?) AS limited',
    [1, 2],
  ],
])('%s keeps only the values that its read needs', ([sql, params, rows, kept]) => {
  const { sample } = readsOf({ sql, params, database: 'shop' });
  expect(sample).toMatchObject({ params: kept, database: 'shop' });
  expect(sample.sql.replace(/\s+/g, ' ')).toBe(`SELECT * FROM ${rows} LIMIT 5`);
});

test.for([
  [{ sql: 'DELETE FROM t WHERE a = ?', params: [[1]] }],
  [{ sql: 'DELETE FROM t WHERE a = ?', params: [1, 2] }],
  [{ sql: "DELETE FROM t WHERE a = nextval('s')" }],
  [{ sql: 'DELETE FROM t WHERE a IN (SELECT a FROM u FOR UPDATE)' }],
  [{ sql: "DELETE FROM t WHERE a = '\\'; --'" }],
  [{ sql: 'DELETE FROM t USING t JOIN u ON u.a = t.a' }],
  [{ sql: 'UPDATE u SET a = 1; DELETE FROM t WHERE a IN (SELECT a FROM "u")' }],
])('no read is derived from %j', ([args]) => expect(readsOf(args)).toBeTypeOf('string'));

test('a read goes only to a tool for the same database that takes all the arguments', () => {
  const tool = (name, ...keys) => ({
    name,
    inputSchema: { properties: Object.fromEntries(keys.map((key) => [key, {}])) },
  });
  const tools = [
    tool('query_staging', 'sql', 'schema'),
    tool('query_prod', 'sql'),
    tool('read_query_prod', 'query', 'schema'),
  ];
  const ways = sqlToolsFor(callOf({}, 'execute_prod'), 'sql', tools);
  expect(ways.map((way) => [way.name, way.argumentsFor({ sql: 'q', schema: 's' })])).toEqual([
    ['query_prod', undefined],
    ['read_query_prod', { query: 'q', schema: 's' }],
    ['execute_prod', { sql: 'q', schema: 's' }],
  ]);
  expect(sqlToolsFor(callOf({}, 'save_query'), 'sql', tools)).toEqual([]);
});
