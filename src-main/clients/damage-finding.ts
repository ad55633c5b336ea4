import type { Finding, ServerCoverage } from '../contract/operations/setup';
import { damageOf } from './protection';
import type { Survey } from './survey';
import { CLIENTS } from './table';

/** The fault of a server whose command has lost words. It takes the place of the finding on its state. */
export function damageFinding(
  survey: Survey,
  { id, name, shared, restorable }: ServerCoverage,
): Finding | undefined {
  const entry = survey.entries.find((found) => found.id === id)!;
  const damage = damageOf(survey, entry);
  if (!damage) return undefined;
  const { client, path } = entry.file;
  const setup = `holdpoint setup --client ${client}${shared && !restorable ? ' --tracked' : ''}`;
  return {
    level: 'fault',
    client,
    about: id,
    problem: `${CLIENTS[client].title}'s server "${name}" is broken. ${damage}`,
    fix: survey.mends.has(id)
      ? `Run ${setup} to mend it from a backup. With --undo, it is mended and left unprotected.`
      : `Write its command after "--" in ${path}.`,
  };
}
