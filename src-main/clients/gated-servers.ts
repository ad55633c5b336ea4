import { join, resolve } from 'node:path';
import { type ClientId, toolPrefix } from '../contract/clients';
import { clientFiles, thisMachine } from '../system/client-files';
import { readConfig } from './configs/files';
import { entriesIn } from './entries';
import { foldersFrom } from './projects';

/**
 * Whether the gate will see a call to this `mcp__SERVER__TOOL`. It reads the clients' files as they are now,
 * and says yes only if every server that could go by that name in the project goes through Holdpoint.
 */
export async function isGated(
  clients: ClientId | ClientId[],
  toolName: string,
  project: string | null,
): Promise<boolean> {
  const folders = project ? foldersFrom(resolve(project)) : [];
  const files = [clients].flat().flatMap((client) => {
    const { user, project: names } = clientFiles(thisMachine())[client];
    return [
      ...user.map((path) => ({ client, path, project: null })),
      ...folders.flatMap((folder) =>
        names.map((name) => ({ client, path: join(folder, name), project: folder })),
      ),
    ];
  });
  const plain = (name: string): string => name.replaceAll('-', '_');
  try {
    const lists = await Promise.all(
      files.map(async (file) =>
        entriesIn({ ...file, listsServers: true }, (await readConfig(file.path)).value),
      ),
    );
    const candidates = lists
      .flat()
      .filter((entry) => !entry.project || folders.includes(resolve(entry.project)))
      .filter((entry) => plain(toolName).startsWith(`${plain(toolPrefix(entry.name))}__`));
    return candidates.length > 0 && candidates.every((entry) => entry.gate);
  } catch {
    // A file that cannot be read may define the server anew.
    return false;
  }
}
