import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../contract/calls';
import { compile } from './conditions/expression';
import { type Tally, tallyKey, usedIn } from './limits';
import type { RuleSpec } from './rule';
import type { RuleSet } from './rule-set';
import { toolMatcher } from './tool-patterns';

/** A limit, with what tells whether another counts the same calls. */
export interface CountedLimit {
  key: string;
  rule: string;
  tools: string[];
  when: string | null;
  /** The arguments that it adds up, however the sum is spelled. Null if it counts calls. */
  adds: string[] | null;
  per: number;
  inForce: boolean;
}

export interface LimitEdit {
  before: CountedLimit[];
  after: CountedLimit[];
  tallies: ReadonlyMap<string, Tally>;
  now: number;
}

export function limitsIn(rules: RuleSpec[]): CountedLimit[] {
  return rules.flatMap(({ name, tools, when = null, limit: limits = [] }) =>
    limits.map((limit) => ({
      key: tallyKey(name, limit),
      rule: name,
      tools,
      when,
      adds: limit.sum === undefined ? null : [...new Set(compile(limit.sum).argumentKeys)].sort(),
      per: limit.per,
      inForce: true,
    })),
  );
}

/**
 * For each limit that counts only some of a tool's calls, the arguments that it goes by. Whatever lets other
 * calls run must hold these fixed, or it is a way round the limit.
 */
export function limitedArguments(rules: RuleSet, { caller, tool }: Call): string[][] {
  return rules
    .for(caller.server, tool)
    .filter(({ spec, condition }) => spec.limit && condition)
    .map(({ spec, condition }) => [
      ...condition!.argumentKeys,
      ...limitsIn([spec]).flatMap(({ adds }) => adds ?? []),
    ]);
}

function shareTools(one: CountedLimit, other: CountedLimit): boolean {
  return one.tools.some(toolMatcher(other.tools, true)) || other.tools.some(toolMatcher(one.tools, true));
}

function countSameCalls(one: CountedLimit, other: CountedLimit): boolean {
  return one.rule === other.rule || (one.when === other.when && shareTools(one, other));
}

/**
 * What a new or edited limit has used already: that of the limits whose place it takes. Undefined if the
 * limit is unchanged, or takes the place of none.
 */
export function inheritedTally(limit: CountedLimit, edit: LimitEdit): Tally | undefined {
  const { before, after, tallies, now } = edit;
  if (before.some((known) => known.key === limit.key && isDeepStrictEqual(known, limit))) return undefined;
  const hasGone = (known: CountedLimit): boolean => !after.some(({ rule }) => rule === known.rule);
  const used = ({ key }: CountedLimit): number => usedIn(tallies.get(key), limit.per, now);
  const [fullest, ...others] = [...before, { ...limit, inForce: false }]
    .filter((known) => tallies.has(known.key) && isDeepStrictEqual(known.adds, limit.adds))
    .filter((known) => countSameCalls(known, limit) || (hasGone(known) && shareTools(known, limit)))
    .sort((one, other) => used(other) - used(one) || Number(other.inForce) - Number(one.inForce));
  if (!fullest) return undefined;
  // Rules that become one add up. One that went earlier has passed its count on already.
  const sources = [fullest];
  for (const other of others) {
    if (other.inForce && !sources.some((source) => countSameCalls(source, other))) sources.push(other);
  }
  return sources.flatMap(({ key }) => tallies.get(key)!).sort((one, other) => one.to - other.to);
}
