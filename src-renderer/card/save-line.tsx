import type { HeldRequest } from '@contract/requests';
import type { RequestSave } from '@contract/saving';
import { ArchiveRestore, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { UnsavedFiles } from './path-problems';
import { Callout } from '../kit';

const WORDS: Record<RequestSave['covers'], [before: string, after: string]> = {
  all: ['All of this is saved before it runs, and can be restored.', 'All of this was saved first.'],
  part: [
    'Not saved in full. There is no way back for:',
    'It was not saved in full. There is no way back for:',
  ],
  unknown: [
    'It is not known whether all that it would lose can be saved.',
    'It is not known whether all that it lost was saved.',
  ],
};

/** Whether a call's loss can be had back. `hasLoss` says that a list of it stands above. */
export function SaveLine({ request, hasLoss }: { request: HeldRequest; hasLoss: boolean }): ReactNode {
  const { state, caller, dispatchedAt, edit } = request;
  const isAhead = state === 'pending' || state === 'approved';
  // Until release, what is known of the save is of the call as it was proposed.
  const save = isAhead && edit ? undefined : request.save;
  if (!isAhead && !save?.id && !dispatchedAt) return null;
  const tense = isAhead ? 0 : 1;
  if (save?.covers === 'part') {
    return (
      <Callout tone="warning" title={WORDS.part[tense]}>
        <UnsavedFiles base={caller.project} unsaved={save.unsaved} />
      </Callout>
    );
  }
  if (!hasLoss) return null;
  const covers = save && (isAhead || save.id) ? save.covers : 'unknown';
  return (
    <p className="card-no-loss">
      {covers === 'all' ? <ArchiveRestore /> : <CircleHelp />} {WORDS[covers][tense]}
    </p>
  );
}
