// Cautions that follow from what a call would do. They hold for as long as its arguments do.
import { statSync } from 'node:fs';
import type { Call } from '../contract/calls';
import type { Caution } from '../contract/cautions';
import { spellInvisible } from '../contract/invisible';
import {
  type ActEffect,
  type ActKind,
  type Effect,
  isAct,
  isChange,
  isSql,
  type SqlEffect,
} from '../effects/effect';
import { namesDestruction } from '../effects/programs/verbs';
import { type Reading, readingOf } from '../effects/reading';
import { blastRadius } from '../evidence/blast-radius';
import { walk } from '../evidence/json-values';
import { isLosing } from '../evidence/losses';

export const UNREAD: Caution = { kind: 'unread', text: 'Could not be fully read' };

const irreversible = (text: string): Caution => ({ kind: 'irreversible', text });

const OF_ACT: Record<ActKind, Caution> = {
  'git-discard': irreversible('Discards uncommitted work'),
  'git-drop': irreversible('Drops commits or stashes'),
  'git-remote': irreversible('Changes shared history'),
  publish: irreversible('Publishes'),
  service: irreversible('Changes a service'),
  database: irreversible('Changes a database'),
  machine: irreversible('Changes this machine'),
  processes: irreversible('Ends processes'),
  holdpoint: { kind: 'guarded', text: 'Aimed at Holdpoint' },
  'run-download': { kind: 'unread', text: 'Runs a download' },
  unknown: UNREAD,
};

/** An act with a hazard is told by that. */
function ofAct({ kind, hazard, local }: ActEffect): Caution[] {
  return hazard || local ? [] : [OF_ACT[kind]];
}

function ofSql({ script }: SqlEffect): Caution[] {
  const { read, doubt } = script();
  return read ? [] : [doubt ? UNREAD : OF_ACT.database];
}

function ofEffect(effect: Effect): Caution[] {
  if (isAct(effect)) return ofAct(effect);
  if (isSql(effect)) return ofSql(effect);
  return effect.kind === 'delete' && !effect.recursive ? [irreversible('Deletes files')] : [];
}

function mayHoldContent(place: string): boolean {
  // Looking at a network share would send the person's credentials to it.
  if (place.startsWith('\\\\')) return true;
  try {
    const stats = statSync(place, { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && stats.size > 0;
  } catch {
    return true;
  }
}

/** The card's own reading of the files comes later than the notification, which must not wait for it. */
function ofOverwrites(reading: Reading): Caution[] {
  const writes = reading.effects
    .filter(isChange)
    .filter((one) => one.kind === 'write' && one.how === 'replace');
  if (writes.length === 0) return [];
  if (writes.some(({ path }) => path.host !== 'here')) return [irreversible('May replace a file')];
  const { found, cutShort } = reading.places;
  if (cutShort) return [UNREAD];
  const replacing = new Set<Effect>(writes);
  const replaces = found.some(({ effect, places }) => replacing.has(effect) && places.some(mayHoldContent));
  return replaces ? [irreversible('Replaces a file')] : [];
}

/** For a tool whose arguments do not say what it changes, its name and its server's word are all there is. */
function ofTool({ tool, definition }: Call, { effects }: Reading): Caution[] {
  if (effects.some((effect) => effect.kind !== 'use' || effect.step)) return [];
  const destroys = namesDestruction(tool) || definition?.annotations?.destructiveHint === true;
  return destroys ? [irreversible('A destructive tool')] : [];
}

function ofLosses({ stakes }: Reading): Caution[] {
  return stakes.some(isLosing) ? [{ kind: 'loss', text: 'Loses work' }] : [];
}

function hasInvisible({ args }: Call): boolean {
  const hides = (text: unknown): boolean => typeof text === 'string' && spellInvisible(text) !== text;
  let found = false;
  walk(args, (value, path) => void (found ||= hides(value) || hides(path.at(-1))));
  return found;
}

export function cautionsOfCall(call: Call): Caution[] {
  const reading = readingOf(call);
  const cautions = [
    ...blastRadius(call).hazards.map(({ title }): Caution => ({ kind: 'hazard', text: title })),
    ...reading.effects.flatMap(ofEffect),
    ...ofLosses(reading),
    ...ofOverwrites(reading),
    ...ofTool(call, reading),
  ];
  if (reading.cutShort || reading.doubts.length > 0) cautions.push(UNREAD);
  if (hasInvisible(call)) cautions.push({ kind: 'invisible', text: 'Invisible characters' });
  return cautions;
}
