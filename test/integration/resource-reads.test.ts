import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { agent, ERAS, rawAgent, textOf } from '../support/agents';
import { serve } from '../support/dashboard';
import { localEntry, registeredAgent, serveWith } from '../support/http-servers';
import { eventually } from '../support/scratch';
import { sql } from '../support/sql';
import { test } from '../support/test';

const READ = 'MCP resources/read';
const ROUTES = ['wrap', 'connect', 'http'].flatMap((via) => ERAS.map((era) => ({ via, era })));
const uriIn = (folder, name) => pathToFileURL(join(folder, name)).href;
const readsOf = (server) =>
  server
    .lines()
    .map((line) => JSON.parse(line))
    .flatMap(({ method, params }) => (method === 'resources/read' ? params.uri : []));

async function start(scratch, { via = 'wrap', era = 'legacy', config = {} } = {}) {
  const server = scratch.server('resource-server');
  const app = await serveWith(scratch, via === 'wrap' ? {} : { srv: localEntry(server.command) }, config);
  const connected = await (via === 'wrap'
    ? agent(scratch, server.command, { era })
    : registeredAgent(scratch, app, { via, era }));
  /** An error is returned, since a test may end with a read still held. */
  const read = (uri, options) => connected.client.readResource({ uri }, options).catch((error) => error);
  return { app, server, read, secret: uriIn(scratch.project, '.env'), ...connected };
}

test.for(ROUTES)('by $via in the $era era, only a guarded file asks', async (route, { scratch }) => {
  const config = { rules: [{ name: 'no-tools', tools: ['srv/*', '*/*read*'], verdict: 'deny' }] };
  const { app, server, read, secret } = await start(scratch, { ...route, config });
  const notes = uriIn(scratch.project, 'notes.md');
  expect((await read(notes)).contents).toEqual([{ uri: notes, text: 'what the file holds' }]);

  const approved = read(secret);
  const [request] = await app.pending();
  expect(request).toMatchObject({ tool: READ, rule: 'built-in:credential-files' });
  expect(readsOf(server)).toEqual([notes]);
  await app.approve(request, { note: 'Only this once.' });
  expect((await approved).contents).toMatchObject([
    { uri: secret },
    { text: expect.stringContaining('Only this once.') },
  ]);

  const rejected = read(uriIn(scratch.env.HOME, '.ssh/id_rsa'));
  await app.reject((await app.pending())[0], 'Not that.');
  expect(await rejected).toMatchObject({
    code: -32603,
    message: expect.stringMatching(/rejected.*Not that/s),
  });
  expect(readsOf(server)).toEqual([notes, secret]);
  await expect
    .poll(() => sql(scratch, "SELECT tool, rule, arguments FROM events WHERE kind = 'ran'"))
    .toEqual([{ tool: READ, rule: 'resource', arguments: expect.stringContaining('notes.md') }]);
  const logged = await sql(scratch, 'SELECT arguments, result FROM events WHERE request = ?', [request.id]);
  expect(JSON.stringify(logged)).toContain('project/.env');
  expect(JSON.stringify(logged)).not.toContain('what the file holds');
});

test.for(ERAS)('in the %s era, a retry or the status tool gets the one result', async (era, { scratch }) => {
  const { app, server, read, status, secret } = await start(scratch, { era, config: { wait: '1s' } });
  expect((await read(secret)).message).toMatch(/is pending.*repeat the identical read/s);
  const [first] = await app.pending();
  await app.approve(first);
  await app.reaches(first, 'completed');
  expect((await read(secret)).contents).toMatchObject([{ uri: secret }]);

  await read(`${secret}.local`);
  const [second] = await app.pending();
  await app.approve(second);
  await app.reaches(second, 'completed');
  expect((await status(second.id)).content).toMatchObject([
    { type: 'resource', resource: { uri: `${secret}.local` } },
  ]);
  expect(readsOf(server)).toEqual([secret, `${secret}.local`]);
});

test('a read that its client gave up on is sent when the status tool asks', async ({ scratch }) => {
  const { app, server, read, status, secret } = await start(scratch);
  await read(secret, { timeout: 500 });
  const [request] = await app.pending();
  await eventually(async () => (await sql(scratch, "SELECT 1 FROM events WHERE kind = 'detached'")).length);
  await app.approve(request);
  expect((await status(request.id)).content).toMatchObject([{ resource: { uri: secret } }]);
  expect(readsOf(server)).toEqual([secret]);
});

test.for(['wrap', 'connect'])('under %s, a held read outlives the app', async (via, { scratch }) => {
  const { app, server, read, secret } = await start(scratch, { via });
  let held = false;
  const result = read(secret, { onprogress: () => (held = true) });
  await eventually(() => held);
  await app.kill();
  expect((await read(`${secret}.local`)).message).toMatch(/did not run.*start Holdpoint/);
  const restarted = await serve(scratch);
  await restarted.approve((await restarted.pending())[0]);
  expect((await result).contents).toMatchObject([{ uri: secret }]);
  expect([readsOf(server), (await restarted.list()).length]).toEqual([[secret], 1]);
});

test('a guarded file is found however its URI is spelled', async ({ scratch }) => {
  const { app, server, read, secret } = await start(scratch);
  writeFileSync(join(scratch.project, '.env'), 'A=1');
  symlinkSync('.env', join(scratch.project, 'my link'));
  const guarded = [
    secret.replace('.env', '%2Eenv'),
    secret.replace('/.env', '%2F.env'),
    secret.replace('file://', 'FILE://localhost'),
    `${secret}?raw#L1`,
    ` ${secret}`,
    'file://.env',
    'file://~/.netrc',
    'file://elsewhere/srv/.env#top',
    join(scratch.project, '.env'),
    uriIn(scratch.project, 'my link'),
    uriIn(scratch.home, 'config.yaml'),
    uriIn(scratch.project, '.mcp.json'),
  ];
  const ordinary = [
    `${secret}.example`,
    uriIn(scratch.project, '.git/HEAD'),
    'docs://guide/.env',
    'file:///%',
  ];
  for (const uri of guarded) void read(uri);
  for (const uri of ordinary) await read(uri);
  expect(await app.pending(guarded.length)).toHaveLength(guarded.length);
  expect(readsOf(server)).toEqual(ordinary);
});

test('a rule covers reads only by naming them, and a tool named like one is a tool', async ({ scratch }) => {
  const rules = [{ name: 'hr', tools: [`*/${READ}`], when: 'args.uri.startsWith("hr:")', verdict: 'deny' }];
  const { app, server, read, call } = await start(scratch, { config: { rules } });
  expect((await read('hr://pay')).message).toContain('rule "hr"');
  await read('docs://guide');
  const result = call('resources/read', { uri: 'hr://pay' });
  const [request] = await app.pending();
  expect(request).toMatchObject({ tool: 'resources/read', rule: 'default' });
  await app.approve(request);
  expect(textOf(await result)).toBe('the tool ran');
  expect(readsOf(server)).toEqual(['docs://guide']);
});

test('a read passes byte for byte, unless a server could take it another way', async ({ scratch }) => {
  await serve(scratch, '');
  const server = scratch.server();
  const raw = rawAgent(scratch, server.command);
  const line = (rest) => `{"jsonrpc":"2.0","id":1,${rest}}`;
  const plain = line('"method":"resources\\/read", "params":{ "uri":"a:\\u0062","holdpoint_reason":1.0}');
  const refused = [
    `[${plain}]`,
    line('"method":"Resources/Read","params":{"uri":"file:///.env"}'),
    line('"method":"resources/read","params":{"uri":"file:///.env","uri":"a:b"}'),
    line('"method":"resources/read","params":{"uri":"a:b","URI":"file:///.env"}'),
    line('"method":"resources/read","params":{"uri":["file:///.env"]}'),
    line(`"method":"tools/call","params":{"name":"${READ}"}`),
    '{"jsonrpc":"2.0","method":"resources/read","params":{"uri":"file:///.env"}}',
  ];
  for (const text of [...refused, plain]) raw.write(text);
  await eventually(() => raw.lines().length > refused.length);
  expect(raw.lines().filter((text) => text.includes('did not forward'))).toHaveLength(refused.length);
  expect(server.lines()).toEqual([plain]);
});
