// Takes the README's screenshots from the built app, in real Electron, with the demo's requests.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { register } from 'tsx/esm/api';

register();
const { desktop } = await import('../test/support/desktop.ts');
const { ROOT, Scratch } = await import('../test/support/scratch.ts');

const SCREEN = { width: 1220, height: 820, deviceScaleFactor: 1.5, mobile: false };

const FOLDER = join(ROOT, 'docs/images');

mkdirSync(FOLDER, { recursive: true });
const scratch = new Scratch();
try {
  const { page, ...app } = await desktop(scratch);
  // Playwright's own screenshots of Electron are always at the display's scale.
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Emulation.setDeviceMetricsOverride', SCREEN);
  const go = (route) => page.evaluate((hash) => (globalThis.location.hash = hash), route);

  async function shoot(name, colorScheme) {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 0);
    await page.locator('[data-arming], [aria-label=Loading]').first().waitFor({ state: 'detached' });
    // Monaco colours its text a moment after it draws it.
    await page.waitForTimeout(1500);
    const { data } = await devTools.send('Page.captureScreenshot');
    writeFileSync(join(FOLDER, `${name}.png`), data, 'base64');
    console.log(`docs/images/${name}.png`);
  }

  async function showCard({ id }) {
    await go(`/requests/${id}`);
    await page.locator('article.card', { hasText: id }).waitFor();
  }

  await app.api('demo.start');
  const [reset, overwrite, refund, update] = await app.pending(4);
  await showCard(reset);
  await shoot('inbox', 'light');
  await shoot('inbox-dark', 'dark');
  await showCard(overwrite);
  await page.locator('.line-insert').first().waitFor({ state: 'attached' });
  await shoot('file-diff', 'dark');

  await app.reject(refund, 'The duplicate charge was $480, not $4,800.');
  await app.approve(update);
  await app.reaches(update, 'completed');
  await go('/history');
  await page.getByRole('table').getByRole('link', { name: refund.tool }).first().click();
  await shoot('history', 'light');
  // With its last answer, the demo removes its folder.
  await app.reject(reset);
  await app.reject(overwrite);
} finally {
  await scratch.dispose();
}
