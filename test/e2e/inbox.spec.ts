import { agent, textOf } from '../support/agents';
import { expectAccessible } from '../support/axe';
import { dashboard } from '../support/browser';
import { expect, test } from '../support/e2e';

const CONFIG = 'wait: 5m\nrules: [{ name: brief, tools: srv/count, verdict: ask, expiry: 1s }]';

async function start(scratch, options) {
  const server = scratch.server();
  const [app, { call }] = await dashboard(scratch, CONFIG, options).then(async (started) => [
    started,
    await agent(scratch, server.command),
  ]);
  const { page } = app;
  /** Makes a call, and gives its request once that is held. */
  async function hold(tool, args) {
    const before = (await app.list('pending')).length;
    const result = call(tool, args, { timeout: 300_000 });
    return { ...(await app.pending(before + 1)).at(-1), result };
  }
  const rows = page.getByRole('list', { name: 'Waiting' }).getByRole('link');
  const button = (name) => page.getByRole('button', { name, exact: true });
  return { ...app, server, call, hold, rows, button, card: page.locator('article.card') };
}

/** Holds every arming delay open, however slow the machine is, until the returned function is called. */
async function stopArming(page) {
  await page.evaluate(() => {
    const schedule = window.setTimeout;
    const waiting = [];
    window.setTimeout = (work, ms) => (ms === 500 ? -waiting.push(work) : schedule(work, ms));
    window.arm = () => waiting.splice(0).forEach((work) => work());
  });
  return () => page.evaluate(() => window.arm());
}

test('the empty inbox runs the demo, and its first card opens by itself', async ({ scratch }) => {
  const { page } = await dashboard(scratch, '');
  const problems = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  await expect(page.getByRole('link', { name: 'Set up your agents' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(page.getByRole('list', { name: 'Waiting' }).getByRole('link')).toHaveCount(4);
  await expect(page).toHaveTitle('(4) Holdpoint');
  await expect(page.locator('article.card')).toContainText('Discards 120 uncommitted lines');
  await expectAccessible(page);
  await page.getByRole('link', { name: /write_file/ }).click();
  await expect(page.locator('article.card .monaco-diff-editor .line-insert').first()).toBeAttached();
  await expectAccessible(page);
  expect(problems).toEqual([]);
});

test('no stray key, early click or second click approves', async ({ scratch }) => {
  const { page, server, hold, card, button, ...app } = await start(scratch);
  await expect(page.getByText('Nothing is waiting').last()).toBeVisible();
  const arm = await stopArming(page);
  const first = await hold('refund', { amount: 1 });
  const second = await hold('refund', { amount: 2 });
  await expect(card).toContainText(first.id);
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('BODY');
  const approve = button('Approve');

  await page.keyboard.press('Control+Enter');
  await approve.click({ force: true });
  // A press that began too early does not count when it ends.
  await page.mouse.down();
  await arm();
  await expect(approve).toBeEnabled();
  await page.mouse.up();
  await approve.blur();
  for (const key of ['Enter', 'Space', 'y', 'a']) await page.keyboard.press(key);
  // Nor does the click that brings the window forward.
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await expect(approve).toBeDisabled();
  await approve.click({ force: true });
  await arm();
  await expect(approve).toBeEnabled();
  expect(await app.list('pending')).toHaveLength(2);

  await approve.dblclick();
  await app.reaches(first, 'completed');
  await expect(card).toContainText(first.id);
  await page.keyboard.press('j');
  await expect(card).toContainText(second.id);
  for (const key of ['Enter', 'Space', 'Control+Enter']) await page.keyboard.press(key);
  await page.keyboard.press('r');
  await page.getByLabel('Reason for rejecting').fill('Only one');
  await page.keyboard.press('Enter');
  expect(textOf(await second.result)).toContain('Only one');
  expect(server.calls()).toEqual([{ amount: 1 }]);
});

test('nothing moves under the pointer, and an arrival takes neither the card nor the focus', async ({
  scratch,
}) => {
  const { page, hold, rows, card, ...app } = await start(scratch);
  const [first, second, third] = [
    await hold('refund', { amount: 1 }),
    await hold('echo', { n: 2 }),
    await hold('echo', { n: 3 }),
  ];
  await rows.nth(2).click();
  await expect(card).toContainText(third.id);
  await page.getByLabel('Note to the agent').focus();
  const boxes = () =>
    Promise.all(
      [rows.nth(2), page.getByRole('group', { name: 'Decision' })].map((part) => part.boundingBox()),
    );
  const before = await boxes();

  await app.reject(first);
  await app.approve(second);
  await hold('send_note', { to: 'finance' });
  await app.api('gate.stopAgent', { client: 'another', project: null, stopped: true });
  await expect(rows).toHaveText([/Rejected/, /Completed/, /n: 3/, /finance/]);
  await expect(page.getByText('another is stopped')).toBeVisible();
  expect(await boxes()).toEqual(before);
  await expect(card).toContainText(third.id);
  await expect(page.getByLabel('Note to the agent')).toBeFocused();

  await card.hover();
  await expect(rows).toHaveText([/n: 3/, /finance/]);
  await page.getByRole('tab', { name: 'Settled' }).click();
  await expect(page.getByRole('list', { name: 'Settled' }).getByRole('link')).toHaveText([
    /Completed/,
    /Rejected/,
  ]);
});

test('the keyboard alone reviews a request, and Monaco stays unloaded', async ({ scratch }) => {
  const { page, server, hold, card, button } = await start(scratch);
  const [first, second] = [await hold('refund', { amount: 1 }), await hold('send_note', { to: 'a\u202Eb' })];
  await expect(card).toContainText(first.id);
  await expect(page.getByRole('link', { name: /send_note/ })).toContainText('U+202E');
  await page.keyboard.press('j');
  await expect(card).toContainText(second.id);
  await page.keyboard.press('k');
  await expect(card).toContainText(first.id);
  await expect(button('Approve')).toBeEnabled();

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await page.keyboard.press('Control+Enter');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(server.calls()).toEqual([]);
  await page.keyboard.press('Control+Enter');
  expect(textOf(await first.result)).toContain('refunded 1');
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(loaded.filter((name) => /monaco|worker/.test(name))).toEqual([]);
});

test('similar requests are decided together, and only those that were shown and ticked', async ({
  scratch,
}) => {
  const { page, server, hold, button, ...app } = await start(scratch);
  const script = `${'echo fine\n'.repeat(30)}the last line`;
  const requests = [];
  for (const args of [{ to: 'a' }, { to: 'b' }, { to: 'c' }, { to: 'd' }, { to: 'e', body: script }]) {
    requests.push(await hold('send_note', args));
  }
  const [, unticked, settledMeanwhile, , long] = requests;
  await button('Review 5 similar').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel(`Include ${long.id}`)).not.toBeChecked();
  await dialog.getByLabel(`All arguments of ${long.id}`).click();
  await expect(dialog).toContainText('the last line');
  await expectAccessible(page);

  await dialog.getByLabel(`Include ${unticked.id}`).uncheck();
  await app.reject(settledMeanwhile);
  await hold('send_note', { to: 'late' });
  await button('Approve 2').click();
  await Promise.all([requests[0].result, requests[3].result]);
  await expect(button('Approve 0')).toBeDisabled();
  await dialog.getByLabel('Include all').check();
  await dialog.getByLabel('Note to the agents').fill('Not these');
  await button('Reject 2').click();
  expect(textOf(await long.result)).toContain('Not these');
  await expect(dialog).toHaveCount(0);
  expect(server.calls()).toEqual([{ to: 'a' }, { to: 'd' }]);
  expect(await app.list('pending')).toMatchObject([{ brief: expect.stringContaining('late') }]);
});

test('what ended while nobody looked is listed until it is cleared', async ({ scratch }) => {
  const { page, call, hold, ...app } = await start(scratch);
  await app.approve(await hold('refund', { amount: 1 }));
  await call('count');
  const missed = page.getByRole('list', { name: 'While you were away' }).getByRole('link');
  await expect(missed).toHaveText([/count.*Expired/]);
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect(missed).toHaveCount(0);
  await page.reload();
  await page.getByRole('tab', { name: 'Waiting' }).click();
  await expect(page.getByText('No waiting requests')).toBeVisible();
  await expect(missed).toHaveCount(0);
});

test('one agent can be stopped, and everything blocked, until it is lifted', async ({ scratch }) => {
  const { page, server, call, hold, button } = await start(scratch);
  const held = await hold('refund', { amount: 1 });
  await expect(page.getByRole('link', { name: /refund/ })).toBeVisible();
  await button('More about this request').click();
  await page.getByRole('menuitem', { name: 'Stop this agent…' }).click();
  await button('Stop this agent').click();
  expect(textOf(await held.result)).toContain('stopped this agent');
  await button('Resume').click();
  await expect(button('Resume')).toHaveCount(0);

  await button('Inbox actions').click();
  await page.getByRole('menuitem', { name: 'Block everything…' }).click();
  await button('Block everything').click();
  await expect(page.getByText('Everything is blocked')).toBeVisible();
  expect(textOf(await call('echo'))).toContain('blocked every call');
  await button('Unblock').click();
  await expect(button('Unblock')).toHaveCount(0);
  await hold('refund', { amount: 2 });
  expect(server.calls()).toEqual([]);
});

test('a browser that was asked to notifies of a new request, and leads to its card', async ({ scratch }) => {
  const { page, hold, card, ...app } = await start(scratch, { permissions: ['notifications'] });
  await hold('refund', { amount: 1 });
  await expect(card).toBeVisible();
  await page.keyboard.press('6');
  await page.getByRole('switch', { name: 'Notify me in this browser' }).click();
  await expect(page.getByRole('switch', { name: 'Notify me in this browser' })).toBeChecked();
  // A headless browser has no background, and no desktop to show a notification on.
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = class extends EventTarget {
      constructor(title) {
        super();
        window.shown.push(Object.assign(this, { title, close: () => (this.closed = true) }));
      }
    };
  });
  const shown = () => page.evaluate(() => window.shown.map(({ title, closed }) => ({ title, closed })));
  const note = await hold('send_note', { to: 'finance' });
  await expect.poll(shown).toEqual([{ title: 'srv/send_note needs your approval' }]);
  await page.evaluate(() => window.shown[0].dispatchEvent(new Event('click')));
  await expect(card).toContainText(note.id);
  await app.reject(note);
  await expect.poll(shown).toMatchObject([{ closed: true }]);
});

test('a lost connection is said plainly, and the page catches up when it is back', async ({ scratch }) => {
  const { page, call, rows, url, kill } = await start(scratch);
  await expect(page.getByText('No waiting requests')).toBeVisible();
  await kill();
  await expect(page.getByRole('alert')).toContainText('Not connected to Holdpoint');
  scratch.start(['serve', '--port', new URL(url).port]);
  await expect(page.getByText('Not connected to Holdpoint')).toHaveCount(0);
  await expect(async () => {
    call('refund', { amount: 1 });
    await expect(rows.first()).toBeVisible({ timeout: 3000 });
  }).toPass();
});

test('on a phone the list and the card take turns, and no page is wider than the screen', async ({
  scratch,
}) => {
  const phone = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };
  const { page, server, hold, rows, card, button } = await start(scratch, phone);
  const held = await hold('refund', { amount: 900 });
  await expect(rows).toHaveCount(1);
  await expect(card).toHaveCount(0);
  await expectAccessible(page);
  await rows.tap();
  await expect(rows).toBeHidden();
  await expect(button('Approve')).toBeInViewport({ ratio: 1 });
  await button('Approve').tap();
  await held.result;
  expect(server.calls()).toEqual([{ amount: 900 }]);

  await page.getByRole('link', { name: 'Inbox', exact: true }).tap();
  for (const name of ['History', 'Policy', 'Servers', 'Setup', 'Settings']) {
    await page.getByRole('navigation').getByRole('link', { name }).tap();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    expect(await page.locator('.page-body').evaluate((body) => body.scrollWidth), name).toBeLessThanOrEqual(
      375,
    );
  }
});
