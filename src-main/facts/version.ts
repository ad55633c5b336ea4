import { readFileSync } from 'node:fs';
import type { Version, VersionQuestion } from '../contract/facts';
import { statsOf } from './walk';

const MAX_HASHED_BYTES = 4 * 1024 * 1024;

export function versionOf({ path }: VersionQuestion): Version {
  const stats = statsOf(path);
  if (!stats) return { missing: true };
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return { modifiedAt: stats.mtimeMs };
  const bytes = readFileSync(path);
  // Loading this takes as long as a call to Git, and no other question needs it.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return {
    modifiedAt: stats.mtimeMs,
    id: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
  };
}
