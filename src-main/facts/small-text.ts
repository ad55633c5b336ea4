import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 1024 * 1024;

/** A plain file's text, with no BOM and plain line ends. Undefined for anything else: a pipe is never opened. */
export function smallText(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const text = stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
    return text?.includes('\0') ? undefined : text?.replace(/^\uFEFF|\r(?=\n)/g, '');
  } catch {
    return undefined;
  }
}
