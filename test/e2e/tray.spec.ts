import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent, textOf } from '../support/agents';
import { apiClient } from '../support/dashboard';
import { desktop, pressUntil, startSession, stopClock } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { eventually } from '../support/scratch';
import { startTray } from '../support/tray';

test.skip(process.platform !== 'linux', 'These drive the tray over D-Bus.');

const ECHOES = 'rules: [{ name: echoes, tools: srv/echo, verdict: allow }]';

async function start(scratch, config = '', env = {}) {
  const session = await startSession(scratch);
  const tray = await startTray(session.display);
  const app = await desktop(scratch, config, { session, env, args: ['--background'] });
  await tray.item('Nothing is waiting');
  const server = scratch.server('sdk-server');
  return { app, tray, server, ...(await agent(scratch, server.command)) };
}

test('the tray counts and lists requests, and approves only those that it shows in full', async ({
  scratch,
}) => {
  const { app, tray, server, call } = await start(scratch);
  const icon = async () =>
    JSON.stringify([
      await tray.property('IconName').catch(() => ''),
      await tray.property('IconPixmap').catch(() => ''),
    ]);
  const idle = await icon();
  const restart = await stopClock(app);
  call('echo', { text: 'long '.repeat(100) });
  call('deploy', { app: 'a&b_c' });
  await tray.item('2 requests waiting');
  expect(await icon()).not.toBe(idle);
  expect(await tray.labels('srv/echo')).not.toContain('Approve');
  expect(await tray.labels('srv/deploy')).toEqual([
    'No rule allows this call.',
    'app: "a&b_c"',
    expect.stringContaining('test-agent in project'),
    'Review',
    'Approve',
    'Reject',
    'Stop this agent',
  ]);

  // Just after the menu has changed, Approve only opens the card.
  await tray.choose('srv/deploy', 'Approve');
  await expect(await app.window()).toHaveURL(/#\/requests\/req_/);
  expect(server.calls()).toEqual([]);
  await restart();
  const approve = await tray.item('srv/deploy', 'Approve');
  await pressUntil(
    () => server.calls().length > 0,
    () => tray.click(approve),
  );
  expect(server.calls()[0]).toEqual({ app: 'a&b_c' });
});

test('the tray stops one agent or blocks everything, until that is lifted', async ({ scratch }) => {
  const { tray, server, call } = await start(scratch, ECHOES);
  const other = await agent(scratch, server.command, { client: 'other-agent' });
  const refund = call('refund', { amount: 5 });
  await tray.choose('srv/refund', 'Stop this agent');
  expect(textOf(await refund)).toContain('stopped this agent');
  expect((await call('echo', { text: 'stopped' })).isError).toBe(true);
  await other.call('echo', { text: 'other' });

  await tray.item('Nothing is waiting');
  await tray.choose('Stop an agent (1 stopped)', 'test-agent in project');
  await tray.item('Stop an agent');
  await tray.choose('Block everything');
  await tray.item('Every call is blocked');
  expect((await other.call('echo', { text: 'blocked' })).isError).toBe(true);
  await tray.choose('Block everything');
  await tray.item('Nothing is waiting');
  await call('echo', { text: 'resumed' });
  expect(server.calls()).toEqual([{ text: 'other' }, { text: 'resumed' }]);
});

test('the tray sets start at login, and opens a dashboard that signs in', async ({ scratch }) => {
  const opened = join(scratch.dir, 'opened');
  writeFileSync(join(scratch.folder('bin'), 'xdg-open'), `#!/bin/sh\necho "$1" > ${opened}\n`, {
    mode: 0o755,
  });
  const { tray } = await start(scratch, '', { PATH: `${scratch.folder('bin')}:${scratch.env.PATH}` });
  await tray.item('Stop an agent', 'test-agent in project');

  const entry = join(scratch.env.HOME, '.config/autostart/holdpoint.desktop');
  await tray.choose('Start at login');
  await eventually(async () => (await tray.item('Start at login')).checked);
  expect(readFileSync(entry, 'utf8')).toMatch(
    new RegExp(`^Exec=.* --home=${scratch.home} --background$`, 'm'),
  );

  await tray.choose('Open dashboard in browser');
  const [, url, token] = await eventually(
    () => existsSync(opened) && /(.+)\/#token=(.+)\n/.exec(readFileSync(opened, 'utf8')),
  );
  const { bearer } = await apiClient(url).api('session.open', { token });
  expect(await apiClient(url, bearer).api('status.get')).toMatchObject({ seat: 'owner', desktop: true });

  await tray.choose('Start at login');
  await eventually(() => !existsSync(entry));
});

test('Quit says what will be refused, and agents do not bring the app back', async ({ scratch }) => {
  const { app, tray, server, call } = await start(scratch, ECHOES);
  await app.notifications.shows(/Notifications work/);
  app.notifications.dismissAll();
  call('refund', { amount: 5 });
  await tray.item('1 request waiting');
  // A native dialog's text cannot be read from outside, so it is noted on its way.
  await app.electron.evaluate(({ dialog }) => {
    const { showMessageBox } = dialog;
    dialog.showMessageBox = (options) => ((globalThis.asked = options.detail), showMessageBox(options));
  });
  await tray.choose('Quit Holdpoint…');
  const asked = await eventually(() => app.electron.evaluate(() => globalThis.asked));
  expect(asked).toMatch(/every call .* will be refused.*Connected now: srv\..*1 request will be kept/s);
  expect(existsSync(join(scratch.home, 'autostart.json'))).toBe(true);

  await app.display.pressButton('Holdpoint', 'right');
  expect(await app.exited).toBe(0);
  expect(app.notifications.onScreen()).toBe(0);
  expect(existsSync(join(scratch.home, 'autostart.json'))).toBe(false);
  expect(textOf(await call('echo', { text: 'hi' }))).toMatch(/start Holdpoint/i);
  expect(server.calls()).toEqual([]);
});
