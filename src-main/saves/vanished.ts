import { versionOf } from '../facts/version';
import { statsOf } from '../facts/walk';
import { stampOf } from './disk';
import type { Entry } from './record';

/** Whether a saved file is not there any more, or is back at what Git had. */
export function hasVanished({ path, stamp, copy }: Entry): boolean {
  try {
    const stats = statsOf(path);
    if (!stats) return true;
    const now = copy?.base && stampOf(stats) !== stamp && versionOf({ kind: 'version', path });
    return Boolean(now && 'id' in now && now.id === copy.base);
  } catch {
    return true;
  }
}
