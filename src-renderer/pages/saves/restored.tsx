import { branchKey, restoredPhrase, type RestoreResult } from '@contract/saves';
import type { ReactNode } from 'react';
import { PathProblems } from '../../card/path-problems';
import { UndoLink } from '../../card/restore-link';
import { Callout, CodeBlock, formatCount, Stack, VisibleText } from '../../kit';

/** What a restore did, and what is left for the person to do. */
export function Restored({ result }: { result: RestoreResult }): ReactNode {
  const { files, branches, failed, replaced, to, project } = result;
  const undo = replaced && <UndoLink save={replaced} />;
  const title = `Restored ${restoredPhrase(files.length, branches.length)}${to ? ` into ${to}` : ''}`;
  return (
    <Stack role="status">
      {files.length + branches.length > 0 && (
        <Callout tone="success" title={<VisibleText text={title} />} actions={undo}>
          {(replaced || branches.length > 0) && (
            <Stack gap={6}>
              {replaced && (
                <p>Undo puts back the versions that this replaced. Files that were missing stay.</p>
              )}
              {branches.map((plan) => (
                <Stack key={branchKey(plan)} gap={6}>
                  <p>
                    The saved <VisibleText className="mono" text={plan.was} /> is the new branch{' '}
                    <VisibleText className="mono" text={plan.branch} />.
                    {plan.command && (
                      <VisibleText text={` To put it where it was, run this in ${plan.repository}:`} />
                    )}
                  </p>
                  {plan.command && <CodeBlock text={plan.command} />}
                </Stack>
              ))}
            </Stack>
          )}
        </Callout>
      )}
      {failed.length > 0 && (
        <Callout tone="danger" title={`${formatCount(failed.length)} could not be restored`}>
          <PathProblems base={to ?? project} problems={failed} />
        </Callout>
      )}
      {files.length + branches.length + failed.length === 0 && (
        <Callout title="Nothing needed restoring any more" />
      )}
    </Stack>
  );
}
