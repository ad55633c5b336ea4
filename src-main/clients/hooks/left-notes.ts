// Notes for the model that wait, on disk, from the hook before a call to the hook after it.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../system/home';

/** The client may still refuse a call that was released, and then nobody comes for its note. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

export interface NotedCall {
  session: string;
  tool: string;
  /** The arguments that run, as JSON text. */
  body: string;
}

function folderOf(home: Home): string {
  return join(home.dir, 'hook-notes');
}

/** The client parses and writes the arguments again in between, so their spelling cannot count. */
function fileFor(home: Home, { session, tool, body }: NotedCall): string {
  const fields = Object.entries(JSON.parse(body) as object).sort(([one], [other]) => (one < other ? -1 : 1));
  const { hash } = process.getBuiltinModule('node:crypto');
  // Cursor names an MCP tool with its server before the call, and without it afterwards.
  const name = tool.replace(/^MCP:|^mcp__.+?__/, '');
  return join(folderOf(home), hash('sha256', JSON.stringify([session, name, fields])));
}

export function leaveNote(home: Home, call: NotedCall, note: string): void {
  const folder = folderOf(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > ABANDONED_MS) rmSync(file, { force: true });
  }
  writeFileSync(fileFor(home, call), note, { mode: 0o600 });
}

export function takeNote(home: Home, call: NotedCall): string | undefined {
  try {
    // Nearly always there is none, and then nothing more is loaded or parsed.
    if (readdirSync(folderOf(home)).length === 0) return undefined;
    const file = fileFor(home, call);
    const note = readFileSync(file, 'utf8');
    rmSync(file);
    return note;
  } catch {
    return undefined;
  }
}
