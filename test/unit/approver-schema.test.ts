import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { oneLine } from '../../src-main/approvers/messages';
import { approverFaults, presentationFor, seatsFor } from '../../src-main/config/approver-schema';
import { configSchema } from '../../src-main/config/schema';
import { handedOver } from '../../src-main/gate/deciding/quorum';
import { holds } from '../support/properties';

const rule = (keys) => `seats: { a: {}, b: {} }\nrules: [{ name: r, tools: s/t, verdict: ask, ${keys} }]`;

function faultsIn(yaml) {
  const { data, error } = configSchema.safeParse(parse(yaml));
  return (error?.issues ?? approverFaults(data))
    .map(({ path, message }) => `${path.join('.')}: ${message}`)
    .join();
}

test.for([
  ['publicUrl: http://holdpoint.example.com', 'publicUrl: must be an https address'],
  ['publicUrl: holdpoint.example.com', 'publicUrl: must be an https address'],
  ['publicUrl: https://example.com/holdpoint', 'publicUrl: must be a host alone'],
  ['seats: { a: { email: "x@example.com, y@example.com" } }', 'seats.a.email: must be one email address'],
  ['seats: { a: { phone: +12025550100 } }', 'seats.a.phone: must be text'],
  ['seats: { a: { projects: [billing] } }', 'seats.a.projects.0: must be a full path'],
  ['seats: { a: { email: x@example.com }, b: { email: X@example.com } }', 'already belongs to the seat a'],
  ['seats: { Owner: {} }', 'already belongs to the seat owner'],
  ['channels: { push: { url: "http://ntfy.example.com" } }', 'must be https, or on this machine'],
  ['channels: { push: { url: "http://127.0.0.1.example.com" } }', 'must be https, or on this machine'],
  [
    'channels: { email: { host: smtp.example.com, security: none, from: a@example.com } }',
    'only for a server on this machine',
  ],
  [rule('approvers: [a, c]'), 'rules.0.approvers: there is no seat "c"'],
  [rule('approvers: [constructor]'), 'there is no seat "constructor"'],
  [rule('approvers: [a, a], approvals: 2'), 'needs at least 2 different seats'],
  [rule('approvals: 2'), 'needs at least 2 different seats'],
  [rule('escalate: { after: 15m, to: b }'), 'must be shorter than expiry'],
])('%s is refused', ([yaml, fault]) => expect(faultsIn(yaml)).toContain(fault));

test("a rule's approvers come first, then those of the project, then the owner", () => {
  const config = { seats: { lead: { projects: ['~/work'] }, finance: { projects: ['~/work/billing/'] } } };
  const approversIn = (project, named) =>
    seatsFor(config, { approvers: named }, project && join(homedir(), project)).approvers;
  expect(approversIn('work/billing/api')).toEqual(['lead', 'finance']);
  expect(approversIn('work/billing-old')).toEqual(['lead']);
  expect(approversIn('work/billing', ['legal'])).toEqual(['legal']);
  expect([approversIn('workshop'), approversIn(null)]).toEqual([[], []]);
});

test('of several rules, the most insistent presentation and priority win', () => {
  expect(presentationFor([])).toEqual({ present: 'offline', priority: 'normal' });
  expect(presentationFor([{ present: 'url', priority: 'low' }, { present: 'form' }])).toEqual({
    present: 'form',
    priority: 'normal',
  });
});

test('no chain of hand-overs adds a place where several must agree', () => {
  const seat = fc.constantFrom(...'abcdef');
  holds(fc.array(fc.tuple(seat, fc.array(seat, { minLength: 1 }))), (handOvers) => {
    const [ask] = handOvers.reduce(
      (asks, [from, to]) => handedOver(asks, from, to),
      [{ approvers: ['a', 'b', 'c'], approvals: 2 }],
    );
    expect([ask.approvers.length, new Set(ask.approvers).size]).toEqual([3, 3]);
  });
});

test("an agent's text cannot start a line, or hide anything, in a message", () => {
  const unit = fc.oneof(
    fc.constantFrom(...'\r\n\t\v\f\0\u0085\u2028\u202e\u200b a'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  holds(fc.string({ unit, maxLength: 80 }), (text) => {
    expect(oneLine(text, 50)).toMatch(/^[^\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]{0,51}$/u);
  });
});
