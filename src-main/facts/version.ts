import { readFileSync } from 'node:fs';
import type { Version, VersionQuestion } from '../contract/facts';
import { statsOf } from './walk';

const MAX_HASHED_BYTES = 4 * 1024 * 1024;

/** What Git would call these bytes. */
export function gitIdOf(bytes: Buffer): string {
  // Loading this takes as long as a call to Git, and no other question needs it.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function versionOf({ path }: VersionQuestion): Version {
  const stats = statsOf(path);
  if (!stats) return { missing: true };
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return { modifiedAt: stats.mtimeMs };
  return { modifiedAt: stats.mtimeMs, id: gitIdOf(readFileSync(path)) };
}
