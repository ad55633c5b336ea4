import { expect } from 'vitest';
import { agent } from '../support/agents';
import { serve } from '../support/dashboard';
import { manualClock, openCore } from '../support/in-process';
import { askedBy, attempt, callOf } from '../support/policy';
import { test } from '../support/test';

const HOUR = 3_600_000;
const rule = ({ name = 'small', tools = 'srv/refund', sum = 'args.amount', per = '1d' } = {}) =>
  `{ name: ${name}, tools: ${tools}, when: args.amount <= 100, verdict: allow, limit: { sum: '${sum}', max: 500, per: ${per} } }`;
const rules = (...each) => `rules: [${each.map(rule).join(', ')}]\n`;

async function save(app, text) {
  await app.api('policy.save', { version: (await app.api('policy.get')).version, text });
}

async function start(scratch, config) {
  const app = await serve(scratch, config);
  const server = scratch.server();
  const one = await agent(scratch, server.command);
  await one.client.listTools();
  async function approve(tool, ...calls) {
    for (const args of calls) {
      await app.reaches(await app.approve(await attempt(app, one, tool, args)), 'completed');
    }
  }
  const suggested = async () => (await app.api('suggestions.list')).suggestions;
  return { app, server, one, approve, suggested };
}

/** How many refunds of 100 run before one is held. */
async function room(core, tool = 'refund') {
  for (let count = 0; ; count++) {
    const verdict = core.judge.judge(callOf(tool, { amount: 100 }), {});
    if (verdict.outcome === 'held') return count;
    await verdict.recorded;
  }
}

async function spend(core, times, tool = 'refund') {
  for (let n = 0; n < times; n++) await core.judge.judge(callOf(tool, { amount: 100 }), {}).recorded;
}

test('a used-up limit holds through an edit of its period, and a crash', async ({ scratch }) => {
  const { app, server, one } = await start(scratch, rules({}));
  for (let order = 0; order < 5; order++) await one.call('refund', { order, amount: 100 });
  await save(app, rules({ per: '2d' }));
  expect(await askedBy(app, one, 'refund', { amount: 99 })).toEqual(['limit:small']);
  await app.kill();
  const again = await serve(scratch);
  const later = await agent(scratch, server.command);
  expect(await askedBy(again, later, 'refund', { amount: 98 })).toEqual(['limit:small']);
  expect(server.calls()).toHaveLength(5);
});

test.for([
  ['a shorter period', [rules({ per: '1h' })]],
  ['a new name', [rules({ name: 'other' })]],
  ['a new name, period and tools', [rules({ name: 'other', per: '7d', tools: 'srv/*' })]],
  ['another spelling of the sum', [rules({ sum: 'args["amount"]' })]],
  ['a second limit', [rules({}, { name: 'weekly', per: '7d' }), rules({ name: 'weekly', per: '7d' })]],
  ['removal, and return under a new name', ['', rules({ name: 'other', per: '2d' })]],
])('the count survives %s', async ([, edits], { scratch }) => {
  scratch.writeConfig(rules({}));
  const core = await openCore(scratch, manualClock());
  await spend(core, 3);
  for (const text of edits) await save(core, text);
  expect(await room(core)).toBe(2);
});

test('an edit and its undoing count each call once', async ({ scratch }) => {
  scratch.writeConfig(rules({}));
  const core = await openCore(scratch, manualClock());
  for (const edit of [{ per: '1h' }, { name: 'other' }, {}]) {
    await spend(core, 1);
    await save(core, rules(edit));
  }
  expect(await room(core)).toBe(2);
});

test('two rules made one add up, and a limit on another tool starts empty', async ({ scratch }) => {
  scratch.writeConfig(rules({}, { name: 'credits', tools: 'srv/credit' }));
  const core = await openCore(scratch, manualClock());
  await spend(core, 2);
  await spend(core, 2, 'credit');
  await save(core, rules({ tools: '[srv/refund, srv/credit]' }, { name: 'tips', tools: 'srv/tip' }));
  expect([await room(core), await room(core, 'tip')]).toEqual([1, 5]);
});

test('a longer period takes in calls that the shorter one had let go', async ({ scratch }) => {
  scratch.writeConfig(rules({ per: '1h' }));
  const clock = manualClock();
  const core = await openCore(scratch, clock);
  for (let n = 0; n < 4; n++) {
    await spend(core, 1);
    clock.move({ wall: 2 * HOUR });
  }
  await save(core, rules({}));
  expect(await room(core)).toBe(1);
  clock.move({ wall: 25 * HOUR });
  expect(await room(core)).toBe(5);
});

test('a count in the first stored format is kept, and carried through an edit', async ({ scratch }) => {
  scratch.writeConfig(rules({}));
  const clock = manualClock();
  const first = await openCore(scratch, clock);
  await first.judge.close();
  const { documents } = first.store;
  await documents.collection('limits').delete('known');
  const tally = [{ from: clock.wall(), to: clock.wall(), amount: 300 }];
  await documents.collection('tallies').set('["small","args.amount",86400000]', tally);
  await first.close();
  const core = await openCore(scratch, clock);
  await save(core, rules({ name: 'other', per: '2d' }));
  expect(await room(core)).toBe(2);
});

test('approvals beside a limit lead to no rule or grant that gets round it', async ({ scratch }) => {
  const { app, one, approve, suggested } = await start(scratch, rules({}));
  await approve('refund', { amount: 150 }, { amount: 200 }, { amount: 250 });
  expect(await suggested()).toEqual([]);
  const { id } = await attempt(app, one, 'refund', { amount: 300, account: 'shop' });
  expect((await app.api('grants.options', { id })).scopes.map(({ title }) => title)).toEqual([
    'This exact call',
  ]);
});

test('a suggested rule keeps to the amounts and the arguments that were approved', async ({ scratch }) => {
  const { app, server, one, approve, suggested } = await start(scratch);
  await approve('refund', { amount: 150 }, { amount: 200 }, { amount: 250 });
  const [{ id }] = await suggested();
  await approve('refund', { amount: 4000 });
  expect((await app.post('suggestions.settle', { id, add: true })).status).toBe(404);
  await app.api('suggestions.settle', { id: (await suggested())[0].id, add: true });
  expect(await askedBy(app, one, 'refund', { amount: 175 })).toBe('ran');
  for (const args of [{ amount: 4999 }, { amount: -5 }, { amount: 175, order: 1 }]) {
    expect(await askedBy(app, one, 'refund', args)).toEqual(['default']);
  }
  expect(server.calls()).toHaveLength(5);
});

test('a suggested command is that command, in that project', async ({ scratch }) => {
  const { app, server, one, approve, suggested } = await start(scratch);
  await approve('count', ...['a', 'b', 'c'].map((branch) => ({ command: `git push origin ${branch}` })));
  await approve('count', ...[1, 2, 3].map((user) => ({ user })));
  await approve('count', ...['a', 'b', 'c'].map((text) => ({ text })));
  expect(await suggested()).toEqual([]);
  await approve('count', ...['a', 'b', 'c'].map((description) => ({ command: 'npm test', description })));
  await app.api('suggestions.settle', { id: (await suggested())[0].id, add: true });
  expect(await askedBy(app, one, 'count', { command: 'npm test', description: 'd' })).toBe('ran');
  expect(await askedBy(app, one, 'count', { command: 'npm test -- -u' })).toEqual(['default']);
  expect(await askedBy(app, one, 'count', { command: 'npm test', sudo: true })).toEqual(['default']);
  const elsewhere = await agent(scratch, server.command, { cwd: scratch.folder('other') });
  expect(await askedBy(app, elsewhere, 'count', { command: 'npm test' })).toEqual(['default']);
});

test('a suggested folder is the one that the approved files are in', async ({ scratch }) => {
  const { app, one, approve, suggested } = await start(scratch);
  const write = (folder, name) => ({ path: `${scratch.folder(`project/${folder}`)}/${name}`, content: name });
  await approve('count', write('a', '1'), write('b', '2'), write('notes', '3'));
  expect(await suggested()).toEqual([]);
  await approve('count', write('notes', '4'), write('notes', '5'));
  await app.api('suggestions.settle', { id: (await suggested())[0].id, add: true });
  expect(await askedBy(app, one, 'count', write('notes', '6'))).toBe('ran');
  expect(await askedBy(app, one, 'count', write('a', '7'))).toEqual(['default']);
});
