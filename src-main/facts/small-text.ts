import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 1024 * 1024;

/** Undefined unless it is a plain file of text that can be read. A pipe or a device is never opened. */
export function smallText(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const text = stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
    return text?.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
