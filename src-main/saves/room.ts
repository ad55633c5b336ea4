import { statfsSync } from 'node:fs';
import type { SaveLimits, Unsaved } from '../contract/saves';
import { inBlocks } from './objects';

/** What a save has not read by then is left for the next one. */
const MAX_READING_MS = 8000;

/** What is left of the limits, as one save fills up. */
export class Room {
  #inSave: number;
  #onDisk: number;
  readonly #deadline: number;

  constructor(
    dir: string,
    readonly limits: SaveLimits,
    limitMs = MAX_READING_MS,
  ) {
    const { bavail, bsize } = statfsSync(dir);
    this.#inSave = Math.min(limits.maxSave, limits.maxTotal);
    this.#onDisk = bavail * bsize - limits.minFree;
    this.#deadline = performance.now() + limitMs;
  }

  /** Takes room for some bytes, or says why there is none. What `isStored` already needs no disk and no time. */
  take(bytes: number, isStored: boolean): Unsaved['why'] | undefined {
    if (bytes > this.limits.maxFile) return 'file-limit';
    if (bytes > this.#inSave) return 'save-limit';
    if (!isStored && inBlocks(bytes) > this.#onDisk) return 'disk';
    if (!isStored && performance.now() > this.#deadline) return 'slow';
    this.#inSave -= bytes;
    if (!isStored) this.#onDisk -= inBlocks(bytes);
    return undefined;
  }
}
