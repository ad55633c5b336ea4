import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agent } from '../support/agents';
import { coreOn, everythingOnDisk } from '../support/approvers';
import { serve } from '../support/dashboard';
import { FAKE, fakeToken, NAMED_FORMS } from '../support/fake-secrets';
import { startHook } from '../support/hooks';
import { FILESYSTEM_SERVER } from '../support/scratch';
import { httpService, mailServer } from '../support/services';
import { teamConfig } from '../support/team';
import { sql } from '../support/sql';
import { test } from '../support/test';

/** No mask would take this line for a secret. */
const LINE = `db:5432:shop:app:${FAKE}`;
const ALLOW_ALL =
  'builtIn: { credential-files: false, outside-project: false }\nrules: [{ name: all, tools: "*/*", verdict: allow }]';

/** Stops the app, and gives the export and every byte of the home. */
async function everythingKept(scratch, app) {
  await app.api('history.list', { search: 'anything' });
  await app.kill('SIGTERM');
  const { stdout } = await scratch.run(['audit', 'export', '--format', 'jsonl']);
  return stdout + everythingOnDisk(scratch);
}

test.for([
  ['held', 'rules: [{ name: all, tools: "*/*", verdict: ask }]'],
  ['not held', ALLOW_ALL],
])('a credential file that a server reads or writes is not kept: %s', async ([how, config], { scratch }) => {
  const app = await serve(scratch, config);
  const path = join(scratch.project, '.pgpass');
  writeFileSync(path, `${LINE}\n`);
  const { call } = await agent(scratch, [process.execPath, FILESYSTEM_SERVER, scratch.project]);
  async function run(tool, args) {
    const result = call(tool, args);
    if (how === 'held') {
      const [request] = await app.pending();
      await app.api('card.get', request);
      await app.approve(request);
    }
    return JSON.stringify(await result);
  }
  expect(await run('read_text_file', { path })).toContain(LINE);
  await run('edit_file', { path, edits: [{ oldText: LINE, newText: `${LINE}x` }] });
  await run('write_file', { path, content: `${LINE}y` });
  // Its card compares it with the call before.
  await run('write_file', { path: join(scratch.project, 'notes.md'), content: 'ordinary words' });
  const kept = await everythingKept(scratch, app);
  expect(kept.includes(FAKE)).toBe(false);
  expect(kept.includes(path) && kept.includes('ordinary words')).toBe(true);
});

test("what an agent's own tools put into a credential file is not kept", async ({ scratch }) => {
  const app = await serve(scratch, ALLOW_ALL);
  const calls = [
    ['Bash', `echo '${LINE}' >> ~/.pgpass && chmod 600 ~/.pgpass`],
    ['Bash', `cat > ~/.netrc <<EOF\n${LINE}\nEOF`],
    ['Bash', `X=${LINE}; printf '%s' "$X" | tee .env`],
    ['Bash', `bash -c "sed -i 's/old/${FAKE}/' .env"`],
    ['Bash', `python3 -c "open('.env', 'w').write('${LINE}')"`],
    ['Write', { file_path: '.env', content: LINE }],
    ['apply_patch', `*** Begin Patch\n*** Add File: .env\n+${LINE}\n*** End Patch`],
  ];
  for (const [tool_name, args] of calls) {
    await startHook(scratch, 'codex', args, { fields: { tool_name } }).answer;
  }
  expect((await everythingKept(scratch, app)).includes(FAKE)).toBe(false);
  const rows = await sql(scratch, 'SELECT arguments FROM events WHERE arguments NOT NULL ORDER BY seq');
  expect(rows).toHaveLength(calls.length);
  expect(rows[0].arguments).toContain("echo '••••••' >> ~/.pgpass && chmod 600 ~/.pgpass");
  expect(rows.at(-1).arguments).toContain('Add File: .env');
});

test("a search's lines from a credential file are not kept, nor is any named form", async ({ scratch }) => {
  const app = await serve(scratch, ALLOW_ALL);
  const { call } = await agent(scratch, scratch.server().command);
  const found = `src/db.ts:3:connect()\n.pgpass:1:${LINE}`;
  const diff = `diff --git a/.env b/.env\n+${LINE}\ndiff --git a/a.ts b/a.ts\n+export {}`;
  for (const text of [found, diff, ...NAMED_FORMS]) await call('echo', { text });
  const kept = await everythingKept(scratch, app);
  expect(kept.includes(FAKE)).toBe(false);
  expect(kept.includes('src/db.ts:3:connect()') && kept.includes('+export {}')).toBe(true);
});

test('a random token is on the card and reaches the server, and is kept nowhere in clear', async ({
  scratch,
}) => {
  const token = fakeToken('held');
  let app = await serve(scratch, '');
  const server = scratch.server();
  const { call } = await agent(scratch, server.command);
  const result = call('refund', { amount: 1, memo: token, holdpoint_reason: `They sent ${token} today.` });
  const [request] = await app.pending();
  await app.kill('SIGTERM');
  app = await serve(scratch);
  const card = await app.api('card.get', request);
  expect(card.request.reason.text).toContain(token);
  expect(JSON.stringify(card.evidence.fields)).toContain(token);
  await app.approve(request, { note: `Use ${token} once.` });
  expect(JSON.stringify(await result)).toContain(`Use ${token} once.`);
  expect(server.calls()).toEqual([{ amount: 1, memo: token }]);
  const kept = await everythingKept(scratch, app);
  expect(kept.includes(token)).toBe(false);
  const [{ detail }] = await sql(scratch, "SELECT detail FROM events WHERE kind = 'approved'");
  expect(detail).toContain(request.hash);
  expect((await scratch.run(['audit', 'verify'])).code).toBe(0);
});

test('a message to an approver has no more than the log', async ({ scratch }) => {
  const [hook, mail] = [await httpService(scratch), await mailServer(scratch)];
  const channels = `webhook: { url: "${hook.url}" }, email: { host: 127.0.0.1, port: ${mail.port}, from: gate@example.com }`;
  const app = await coreOn(scratch, teamConfig('approvers: finance', channels));
  const secrets = { signingSecret: `whsec_${'A'.repeat(32)}` };
  await app.api('channels.save', { channel: 'webhook', settings: { url: hook.url }, secrets });
  const { call } = await agent(scratch, scratch.server().command);
  call('save', { path: '.pgpass', content: LINE });
  call('send', { memo: fakeToken('sent') });
  const sent = () => JSON.stringify([hook.received, mail.mails]);
  await Promise.all([hook.nth(2), mail.to('finance', 2)]);
  expect(sent()).toContain('.pgpass');
  expect(sent()).not.toMatch(new RegExp(`${FAKE}|${fakeToken('sent')}`));
});
