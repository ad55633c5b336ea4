import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientEnding } from '../../contract/gate-messages';
import { endingIn, type WatchedCall } from './endings';
import { lastLines, transcriptFiles } from './files';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 1000;
const GIVE_UP_MS = 60 * 60 * 1000;

/** Waits, for as long as that `isWanted`, until a transcript says that the call was refused or stopped. */
export async function awaitEnding(
  hints: Record<string, string>,
  call: WatchedCall,
  isWanted: () => boolean,
): Promise<ClientEnding | undefined> {
  const sizes = new Map<string, number | undefined>();
  for (let waited = 0; hints.path && waited < GIVE_UP_MS;) {
    const pauseMs = Math.min(FIRST_PAUSE_MS + waited, LONGEST_PAUSE_MS);
    await sleep(pauseMs, undefined, { ref: false });
    waited += pauseMs;
    if (!isWanted()) break;
    for (const file of await transcriptFiles({ hints, project: null })) {
      const size = (await stat(file).catch(() => undefined))?.size;
      if (size === sizes.get(file)) continue;
      sizes.set(file, size);
      const ending = endingIn(await lastLines(file), call);
      if (ending && isWanted()) return ending;
    }
  }
  return undefined;
}
