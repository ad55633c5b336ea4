// Each real client runs what `holdpoint setup` wrote into its config.
import { readdirSync, writeFileSync } from 'node:fs';
import { stringify as toToml } from '@decimalturn/toml-patch';
import { expect } from 'vitest';
import { configFile, entryFor } from '../support/client-configs';
import { serve } from '../support/dashboard';
import { test } from '../support/test';
import { CLIENTS, converse, installHook, oldCodex, reviewing } from './real-clients';

const CONFIGS = {
  'claude-code': (srv) => ['.claude.json', { mcpServers: { srv } }],
  codex: (srv) => [
    '.codex/config.toml',
    toToml({ mcp_servers: { srv: { ...srv, required: true } } }, { inlineTableStart: 9 }),
  ],
  gemini: (srv) => ['.gemini/settings.json', { mcpServers: { srv } }],
};
const refund = (amount) => ({ server: 'srv', tool: 'refund', args: { amount } });

test.for(CLIENTS)('$id leaves the asking to Holdpoint, until that is undone', async (client, { scratch }) => {
  const server = scratch.server();
  configFile(scratch, ...CONFIGS[client.id](entryFor(server)));
  const app = await serve(scratch, '');
  expect((await scratch.run(['setup', '--yes', '--no-client-prompts'])).code).toBe(0);
  await Promise.all([converse(scratch, client, [refund(10)], { asks: true }), reviewing(app, [app.approve])]);
  expect(server.calls()).toEqual([{ amount: 10 }]);

  expect((await scratch.run(['setup', '--yes', '--undo'])).code).toBe(0);
  const heard = server.lines().length;
  // With nobody to ask, a client refuses the call, or does not offer the tool at all.
  await converse(scratch, client, [refund(20)], { asks: true }).catch(() => {});
  expect(server.lines().length).toBeGreaterThan(heard);
  expect(server.calls()).toEqual([{ amount: 10 }]);
});

test.for(CLIENTS)('$id runs the hook that setup installed', async (client, { scratch }) => {
  const app = await serve(scratch, `rules: [{ name: all, tools: '${client.id}/*', verdict: ask }]`);
  expect((await scratch.run(['setup', '--yes', '--hooks', '--client', client.id])).code).toBe(0);
  const [[told]] = await Promise.all([
    converse(scratch, client, [client.shell('echo hello')]),
    reviewing(app, [(request) => app.reject(request, 'Not today.')]),
  ]);
  expect(told).toContain('Not today.');
});

test('Codex 0.172 runs the hook that setup installed, and blocks if that cannot start', async ({
  scratch,
}) => {
  const app = await serve(scratch, "rules: [{ name: all, tools: 'codex/*', verdict: ask }]");
  expect((await scratch.run(['setup', '--yes', '--hooks', '--client', 'codex'])).code).toBe(0);
  const steps = [oldCodex.shell('touch ran')];
  await Promise.all([converse(scratch, oldCodex, steps), reviewing(app, [app.reject])]);

  writeFileSync(JSON.parse((await scratch.run(['doctor', '--json'])).stdout).command, '#!/bin/sh\nexit 1\n');
  const [told] = await converse(scratch, oldCodex, steps);
  expect(told).toContain('hook failed');
  expect(readdirSync(scratch.project)).toEqual([]);
});

test.for([
  ['the current Codex', CLIENTS.find(({ id }) => id === 'codex')],
  ['Codex 0.172', oldCodex],
])('%s blocks a call whose hook is frozen', async ([, client], { scratch }) => {
  const launcher = `${scratch.folder('bin')}/holdpoint`;
  writeFileSync(launcher, '#!/bin/sh\ngrep -q PreToolUse && kill -STOP $$\necho {}\n', { mode: 0o755 });
  installHook(scratch, client, { launcher, seconds: 8 });
  const [told] = await converse(scratch, client, [client.shell('touch ran')]);
  expect(readdirSync(scratch.project)).toEqual([]);
  expect(told).toContain('hook failed');
});
