import { expect } from 'vitest';
import { agent } from '../support/agents';
import { serve } from '../support/dashboard';
import { CHANGES, CLOSE_OPEN, expectCounts, heldCard, ordersOnSqlite } from '../support/orders';
import { acceptTiers } from '../support/policy';
import { sql } from '../support/sql';
import { test } from '../support/test';

async function start(scratch, { tools = ['execute_sql'], config = '', reviewed = true } = {}) {
  const { server, change } = await ordersOnSqlite(scratch, tools);
  const app = await serve(scratch, config);
  const client = await agent(scratch, server.command, { name: 'db' });
  await client.client.listTools();
  if (reviewed) await acceptTiers(app, 'db', { read_query: 'read' });
  const hold = (text, tool = tools[0]) => heldCard(app, client, tool, { sql: text });
  return { app, client, server, change, hold };
}

const READS_PASS = `rules:
  - { name: reads, tools: db/*, when: 'args.sql.startsWith("SELECT")', verdict: allow }
  - { name: writes, tools: db/*, when: '!args.sql.startsWith("SELECT")', verdict: ask, reason: Look. }`;

test('rows are counted by reads alone, whatever the form of the statement', async ({ scratch }) => {
  const { app, client, server } = await start(scratch, { config: READS_PASS });
  await expectCounts(app, client, [
    ...CHANGES,
    [{ sql: "UPDATE orders SET status = ? WHERE status <> '?' AND id <= ?", params: ['x', 7] }, 7],
    [{ sql: 'UPDATE orders SET status = ?2 WHERE id <= ?1 AND id <= ?1', params: [8, 'x'] }, 8],
    [{ sql: 'UPDATE orders SET status = :to WHERE id <= :last', params: { ':to': 'x', ':last': 9 } }, 9],
  ]);
  expect(server.calls().filter((call) => !call.sql.startsWith('SELECT'))).toEqual([]);
});

test('a tool for reads is used unasked and logged, and the count leads everywhere', async ({ scratch }) => {
  const { app, server, hold } = await start(scratch, { tools: ['write_query', 'read_query'] });
  const { request, evidence } = await hold(CLOSE_OPEN);
  expect(request.lead).toMatch(/^Updates 44,542 of 48,000 rows in orders/);
  expect(evidence.rows[0].sample.rows[0]).toEqual(['1', 'open', '1', expect.stringMatching(/^•+$/)]);
  expect(evidence.blast.measures).toEqual([]);
  expect(server.calls('write_query')).toEqual([]);
  const logged = await sql(scratch, "SELECT arguments FROM events WHERE kind = 'rows.read'");
  expect(logged.map((row) => JSON.parse(row.arguments))).toEqual(server.calls('read_query'));

  const draft = await app.api('card.draft', {
    id: request.id,
    text: JSON.stringify({ sql: `${CLOSE_OPEN} AND id < 3` }),
  });
  expect(draft.evidence.consequence).toBe('Updates 2 of 48,000 rows in orders');
  await app.approve(request);
  await app.reaches(request, 'completed');
  expect(server.calls('write_query')).toEqual([{ sql: CLOSE_OPEN }]);
});

test('a read that the policy would hold waits for a click, and a count that grew is stale', async ({
  scratch,
}) => {
  const { app, server, change, hold } = await start(scratch, { reviewed: false });
  const { request, evidence } = await hold(CLOSE_OPEN);
  expect(evidence.rows).toEqual([{ verb: 'update', table: 'orders', read: expect.anything() }]);
  expect(server.calls()).toEqual([]);
  await expect(app.api('card.count', { id: request.id, hash: 'other' })).rejects.toThrow(/changed/);
  await app.api('card.count', { id: request.id, hash: request.hash });
  expect((await app.list())[0].consequence).toBe('Updates 44,542 of 48,000 rows in orders');

  await change("INSERT INTO orders (status) VALUES ('open')");
  await app.approve(request);
  expect((await app.reaches(request, 'stale')).ending).toMatch(/44,543 rows.*44,542 rows/);
  expect(server.calls()).not.toContainEqual({ sql: CLOSE_OPEN });
});

test('an edit that matches more than was shown is not approved unseen', async ({ scratch }) => {
  const { app, hold } = await start(scratch, { config: READS_PASS });
  const { request } = await hold('DELETE FROM orders WHERE id < 3');
  const edit = JSON.stringify({ sql: 'DELETE FROM orders WHERE id < 30' });
  const decided = await app.api('requests.decide', {
    id: request.id,
    hash: request.hash,
    decision: 'approve',
    arguments: edit,
  });
  expect(decided.request).toMatchObject({
    state: 'pending',
    consequence: 'Deletes 29 of 48,000 rows in orders',
  });
});

test('where no count can be had, the card says why and nothing is sent', async ({ scratch }) => {
  const config = `rules:
  - { name: private, tools: db/*, when: 'args.sql.matches("^SELECT.*flags")', verdict: deny }
  - { name: theirs, tools: db/*, when: 'args.sql.startsWith("SELECT")', verdict: ask, approvers: [data] }
seats: { data: {} }`;
  const { app, server, hold } = await start(scratch, { tools: ['execute_sql', 'apply_migration'], config });
  for (const [text, why, tool] of [
    ['DELETE FROM orders WHERE archive(id)', /not known to only read/],
    ['WITH old AS (SELECT 1) DELETE FROM orders', /not a plain change/],
    ['SET search_path = other; DELETE FROM orders', /earlier statement/],
    ['DELETE FROM flags', /"private" denies/],
    ['DELETE FROM orders WHERE id = 1', /other approvers/],
    ['DELETE FROM orders', /no tool/, 'apply_migration'],
  ]) {
    const { id, hash } = (await hold(text, tool)).request;
    await app.api('card.count', { id, hash });
    expect((await app.api('card.get', { id })).evidence.rows[0].why, text).toMatch(why);
  }
  expect(server.calls()).toEqual([]);
});

test('a count does not pass for all that the SQL does, and a failed one says so', async ({ scratch }) => {
  const { hold } = await start(scratch, { config: READS_PASS });
  expect((await hold('DELETE FROM flags; DROP TABLE orders')).request.consequence).toBe(
    'Deletes all 3 rows in flags, and does more that was not counted',
  );
  expect((await hold('DELETE FROM missing')).evidence.rows[0].why).toMatch(/no such table/);
});
