// What Holdpoint says of a call that the client runs itself, and which edits it takes for one.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { serve } from '../support/dashboard';
import { HOOK_CLIENTS, startHook } from '../support/hooks';
import { test } from '../support/test';

const FORCE_PUSH = 'git push --force origin main';
const ASK_ABOUT_ALL = 'rules: [{ name: all, tools: "*/*", verdict: ask }]';
const AFTER = {
  'claude-code': 'PostToolUse',
  codex: 'PostToolUse',
  gemini: 'AfterTool',
  cursor: 'postToolUse',
};

const send = (scratch, client, hook_event_name, args, fields) =>
  startHook(scratch, client, args, { fields: { hook_event_name, ...fields } }).answer;
const endings = (app) =>
  expect.poll(async () =>
    (await app.api('history.list', {})).entries
      .filter(({ outcome }) => outcome === 'ran')
      .map(({ ending }) => ending),
  );

test.for(Object.keys(HOOK_CLIENTS))(
  '%s: a call has run only once the client says so',
  async (client, { scratch }) => {
    const app = await serve(scratch, '');
    await startHook(scratch, client, 'cd src').answer;
    await startHook(scratch, client, 'npm test').answer;
    await send(scratch, client, AFTER[client], 'cd src', { cwd: scratch.dir });
    await endings(app).toEqual([null, 'completed']);

    const hook = startHook(scratch, client, FORCE_PUSH);
    const [request] = await app.pending();
    await app.approve(request);
    await hook.answer;
    startHook(scratch, client, FORCE_PUSH, { fields: { session_id: 'other', conversation_id: 'other' } });
    expect((await app.pending())[0].twin.ran).toBe('may have run');
    await send(scratch, client, AFTER[client], FORCE_PUSH);
    await app.reaches(request, 'completed');
    await expect.poll(async () => (await app.pending())[0].twin.ran).toBe('already ran');
  },
);

test('an event after a call never blocks, with no gate or with input that cannot be read', async ({
  scratch,
}) => {
  expect((await send(scratch, 'claude-code', 'PostToolUse', 'ls')).text).toBe('{}');
  expect((await send(scratch, 'claude-code', 'PostToolUse', { raw: '"ls"' })).text).toBe('{}');
});

describe("a call that Claude Code's own prompt asks about too", () => {
  async function prompted(scratch, fields) {
    const app = await serve(scratch, '');
    const event = (name, more) => send(scratch, 'claude-code', name, 'make a', { ...fields, ...more });
    await event('PreToolUse', { tool_use_id: 'toolu_1' });
    return { app, event, ran: (name = 'PostToolUse') => event(name, { tool_use_id: 'toolu_1' }) };
  }

  test('is settled by a yes there, even after a rejection here', async ({ scratch }) => {
    const { app, event, ran } = await prompted(scratch);
    const answer = event('PermissionRequest');
    const [request] = await app.pending();
    await app.reject(request);
    expect((await answer).text).toContain('Holdpoint did not let it run');
    expect(await app.reaches(request, 'rejected')).toMatchObject({ mayRunAnyway: true });
    await ran('PostToolUseFailure');
    expect((await app.reaches(request, 'failed')).ending).toContain('too late');
    const { rules } = await app.api('history.overview', { dayStarts: [0] });
    expect(rules).toMatchObject([{ approved: 0, rejected: 1 }]);
  });

  test('leaves no card if it ended before its hook was heard', async ({ scratch }) => {
    const { app, event, ran } = await prompted(scratch);
    await ran();
    await event('PermissionRequest');
    expect(await app.list()).toMatchObject([{ state: 'completed' }]);
  });

  test('is not said to have run as edited when the original was running already', async ({ scratch }) => {
    const { app, event, ran } = await prompted(scratch);
    const answer = event('PermissionRequest');
    const [request] = await app.pending();
    await app.approve(request, { arguments: '{"command":"make b"}' });
    await answer;
    await ran();
    expect((await app.reaches(request, 'completed')).ending).toContain('without the edit');
  });

  test('is withdrawn by a no there, which only the transcript tells', async ({ scratch }) => {
    const transcript_path = join(scratch.dir, 'session.jsonl');
    const { app, event } = await prompted(scratch, { transcript_path });
    event('PermissionRequest');
    const [request] = await app.pending();
    const row = {
      message: { content: [{ tool_use_id: 'toolu_1' }] },
      toolDenialKind: 'user-rejected',
      toolDenialBeforeRun: true,
    };
    appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
    expect(await app.reaches(request, 'cancelled')).not.toHaveProperty('mayRunAnyway');
    await endings(app).toEqual(['unsent']);
  });
});

test("Esc in Codex withdraws that turn's cards, and no others", async ({ scratch }) => {
  const app = await serve(scratch, ASK_ABOUT_ALL);
  const hooks = ['one', 'two'].map((turn_id) =>
    startHook(scratch, 'codex', `make ${turn_id}`, { fields: { turn_id } }),
  );
  await app.pending(2);
  await hooks[0].kill();
  await send(scratch, 'codex', 'Interrupt', {}, { turn_id: 'one', tool_name: undefined });
  await expect
    .poll(() => app.list('pending'))
    .toMatchObject([{ brief: expect.stringContaining('make two') }]);
});

test("Cursor's report of a call that was blocked as pending leaves its card open", async ({ scratch }) => {
  const app = await serve(scratch, 'wait: 1s');
  await startHook(scratch, 'cursor', FORCE_PUSH).answer;
  await send(scratch, 'cursor', 'postToolUseFailure', FORCE_PUSH, { failure_type: 'permission_denied' });
  await app.approve((await app.pending())[0]);
  expect((await startHook(scratch, 'cursor', FORCE_PUSH).answer).granted).toBe(true);
});

test.for([
  [
    'cursor',
    'Write',
    { file_path: 'a', content: 'x' },
    [{ content: 'y' }, { file_path: 1 }],
    { file_path: 'b' },
  ],
  [
    'cursor',
    'Shell',
    { command: 'a', timeout: 5 },
    [{ timeout: undefined }, { timeout: -1 }, { env: {} }],
    { timeout: 9 },
  ],
  ['codex', 'Bash', { command: 'a' }, [{ workdir: '/tmp' }], { command: 'b' }],
  ['claude-code', 'run_in_terminal', { command: 'a', mode: 'sync' }, [{ mode: 'x' }], { command: 'b' }],
])(
  '%s takes only the edits to %s that it would honour',
  async ([client, tool_name, args, ignored, taken], { scratch }) => {
    const app = await serve(scratch, ASK_ABOUT_ALL);
    const hook = startHook(scratch, client, args, { fields: { tool_name } });
    const [request] = await app.pending();
    const edited = (change) => JSON.stringify({ ...args, ...change });
    for (const change of ignored) {
      const { refusal } = await app.api('card.draft', { id: request.id, text: edited(change) });
      expect(refusal).toContain('would ignore');
      await expect(app.approve(request, { arguments: edited(change) })).rejects.toThrow('would ignore');
    }
    await app.api('card.draft', { id: request.id, text: edited(taken) });
    await app.approve(request, { arguments: edited(taken) });
    expect((await hook.answer).edited).toEqual({ ...args, ...taken });
  },
);

test("Cursor's calls to a server that is not behind Holdpoint are judged, and take no edit", async ({
  scratch,
}) => {
  const app = await serve(scratch, ASK_ABOUT_ALL);
  const call = (command) =>
    send(
      scratch,
      'cursor',
      'beforeMCPExecution',
      { raw: JSON.stringify('{"id":7}') },
      { tool_name: 'close', mcp_server_name: 'tracker', command },
    );
  expect((await call('/Users/Jo Doe/.holdpoint/bin/holdpoint wrap --name tracker -- node t.js')).text).toBe(
    '{}',
  );
  const answer = call('/usr/bin/node /srv/holdpoint wrap.js');
  const [request] = await app.pending();
  expect(request).toMatchObject({ tool: 'mcp__tracker__close', editable: [] });
  await app.reject(request, 'Keep it open.');
  expect((await answer).blocked).toContain('Keep it open.');
});

test("the rules read VS Code's and Devin's tools, when those run Claude Code's hook", async ({ scratch }) => {
  const app = await serve(scratch, '');
  const outside = '/etc/hosts';
  for (const [tool_name, args, rule, env] of [
    ['run_in_terminal', FORCE_PUSH, 'force-push'],
    ['create_file', { filePath: outside, content: '' }, 'outside-project'],
    ['multi_replace_string_in_file', { replacements: [{ filePath: outside }] }, 'outside-project'],
    [
      'apply_patch',
      { input: `*** Begin Patch\n*** Delete File: ${outside}\n*** End Patch` },
      'outside-project',
    ],
    ['exec', FORCE_PUSH, 'force-push', { DEVIN_PROJECT_DIR: scratch.project }],
    ['write', { file_path: outside }, 'outside-project', { DEVIN_PROJECT_DIR: scratch.project }],
  ]) {
    const hook = startHook(scratch, 'claude-code', args, {
      fields: { tool_name, session_id: undefined },
      env,
    });
    const [request] = await app.pending();
    expect(request.asks.map((ask) => ask.rule).join(), tool_name).toContain(rule);
    await app.reject(request);
    const { blocked, text } = await hook.answer;
    expect(blocked).toContain('rejected');
    expect(JSON.parse(text).decision).toBe(env && 'block');
  }
});
