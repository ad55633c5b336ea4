// A table of orders, and changes to it that both SQLite and PostgreSQL take.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sqlite3 from 'sqlite3';
import { eventually } from './scratch';

export const ORDERS = [
  'CREATE TABLE orders (id integer PRIMARY KEY, status text, customer integer, api_key text)',
  `INSERT INTO orders WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 48000)
   SELECT i, CASE WHEN i <= 44542 THEN 'open' ELSE 'paid' END, i % 100, 'Zq8vLm2Xw9Rt4Yb7Nc1K' FROM n`,
  'CREATE TABLE flags (customer integer)',
  'INSERT INTO flags VALUES (1), (1), (2)',
];

export const CLOSE_OPEN = "UPDATE orders SET status = 'closed' WHERE status = 'open'";

/** Each with how many rows it matches. */
export const CHANGES = [
  [{ sql: CLOSE_OPEN }, 44_542],
  [{ sql: 'DELETE FROM orders' }, 48_000],
  [{ sql: 'DELETE FROM orders AS o WHERE o.id < 0 -- none' }, 0],
  [{ sql: 'BEGIN; DELETE FROM "orders" WHERE id <= 3 OR id = 9 RETURNING id; COMMIT' }, 4],
  [{ sql: "UPDATE orders SET status = 'x' FROM flags f WHERE f.customer = orders.customer" }, 960],
  [{ sql: 'DELETE FROM orders WHERE customer IN (SELECT customer FROM flags)' }, 960],
];

/** The card of the next held call, once its rows have been looked at. */
export async function heldCard(app, client, tool, args) {
  const known = new Set((await app.list()).map(({ id }) => id));
  void client.call(tool, args).catch(() => {});
  const { id } = await eventually(async () => (await app.list('pending')).find(({ id }) => !known.has(id)));
  return eventually(async () => {
    const card = await app.api('card.get', { id });
    return card.evidence.prior !== 'loading' && card.evidence.rows && app.api('card.get', { id });
  });
}

export async function expectCounts(app, client, changes) {
  for (const [args, matched] of changes) {
    const { evidence } = await heldCard(app, client, 'execute_sql', args);
    const [{ counts, sample, why }] = evidence.rows;
    assert.deepEqual(counts, { matched, total: 48_000 }, `${args.sql}: ${why ?? counts?.matched}`);
    assert.equal(sample?.rows.length ?? 0, Math.min(matched, 5), args.sql);
  }
}

/** A server with these tools, and a way to change its database from outside. */
export async function ordersOnSqlite(scratch, tools) {
  const file = join(scratch.dir, 'orders.db');
  async function change(text) {
    const database = new sqlite3.Database(file);
    await promisify(database.exec).call(database, text);
    await promisify(database.close).call(database);
  }
  await change(ORDERS.join(';'));
  return { server: scratch.server('sql-server', 'sqlite', file, ...tools), change };
}
