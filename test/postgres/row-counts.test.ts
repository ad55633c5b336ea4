import { join } from 'node:path';
import { expect } from 'vitest';
import { agent } from '../support/agents';
import { serve } from '../support/dashboard';
import { CHANGES, CLOSE_OPEN, expectCounts, heldCard, ORDERS } from '../support/orders';
import { acceptTiers } from '../support/policy';
import { test } from '../support/test';
import { BIN, folder, psql, succeeds } from './cluster';

const OWN_FORMS = [
  [{ sql: 'DELETE FROM ONLY public.orders o USING flags f WHERE f.customer = o.customer' }, 960],
  [{ sql: "DELETE FROM orders WHERE status ILIKE 'P%' AND id::text ~ '000$'" }, 4],
  [{ sql: 'UPDATE orders SET status = $1 WHERE id <= $2 AND status <> $1', params: ['x', 7] }, 7],
];

test('counts are those of PostgreSQL itself, and one that grew is stale', async ({ scratch }) => {
  succeeds(psql(...ORDERS));
  const server = scratch.server('sql-server', 'postgres', join(BIN, 'psql'), folder, 'execute_sql');
  const app = await serve(
    scratch,
    'rules: [{ name: reads, tools: db/*, when: isRead(args.sql), verdict: allow }]',
  );
  const client = await agent(scratch, server.command, { name: 'db' });
  await client.client.listTools();
  await acceptTiers(app, 'db');
  await expectCounts(app, client, [...CHANGES, ...OWN_FORMS]);
  expect(server.calls().filter(({ sql }) => !sql.startsWith('SELECT'))).toEqual([]);
  for (const [{ sql, params }, matched] of [...CHANGES, ...OWN_FORMS]) {
    if (params || sql.includes('COMMIT')) continue;
    expect(psql('BEGIN', sql, 'ROLLBACK').stdout, sql).toMatch(
      new RegExp(`^(UPDATE|DELETE) ${matched}$`, 'm'),
    );
  }

  const { request } = await heldCard(app, client, 'execute_sql', { sql: `${CLOSE_OPEN};` });
  succeeds(psql("INSERT INTO orders VALUES (0, 'open')"));
  await app.approve(request);
  await app.reaches(request, 'stale');
  expect(psql("SELECT count(*) FROM orders WHERE status = 'closed'").stdout).toBe('0\n');
});
