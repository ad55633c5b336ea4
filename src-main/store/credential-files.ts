// All that the log asks of a call's effects: which files hold credentials, and which arguments are paths or commands.
import type { Call } from '../contract/calls';
import { roleOf, runsAs } from '../effects/arguments/roles';
import { reachesCredential } from '../effects/paths/credentials';
import { Reading } from '../effects/reading';

export { isCredentialFile } from '../effects/paths/credentials';

export type CallText = Pick<Call, 'caller' | 'tool' | 'text'>;

/**
 * The credential files that a call names, as it spells them, whether or not a rule holds it for that. Undefined
 * if there are none. A call that cannot be read to its end is taken to name one.
 */
export function credentialFilesOf({ caller, tool, text }: CallText): string[] | undefined {
  try {
    const args = JSON.parse(text) as Call['args'];
    const { found, cutShort } = new Reading({ caller, tool, text, args, definition: undefined }).places;
    const files = found.filter(({ effect, places }) =>
      places.some((place) => reachesCredential(place, effect)),
    );
    return files.length > 0 || cutShort
      ? [...new Set(files.map(({ effect }) => effect.path.text))]
      : undefined;
  } catch {
    return [];
  }
}

export const holdsPath = (name: string): boolean => roleOf(name) === 'path';
export const holdsCommand = (name: string, text: string): boolean => runsAs(roleOf(name), text) === 'shell';
