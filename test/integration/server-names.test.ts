import { parse as parseYaml } from 'yaml';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { features } from '../fixtures/features.js';
import { textOf } from '../support/agents';
import { configFile, entryFor, launcherOf, startEntry } from '../support/client-configs';
import { serve } from '../support/dashboard';
import { httpServer, registeredAgent, streamable } from '../support/http-servers';
import { test } from '../support/test';

const TOOL = 'test_simple_text';
const rule = (server, verdict, rest = '') =>
  `  - { name: ${verdict}-${server}, tools: ${server}/${TOOL}, verdict: ${verdict}${rest} }\n`;
const remoteServer = (scratch) => httpServer(scratch, streamable(features()));
const withToken = ({ url }, token) => ({ url, headers: { Authorization: `Bearer ${token}` } });
const tokensAt = (remote) => remote.calls().map(({ headers }) => headers.authorization.slice(7));
const cursor = (scratch, mcpServers) => configFile(scratch, '.cursor/mcp.json', { mcpServers });
const claude = (scratch, mcpServers) => configFile(scratch, '.claude.json', { mcpServers });
const registered = (scratch) => parseYaml(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).servers;

async function protect(app) {
  const { clients } = await app.api('setup.coverage');
  const servers = clients.flatMap((client) => client.servers.map(({ id }) => id));
  const result = await app.api('setup.apply', { action: 'protect', servers });
  expect([...result.failures, ...result.skipped]).toEqual([]);
  return result;
}
const undo = (app) => app.api('setup.apply', { action: 'undo', clients: ['cursor', 'claude-code'] });

async function callThrough(scratch, config, name = 'tracker', tool = TOOL) {
  const call = await startEntry(scratch, config.json().mcpServers[name]);
  return textOf(await call(tool, {}));
}

test.for([
  ['a new token', (remote) => ({ tracker: withToken(remote, 'two') })],
  ['a key in its address', ({ url }) => ({ tracker: { url: `${url}?key=two` } })],
  ['a new host', (_remote, other) => ({ tracker: withToken(other, 'one') })],
  ['a new name', (remote) => ({ issues: withToken(remote, 'one') })],
  ['a new name and token', (remote) => ({ issues: withToken(remote, 'two') })],
])('a deny still holds for a server with %s', async ([, change], { scratch }) => {
  const [remote, other] = [await remoteServer(scratch), await remoteServer(scratch)];
  const app = await serve(scratch, `wait: 1s\nrules:\n${rule('tracker', 'deny')}`);
  cursor(scratch, { tracker: withToken(remote, 'one') });
  await protect(app);
  await undo(app);
  const servers = change(remote, other);
  const config = cursor(scratch, servers);
  await protect(app);
  const [name] = Object.keys(servers);
  expect(await callThrough(scratch, config, name)).toContain('deny-tracker');
  await app.api('servers.remove', { name: 'tracker' });
  expect(await callThrough(scratch, config, name)).toContain('deny-tracker');
  expect([...remote.calls(), ...other.calls()]).toEqual([]);
});

test('two clients keep their own tokens, and share one allow rule and its limit', async ({ scratch }) => {
  const remote = await remoteServer(scratch);
  const configs = [
    claude(scratch, { tracker: withToken(remote, 'one') }),
    cursor(scratch, { tracker: withToken(remote, 'two') }),
  ];
  scratch.writeConfig(
    `wait: 1s\nrules:\n${rule('tracker', 'allow', ', limit: { calls: 2, per: 1h, over: deny }')}`,
  );
  expect((await scratch.run(['setup', '--yes'])).stdout).toContain('In rules it is "tracker"');
  const app = await serve(scratch);
  for (const config of configs) await callThrough(scratch, config);
  expect(await callThrough(scratch, configs[1])).toContain('used up');
  expect(tokensAt(remote)).toEqual(['one', 'two']);

  const { servers } = await app.api('servers.list');
  expect(servers.map(({ name, ruleName, connections }) => [name, ruleName, connections.length])).toEqual([
    ['tracker', 'tracker', 1],
    ['tracker-2', 'tracker', 2],
  ]);
  const { clients } = await app.api('setup.coverage');
  expect(clients.map((client) => client.servers[0].gateName)).toEqual(['tracker', 'tracker']);
  expect((await app.api('tiers.servers')).servers.map(({ server }) => server)).toEqual(['tracker']);
  await undo(app);
  expect((await protect(app)).registered).toEqual([]);
});

test("a second token's held call runs once under that token, through a restart", async ({ scratch }) => {
  const remote = await remoteServer(scratch);
  claude(scratch, { tracker: withToken(remote, 'one') });
  const config = cursor(scratch, { tracker: withToken(remote, 'two') });
  const first = await serve(scratch, '');
  await protect(first);
  const answer = callThrough(scratch, config);
  const [request] = await first.pending();
  expect(request.server).toBe('tracker');
  await first.kill();
  await (await serve(scratch)).approve(request);
  expect(await answer).toBe('Some text.');
  expect(tokensAt(remote)).toEqual(['two']);
});

test('over HTTP each registration has its own sessions', async ({ scratch }) => {
  const remote = await remoteServer(scratch);
  const servers = {
    tracker: withToken(remote, 'one'),
    other: { ...withToken(remote, 'two'), as: 'tracker' },
  };
  const app = await serve(
    scratch,
    `servers: ${JSON.stringify(servers)}\nrules:\n${rule('tracker', 'allow')}`,
  );
  const { secret } = await app.api('tokens.create', { label: 'laptop', servers: Object.keys(servers) });
  for (const era of ['legacy', 'modern']) {
    for (const name of Object.keys(servers)) {
      const client = await registeredAgent(scratch, app, { name, era, secret });
      await client.call(TOOL);
    }
  }
  expect(tokensAt(remote)).toEqual(['one', 'two', 'one', 'two']);
});

test('another host under the same name is not let through by its allow rule', async ({ scratch }) => {
  const [remote, other] = [await remoteServer(scratch), await remoteServer(scratch)];
  claude(scratch, { tracker: withToken(remote, 'one') });
  const config = cursor(scratch, { tracker: withToken(other, 'two') });
  const app = await serve(scratch, `wait: 1s\nrules:\n${rule('tracker', 'allow')}`);
  await protect(app);
  expect(await callThrough(scratch, config)).toMatch(/req_/);
  expect(other.calls()).toEqual([]);
});

test("one server under two clients' names is denied under both, but one client's two names stay apart", async ({
  scratch,
}) => {
  const [remote, other] = [await remoteServer(scratch), await remoteServer(scratch)];
  claude(scratch, { tracker: withToken(remote, 'one') });
  const config = cursor(scratch, {
    issues: withToken(remote, 'one'),
    db: withToken(other, 'one'),
    'db-2': withToken(other, 'one'),
  });
  const app = await serve(
    scratch,
    `rules:\n${rule('tracker', 'deny')}${rule('db', 'deny')}${rule('db-2', 'allow')}`,
  );
  await protect(app);
  expect(await callThrough(scratch, config, 'issues')).toContain('deny-tracker');
  await callThrough(scratch, config, 'db-2');
  expect([remote.calls().length, other.calls().length]).toEqual([0, 1]);
});

/** A home in which the first release registered a second token as `tracker-2`. */
async function withOldCopy(scratch, rules) {
  const remote = await remoteServer(scratch);
  const servers = { tracker: withToken(remote, 'one'), 'tracker-2': withToken(remote, 'two') };
  const app = await serve(scratch, `wait: 1s\nservers: ${JSON.stringify(servers)}\nrules:\n${rules}`);
  const config = cursor(scratch, { tracker: servers['tracker-2'] });
  await protect(app);
  expect(config.json().mcpServers.tracker).toEqual({
    command: launcherOf(scratch),
    args: ['connect', 'tracker-2'],
  });
  return { app, remote, config };
}

test.for([
  ['deny', rule('tracker', 'deny'), 0],
  ['ask', rule('tracker', 'ask'), 0],
  ['condition', `  - { name: named, tools: '*/*', when: 'server == "tracker"', verdict: deny }\n`, 0],
  ['limit', rule('tracker', 'allow', ', limit: { calls: 1, per: 1h, over: deny }'), 1],
  ['exception', `  - { name: others, tools: '*/*', when: 'server != "tracker-2"', verdict: deny }\n`, 2],
])(
  "an existing tracker-2 keeps its own allow rule, within the first name's %s",
  async ([, rules, runs], { scratch }) => {
    const { remote, config } = await withOldCopy(scratch, rules + rule('tracker-2', 'allow'));
    await callThrough(scratch, config);
    await callThrough(scratch, config);
    expect(remote.calls()).toHaveLength(runs);
  },
);

test.for(['tracker', 'tracker-2'])(
  'a deny on %s follows an existing tracker-2 to its next token',
  async (name, { scratch }) => {
    const { app, remote } = await withOldCopy(scratch, rule(name, 'deny'));
    await undo(app);
    const config = cursor(scratch, { tracker: withToken(remote, 'three') });
    await protect(app);
    expect(registered(scratch)['tracker-3'].as).toBe('tracker-2');
    await app.api('servers.remove', { name: 'tracker-2' });
    expect(await callThrough(scratch, config)).toContain(`deny-${name}`);
  },
);

test('a local server keeps its name through an undo and a rename', async ({ scratch }) => {
  const server = scratch.server();
  const app = await serve(scratch, 'wait: 1s\nrules: [{ name: closed, tools: tracker/*, verdict: deny }]');
  cursor(scratch, { tracker: entryFor(server) });
  await protect(app);
  await undo(app);
  const config = cursor(scratch, { issues: entryFor(server), other: entryFor(scratch.server()) });
  await protect(app);
  expect(await callThrough(scratch, config, 'issues', 'echo')).toContain('closed');
  expect(server.calls()).toEqual([]);
  const { clients } = await app.api('setup.coverage');
  expect(clients[0].servers.map(({ gateName }) => gateName)).toEqual(['tracker', 'other']);
});

test("a deny on the hook's name for a tool holds once its server is protected", async ({ scratch }) => {
  const server = scratch.server();
  const rules = `
  - { name: unprotected, tools: claude-code/mcp__*, verdict: deny }
  - { name: closed, tools: claude-code/mcp__tracker__echo, verdict: deny }
  - { name: open, tools: '*/echo', verdict: allow }`;
  const app = await serve(scratch, `rules:${rules}`);
  const other = scratch.server();
  const config = claude(scratch, { tracker: entryFor(server), other: entryFor(other) });
  await protect(app);
  expect(await callThrough(scratch, config, 'tracker', 'echo')).toContain('closed');
  await callThrough(scratch, config, 'other', 'echo');
  expect([server.calls().length, other.calls().length]).toEqual([0, 1]);
});
