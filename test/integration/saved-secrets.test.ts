import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'vitest';
import { locateHome } from '../../src-main/system/home';
import { secretsOf } from '../../src-main/system/secrets';
import { coreOn } from '../support/approvers';
import { FAKE } from '../support/fake-secrets';
import { test } from '../support/test';

const TOKEN = `tk_${FAKE}`;

/** A service that notes the `Authorization` of each request. */
async function service(scratch) {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(request.headers.authorization);
    response.end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  scratch.onDispose(() => server.close().closeAllConnections());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

const pushConfig = (url) => `seats: { owner: { topic: desk } }\nchannels: { push: { url: "${url}" } }`;
const sendTest = (app) => app.core.approvers.courier.sendTest('push', 'owner');

test('a push token goes only to the server that it was saved for', async ({ scratch }) => {
  const [first, second] = [await service(scratch), await service(scratch)];
  const app = await coreOn(scratch, pushConfig(first.url));
  const save = (url, secrets) => app.api('channels.save', { channel: 'push', settings: { url }, secrets });
  await save(first.url, { token: TOKEN });
  await save(`${first.url}/ntfy`);
  await sendTest(app);
  await save(second.url);
  await sendTest(app);
  await save(second.url, { token: 'tk_second' });
  await sendTest(app);
  expect(first.heard).toEqual([`Bearer ${TOKEN}`]);
  expect(second.heard).toEqual([undefined, 'Bearer tk_second']);
});

test('a token that was saved with no address stays with the one in force', async ({ scratch }) => {
  const [first, second] = [await service(scratch), await service(scratch)];
  await secretsOf(locateHome(scratch.home)).set('channels/push/token', TOKEN);
  const app = await coreOn(scratch, pushConfig(first.url));
  for (const { url } of [second, first]) {
    await app.core.config.update('owner', (document) => document.setIn(['channels', 'push', 'url'], url));
    await sendTest(app);
  }
  expect([first.heard, second.heard]).toEqual([[`Bearer ${TOKEN}`], [undefined]]);
});

test.for([
  ['email', { host: '127.0.0.1', port: 1, from: 'gate@example.com' }, { port: 2 }, { password: FAKE }],
  ['slack', { url: 'http://127.0.0.1:1' }, { url: 'http://127.0.0.1:2' }, { botToken: 'xoxb-0' }],
  [
    'webhook',
    { url: 'http://127.0.0.1:1' },
    { url: 'http://127.0.0.1:2' },
    { signingSecret: `whsec_${'A'.repeat(32)}` },
  ],
])(
  '%s asks for its secret again once its server changes',
  async ([channel, settings, moved, secrets], { scratch }) => {
    const app = await coreOn(scratch);
    const stored = async () => (await app.api('approvers.get')).channels[channel].secrets;
    await app.api('channels.save', { channel, settings, secrets });
    expect(await stored()).toEqual(Object.keys(secrets));
    await app.api('channels.save', { channel, settings: { ...settings, ...moved } });
    expect(await stored()).toEqual([]);
  },
);

test("a registered server's header is not sent to a new address", async ({ scratch }) => {
  const [first, second] = [await service(scratch), await service(scratch)];
  const app = await coreOn(scratch);
  const server = { url: `${first.url}/mcp`, headers: { Authorization: `Bearer ${FAKE}` } };
  await app.api('servers.add', { name: 'tracker', server });
  await app.api('servers.check', { name: 'tracker' });
  expect(first.heard).toContain(`Bearer ${FAKE}`);
  await app.core.config.update('owner', (document) =>
    document.setIn(['servers', 'tracker', 'url'], `${second.url}/mcp`),
  );
  const { health } = await app.api('servers.check', { name: 'tracker' });
  expect(second.heard).toEqual([]);
  expect(health.fault).toContain('saved for another address');
});
