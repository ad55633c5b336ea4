// "Ask the agent again": the ask reaches the agent, and only its own resend is linked to it.
import { expect } from 'vitest';
import { agent, requestIdIn, textOf } from '../support/agents';
import { coreOn } from '../support/approvers';
import { startHook } from '../support/hooks';
import { test } from '../support/test';

const CONFIG = 'wait: 50ms\nrules: [{ name: echoes, tools: "*/echo", verdict: allow }]';
const BOB = { to: 'Bob', body: 'refund' };
const CAROL = { to: 'Carol', body: 'charge' };

/** Lets a note expire for each of `calls`. `send` gives the new request, with what the agent was told. */
async function expired(scratch, calls, options) {
  const app = await coreOn(scratch, CONFIG);
  const server = scratch.server();
  const client = await agent(scratch, server.command, options);
  const find = async (id) => (await app.list()).find((request) => request.id === id);
  async function send(args) {
    const result = await client.call('send_note', args);
    return { ...(await find(requestIdIn(result))), told: textOf(result) };
  }
  const ids = [];
  for (const args of calls) ids.push((await send(args)).id);
  app.skip(16 * 60_000);
  for (const id of ids) await app.reaches({ id }, 'expired');
  const ask = async (id) => (await app.api('requests.reissue', { id })).prompt;
  return { ...client, app, server, ids, send, find, ask };
}

test('another call to the tool is not the resend, and its reply carries the ask', async ({ scratch }) => {
  const { ids, send, find, ask } = await expired(scratch, [BOB]);
  const prompt = await ask(ids[0]);
  const carol = await send(CAROL);
  expect(carol.reissues).toBeUndefined();
  expect(carol.told).toContain(prompt);
  expect((await send({ to: 'Dan', body: 'invite' })).reissues).toBeUndefined();

  const bob = await send(BOB);
  expect(bob.reissues).toBe(ids[0]);
  expect(bob.reissueGuessed).toBeUndefined();
  expect((await find(ids[0])).reissue.request).toBe(bob.id);
});

test('a similar call from an agent that has not been asked yet is not the resend', async ({ scratch }) => {
  const { ids, send, ask } = await expired(scratch, [BOB]);
  const prompt = await ask(ids[0]);
  const similar = await send({ ...BOB, to: 'Carol' });
  expect(similar.reissues).toBeUndefined();
  expect(similar.told).toContain(prompt);
});

test.for([
  ['the same', (args) => args],
  ['fresh', (args) => ({ ...args, body: `${args.body} today` })],
])(
  'two resends in the other order, with %s arguments, keep their own asks',
  async ([, again], { scratch }) => {
    const { ids, send, call, ask } = await expired(scratch, [BOB, CAROL]);
    for (const id of ids) await ask(id);
    await call('echo');
    expect((await send(again(CAROL))).reissues).toBe(ids[1]);
    expect((await send(again(BOB))).reissues).toBe(ids[0]);
  },
);

test('a call that is as like one ask as another is linked only if it names one', async ({ scratch }) => {
  const { ids, send, call, ask } = await expired(scratch, [BOB, { ...BOB, to: 'Carol' }]);
  for (const id of ids) await ask(id);
  await call('echo');
  expect((await send({ ...BOB, to: 'Dan' })).reissues).toBeUndefined();
  expect((await send({ to: 'Eve', holdpoint_reason: `As asked in ${ids[1]}.` })).reissues).toBe(ids[1]);
});

test('a likely resend is marked as a guess, and gives way to a certain one', async ({ scratch }) => {
  const { ids, send, call, find, ask } = await expired(scratch, [BOB]);
  await ask(ids[0]);
  await call('echo');
  const likely = await send({ ...BOB, to: 'Carol' });
  expect(likely).toMatchObject({ reissues: ids[0], reissueGuessed: true });
  const certain = await send(BOB);
  expect((await find(ids[0])).reissue).toEqual(expect.objectContaining({ request: certain.id }));
  expect((await find(ids[0])).reissue.guessed).toBeUndefined();
  expect((await find(likely.id)).reissues).toBeUndefined();
});

test('an agent that has sent it again already is not asked for a third', async ({ scratch }) => {
  const { ids, send, call, find, ask } = await expired(scratch, [BOB]);
  expect((await send(BOB)).told).toContain('expired');
  const resent = await send(BOB);
  await ask(ids[0]);
  expect(textOf(await call('echo'))).toBe('{}');
  expect((await find(ids[0])).reissue.request).toBe(resent.id);
});

test("the ask goes with the agent's next shell command too", async ({ scratch }) => {
  const { ids, ask } = await expired(scratch, [BOB], { client: 'codex-mcp-client' });
  const prompt = await ask(ids[0]);
  expect((await startHook(scratch, 'claude-code', 'make').answer).text).not.toContain(ids[0]);
  expect((await startHook(scratch, 'codex', 'make').answer).note).toBe(prompt);
});

test('the ask is kept for the session that made the call, while that is connected', async ({ scratch }) => {
  const { ids, server, call, ask } = await expired(scratch, [BOB]);
  const second = await agent(scratch, server.command);
  const elsewhere = await agent(scratch, server.command, { name: 'other' });
  const prompt = await ask(ids[0]);
  expect(textOf(await second.call('echo'))).toBe('{}');
  expect(textOf(await elsewhere.call('echo'))).toBe('{}');
  expect(textOf(await call('echo'))).toContain(prompt);
});
