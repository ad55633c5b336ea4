import { expect } from 'vitest';
import { locateHome } from '../../src-main/system/home';
import { secretsOf } from '../../src-main/system/secrets';
import { coreOn } from '../support/approvers';
import { FAKE } from '../support/fake-secrets';
import { httpService } from '../support/services';
import { test } from '../support/test';

const TOKEN = `tk_${FAKE}`;

const heardBy = ({ received }) => received.map(({ headers }) => headers.authorization);
const pushConfig = (url) => `seats: { owner: { topic: desk } }\nchannels: { push: { url: "${url}" } }`;
const sendTest = (app) => app.core.approvers.courier.sendTest('push', 'owner');

test('a push token goes only to the server that it was saved for', async ({ scratch }) => {
  const [first, second] = [await httpService(scratch), await httpService(scratch)];
  const app = await coreOn(scratch, pushConfig(first.url));
  const save = (url, secrets) => app.api('channels.save', { channel: 'push', settings: { url }, secrets });
  await save(first.url, { token: TOKEN });
  await save(`${first.url}/ntfy`);
  await sendTest(app);
  await save(second.url);
  await sendTest(app);
  await save(second.url, { token: 'tk_second' });
  await sendTest(app);
  expect(heardBy(first)).toEqual([`Bearer ${TOKEN}`]);
  expect(heardBy(second)).toEqual([undefined, 'Bearer tk_second']);
});

test('a token that was saved with no address stays with the one in force', async ({ scratch }) => {
  const [first, second] = [await httpService(scratch), await httpService(scratch)];
  await secretsOf(locateHome(scratch.home)).set('channels/push/token', TOKEN);
  const app = await coreOn(scratch, pushConfig(first.url));
  for (const { url } of [second, first]) {
    await app.core.config.update('owner', (document) => document.setIn(['channels', 'push', 'url'], url));
    await sendTest(app);
  }
  expect([heardBy(first), heardBy(second)]).toEqual([[`Bearer ${TOKEN}`], [undefined]]);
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
  const [first, second] = [await httpService(scratch), await httpService(scratch)];
  const app = await coreOn(scratch);
  const server = { url: `${first.url}/mcp`, headers: { Authorization: `Bearer ${FAKE}` } };
  await app.api('servers.add', { name: 'tracker', server });
  await app.api('servers.check', { name: 'tracker' });
  expect(heardBy(first)).toContain(`Bearer ${FAKE}`);
  await app.core.config.update('owner', (document) =>
    document.setIn(['servers', 'tracker', 'url'], `${second.url}/mcp`),
  );
  const { health } = await app.api('servers.check', { name: 'tracker' });
  expect(heardBy(second)).toEqual([]);
  expect(health.fault).toContain('saved for another address');
});
