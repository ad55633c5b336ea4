import type { Entry } from '../entries';
import { gateCommandIn } from '../gate-command';
import type { Survey } from '../survey';
import { entryStep, type Step } from './step';
import { setWords } from './wrapping';

/** The survey as it will be once each damaged entry is mended. Other steps are planned on that. */
export function asMended(survey: Survey): Survey {
  const entries = survey.entries.map((entry) => {
    const words = survey.mends.get(entry.id);
    return words ? { ...entry, words, gate: gateCommandIn(words) } : entry;
  });
  return { ...survey, entries, mends: new Map() };
}

export function mend({ mends }: Survey, entry: Entry): Step[] {
  const words = mends.get(entry.id);
  if (!words) return [];
  const step = entryStep(entry, (editing, found) => setWords(editing, found, words));
  return [{ ...step, mends: { path: entry.commandPath, words } }];
}
