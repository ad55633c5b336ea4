// All that the log asks of a call's effects: which files hold credentials, and which arguments are paths or commands.
import type { Call } from '../contract/calls';
import { roleOf, runsAs } from '../effects/arguments/roles';
import { reachesCredential } from '../effects/paths/credentials';
import { Reading } from '../effects/reading';

export { isCredentialFile } from '../effects/paths/credentials';

/**
 * The credential files that a call names, as it spells them, whether or not a rule holds it for that. Undefined
 * if there are none. A call whose paths cannot all be followed is taken to name one.
 */
export function credentialFilesOf(call: Call): string[] | undefined {
  try {
    const { found, cutShort } = new Reading(call).places;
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
