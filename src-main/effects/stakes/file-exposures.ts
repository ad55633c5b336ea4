// Which deletes and overwrites are worth a look at the disk.
import { sep } from 'node:path';
import type { FilesQuestion } from '../../contract/facts';
import { absolutePath, isUnder, startsOf } from '../../syntax/paths';
import { type Effect, isChange, isPathEffect, type PathChange, type PathEffect } from '../effect';
import { reachesCredential } from '../paths/credentials';
import { asGlob, type Territory } from '../paths/territory';
import { SOME_FILES } from '../shell/variables';
import type { Exposure } from './stake';

type Change = PathEffect & PathChange;

function absolutesOf({ path: { text, starts } }: PathEffect): string[] {
  return startsOf(text, starts).flatMap((start) => absolutePath(text, start) ?? []);
}

/** An earlier command has moved it away, or made another file from it, as in `jq … a > b && mv b a`. */
function isCarriedOver(change: Change, earlier: Effect[]): boolean {
  const writers = new Set(earlier.flatMap(({ kind, step }) => (kind === 'write' ? step : [])));
  return earlier.some(
    (effect) =>
      isPathEffect(effect) &&
      effect.path.text === change.path.text &&
      effect.step?.command !== change.step?.command &&
      (effect.kind === 'move' ||
        (change.kind === 'write' &&
          !isChange(effect) &&
          [...writers].some((step) => step?.command === effect.step?.command))),
  );
}

/** It is moved into a folder that a later command deletes. */
function isMovedToItsEnd({ step }: Change, effects: Effect[], later: Effect[]): boolean {
  const deleted = later
    .filter(isChange)
    .flatMap((effect) => (effect.kind === 'delete' ? absolutesOf(effect) : []));
  return (
    deleted.length > 0 &&
    effects
      .filter(isChange)
      .flatMap((effect) => (effect.step === step && effect.kind === 'write' ? absolutesOf(effect) : []))
      .some((place) => deleted.some((folder) => isUnder(place, folder)))
  );
}

function destroys(change: Change, effects: Effect[], at: number): boolean {
  if (change.kind === 'move') return isMovedToItsEnd(change, effects, effects.slice(at));
  if (change.kind === 'write') {
    // A tool that writes a file's content is editing it.
    if (change.how !== 'replace' || (!change.step && !change.sources)) return false;
    // A script makes again what it overwrites, unless that is a person's own settings.
    if (
      change.step?.via &&
      !absolutesOf(change).some((place) => reachesCredential(place, { ...change, step: undefined }))
    ) {
      return false;
    }
  }
  return !change.step || !isCarriedOver(change, effects.slice(0, at));
}

function exposuresOf(change: Change, territory: Territory): Exposure[] {
  const { text, starts, expands } = change.path;
  return startsOf(text, starts).flatMap((start): Exposure[] => {
    const owners = territory.landings(change, { ...change.path, starts: [start] }).map(({ owner }) => owner);
    if (owners.every((owner) => owner === 'scratch')) return [];
    const pattern = expands ? asGlob(text).replaceAll(SOME_FILES, '*') : text;
    const path = absolutePath(pattern, start);
    if (owners.includes('unknown') || path === undefined) {
      return [{ effect: change, question: 'where that is can only be told when it runs' }];
    }
    const sources = change.kind === 'write' ? change.sources : undefined;
    const question: FilesQuestion = {
      kind: 'files',
      does: change.kind === 'write' ? 'replace' : 'delete',
      path,
      glob: expands,
      recursive: change.kind === 'move' || change.recursive === true,
      followsLink: change.kind === 'write' || /[\\/]\.?$/.test(text),
      sources: sources?.flatMap((source) => {
        const place = absolutePath(asGlob(source), start);
        return place === undefined ? [] : place + (/[\\/]\.$/.test(source) ? `${sep}.` : '');
      }),
    };
    const atMost =
      starts.length > 1 || pattern !== text || pattern.includes('/**/') || change.step?.name === 'rsync';
    return [{ effect: change, question, atMost }];
  });
}

export function fileExposures(effects: Effect[], territory: () => Territory): Exposure[] {
  return effects.flatMap((effect, at) =>
    isChange(effect) && effect.path.host === 'here' && destroys(effect, effects, at)
      ? exposuresOf(effect, territory())
      : [],
  );
}
