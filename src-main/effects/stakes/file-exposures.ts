// Which deletes and overwrites are worth a look at the disk.
import { sep } from 'node:path';
import type { FilesQuestion } from '../../contract/facts';
import { absolutePath, startsOf } from '../../syntax/paths';
import { type Effect, isChange, type PathChange, type PathEffect } from '../effect';
import { reachesCredential } from '../paths/credentials';
import { asGlob, type Territory } from '../paths/territory';
import { hasOption } from '../shell/options';
import { SOME_FILES } from '../shell/variables';
import { absolutesOf, type Carried, carriedOver } from './carried-over';
import type { Exposure } from './stake';

type Change = PathEffect & PathChange;

function destroys(change: Change, { spared, doomed }: Carried): boolean {
  if (change.kind === 'move') return doomed.has(change);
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
  return !spared.has(change);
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
    const { name = '', args = [] } = change.step ?? {};
    const givesContents = name === 'cp' && hasOption(args, 'T', 'no-target-directory');
    const question: FilesQuestion = {
      kind: 'files',
      does: change.kind === 'write' ? 'replace' : 'delete',
      path,
      glob: expands,
      recursive: change.kind === 'move' || change.recursive === true,
      // These replace a link itself.
      followsLink: (change.kind === 'write' && !/^(mv|ln|install)$/.test(name)) || /[\\/]\.?$/.test(text),
      sources: sources?.flatMap((source) => {
        const place = absolutePath(asGlob(source), start);
        return place === undefined ? [] : place + (givesContents || /[\\/]\.$/.test(source) ? `${sep}.` : '');
      }),
    };
    const atMost = starts.length > 1 || pattern !== text || pattern.includes('/**/') || name === 'rsync';
    return [{ effect: change, question, atMost }];
  });
}

export function fileExposures(effects: Effect[], territory: () => Territory): Exposure[] {
  if (!effects.some(isChange)) return [];
  const carried = carriedOver(effects);
  return effects.flatMap((effect) =>
    isChange(effect) && effect.path.host === 'here' && destroys(effect, carried)
      ? exposuresOf(effect, territory())
      : [],
  );
}
