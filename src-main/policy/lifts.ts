// Which asks a grant lifts. It is bound to what they are about, never to how they were worded.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { GrantScope, Lift, Target } from '../contract/policy';
import type { Cause } from './evaluate';
import type { Subject } from './subject';

/** The only ask that a folder answers for all its files. One for a credential file must not open the next. */
const BY_FOLDER = 'built-in:outside-project';

function covers(granted: Target, wanted: Target): boolean {
  if (granted.kind === 'items') return wanted.kind === 'items' && wanted.count <= granted.count;
  if (granted.kind === 'rule') return wanted.kind === 'rule' && wanted.when === granted.when;
  if (granted.kind !== 'folder') return isDeepStrictEqual(granted, wanted);
  const slashed = (place: string): string => posix.join(place.replaceAll('\\', '/'), '/');
  return (
    wanted.kind === 'path' &&
    wanted.act === granted.act &&
    slashed(wanted.place).startsWith(slashed(granted.place))
  );
}

export function lifts(granted: Lift[], { rule, targets }: Pick<Cause<unknown>, 'rule' | 'targets'>): boolean {
  const own = granted.find((lift) => lift.rule === rule)?.targets;
  return !!own && !!targets && targets.every((wanted) => own.some((target) => covers(target, wanted)));
}

/** What a grant with this scope lifts, given the asks of the call that it is made from. */
export function liftsFor(asks: Lift[], { folder }: GrantScope, { territory }: Subject): Lift[] {
  if (folder === undefined) return asks;
  const widened = (target: Target): Target[] =>
    target.kind === 'path'
      ? [target, { ...target, kind: 'folder', place: territory.fromProject(folder) }]
      : [target];
  return asks.map((ask) =>
    ask.rule === BY_FOLDER ? { ...ask, targets: ask.targets.flatMap(widened) } : ask,
  );
}
