import { agent } from '../support/agents';
import { desktop, launch, pressUntil, startSession } from '../support/desktop';
import { expect, test } from '../support/e2e';
import { eventually, sleep } from '../support/scratch';

test.skip(process.platform !== 'linux', 'These type on an X server, and read a Linux session bus.');

async function start(scratch, options) {
  const session = await startSession(scratch, options);
  const { display } = session;
  display.start('openbox');
  await eventually(() => display.tries('xdotool', 'get_desktop'), 'the window manager');
  const app = await desktop(scratch, '', { session, args: ['--background'] });
  const server = scratch.server('sdk-server');
  return { app, session, ...session, server, ...(await agent(scratch, server.command)) };
}

/** Gives the window the keyboard, as a Wayland compositor does unasked, and types what was meant for another. */
async function expectKeysIgnoredUntilClick({ app, display, server }) {
  const page = await app.window();
  await expect(page.getByRole('button', { name: 'Approve', exact: true })).toBeEnabled();
  const id = await display.window('.1. Holdpoint');
  display.run('xdotool', 'windowactivate', '--sync', id);
  await sleep(700);
  display.run('xdotool', 'key', 'ctrl+Return', 'e', 'r', 'Tab', 'space', 'Return', 'ctrl+w');
  await expect(page.getByText('Click this window to use its keys')).toBeVisible();
  await sleep(300);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(await app.list('pending')).toHaveLength(1);
  expect(server.calls()).toEqual([]);

  await page.locator('.card-body').click({ position: { x: 4, y: 4 } });
  await expect(page.getByText('Click this window to use its keys')).toBeHidden();
  await pressUntil(
    () => server.calls().length > 0,
    () => display.run('xdotool', 'key', 'ctrl+Return'),
  );
  expect(server.calls()).toEqual([{ amount: 5 }]);
}

test("a notification's first button decides nothing, nor do the keys that follow it", async ({ scratch }) => {
  const parts = await start(scratch);
  const { display, notifications, call } = parts;
  // dunst forgets the order of the buttons.
  const bus = display.start('dbus-monitor', ["member='Notify'"]);
  await eventually(() => bus.output().includes('NameLost'), 'the bus monitor');
  call('refund', { amount: 5 });
  const shown = await notifications.shows(/amount: 5/);
  const actions = await eventually(() => /amount: 5.*?array \[(.*?)\]/s.exec(bus.output())?.[1]);
  const labels = [...actions.matchAll(/"(.*)"/g)].map(([, text]) => text).filter((_, at) => at % 2 === 1);
  expect(labels).toEqual(['Open', 'Review', 'Reject', 'Approve']);
  notifications.press(shown, 'Review');
  await expectKeysIgnoredUntilClick(parts);
});

test('a window that opened by itself ignores keys until it is clicked', async ({ scratch }) => {
  const parts = await start(scratch, { notifications: false });
  parts.call('refund', { amount: 5 });
  await expectKeysIgnoredUntilClick(parts);
});

test('so does one that a link opened, since any program can open a link', async ({ scratch }) => {
  const parts = await start(scratch);
  parts.call('refund', { amount: 5 });
  await parts.notifications.shows(/amount: 5/);
  await launch(scratch, parts.session, ['holdpoint://requests']).exited;
  await expectKeysIgnoredUntilClick(parts);
});

test('starting Holdpoint again gives that window its keys, with no pointer', async ({ scratch }) => {
  const { app, session, display, server, call } = await start(scratch, { notifications: false });
  call('refund', { amount: 5 });
  await app.window();
  const id = await display.window('.1. Holdpoint');
  await launch(scratch, session, []).exited;
  display.run('xdotool', 'windowactivate', '--sync', id);
  await pressUntil(
    () => server.calls().length > 0,
    () => display.run('xdotool', 'key', 'ctrl+Return'),
  );
});
