import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const UNSTAMPED = 'none';

/**
 * Tells a request in its own home from one in a copy. While it may yet be sent, it has an empty file, and its
 * record names that file's inode and change time, which no copy keeps. The file goes before the call is sent, so
 * even a restore that skips unchanged files has to make a new one.
 */
export class Stamps {
  constructor(private readonly folder: string) {}

  /** If the file cannot be made, this gives a stamp that never holds. */
  make(id: string): string {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      rmSync(join(this.folder, id), { force: true });
      writeFileSync(join(this.folder, id), '', { mode: 0o600 });
      return this.#read(id) ?? UNSTAMPED;
    } catch {
      return UNSTAMPED;
    }
  }

  holds(id: string, stamp: string): boolean {
    return this.#read(id) === stamp;
  }

  remove(id: string): void {
    try {
      rmSync(join(this.folder, id), { force: true });
    } catch {
      // Its request has been written already. The next start removes it.
    }
  }

  /** Removes what a crash or a restore left behind. */
  keepOnly(ids: Set<string>): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const id of readdirSync(this.folder)) if (!ids.has(id)) this.remove(id);
  }

  #read(id: string): string | undefined {
    const stats = statSync(join(this.folder, id), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.ctimeNs}`;
  }
}
