import { expectAccessible } from '../support/axe';
import { browserPage, dashboard } from '../support/browser';
import { serve } from '../support/dashboard';
import { expect, test } from '../support/e2e';
import { linkIn, mailServer } from '../support/services';
import { teamConfig } from '../support/team';

const pages = (page) => page.getByRole('navigation').getByRole('link');

test('a link signs in once, leaves the address bar, and asks for the passphrase if there is one', async ({
  scratch,
}) => {
  const { page, api, newLink } = await dashboard(scratch, '');
  await expect(page.getByRole('link', { name: 'Set a passphrase' })).toBeVisible();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await expect(pages(page)).toHaveCount(7);

  await api('passphrase.set', { passphrase: 'correct horse' });
  await page.reload();
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
  const link = await newLink();
  await page.goto(link);
  await page.getByLabel('Passphrase').fill('wrong horse');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/passphrase/i);
  await expectAccessible(page);
  await page.getByLabel('Passphrase').fill('correct horse');
  await page.keyboard.press('Enter');
  await pages(page).getByText('Settings').click();
  await expect(page.getByText('30 days', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.locator('.page-header').getByRole('button', { name: 'Sign out' }).click();
  await expect(pages(page)).toHaveCount(0);
  await page.goto(link);
  await expect(page.getByRole('heading', { name: 'This link has been used, or has expired' })).toBeVisible();
});

test('a visitor is offered the app or an email, and another seat gets only the inbox and its settings', async ({
  scratch,
}) => {
  const mail = await mailServer(scratch);
  const [{ url }, page] = await Promise.all([
    serve(scratch, teamConfig('approvers: finance', mail.yaml)),
    browserPage(scratch),
  ]);
  await page.goto(`${url}/#/requests/req_abc`);
  await expect(page.getByRole('link', { name: 'Open in the Holdpoint app' })).toHaveAttribute(
    'href',
    'holdpoint://requests/req_abc',
  );
  await page.getByLabel('Email').fill('finance@example.com');
  await page.getByRole('button', { name: 'Email me a link' }).click();
  await page.goto(linkIn(await mail.to('finance')));
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(pages(page)).toHaveText(['Inbox', 'Settings']);
  expect(page.url()).toBe(`${url}/#/requests/req_abc`);

  await page.goto(`${url}/#/history`);
  await expect(page.getByText('Requests that you can decide').last()).toBeVisible();
  await pages(page).last().click();
  await expect(page.getByLabel('Theme')).toBeVisible();
  await expect(page.getByText('Block everything')).toHaveCount(0);
});
