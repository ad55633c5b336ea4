// The folders that a client's settings tell it to work in besides the project.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { HookClient } from './hook-clients';
import type { HookInput } from './hook-input';

function listIn(file: string, section: string, key: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8').trim())?.[section]?.[key];
  } catch {
    // Then a change in such a folder asks, as one anywhere else does.
    return undefined;
  }
}

function listsOf(client: HookClient, input: HookInput, project: string): unknown[] {
  if (client === 'cursor') return [input.value('workspace_roots')];
  if (client === 'gemini') {
    const folders = [process.env.GEMINI_CLI_HOME || homedir(), project];
    return folders.map((folder) =>
      listIn(join(folder, '.gemini/settings.json'), 'context', 'includeDirectories'),
    );
  }
  if (client !== 'claude-code') return [];
  return [
    join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    join(project, '.claude/settings.json'),
    join(project, '.claude/settings.local.json'),
  ].map((file) => listIn(file, 'permissions', 'additionalDirectories'));
}

export function workFoldersOf(client: HookClient, input: HookInput, project: string | null): string[] {
  if (project === null) return [];
  return listsOf(client, input, project)
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .filter((folder) => typeof folder === 'string')
    .map((folder) => resolve(project, folder.replace(/^~(?=$|[\\/])/, homedir)));
}
