import type { ConfigChange } from '@contract/policy';
import type { ReactNode } from 'react';
import type { Fetched } from '../../api/use-operation';
import { ArmedButton, Button, Dialog, ErrorState, Loading, Stack, TextDiff, useAction } from '../../kit';
import { ReplayResult, useReplay } from './replay';

interface Props {
  title: string;
  description: string;
  /** The button's words, such as "Add rule". */
  action: string;
  change: Pick<Fetched<ConfigChange>, 'data' | 'error'>;
  /** The new text has errors, so it can be neither replayed nor accepted. */
  broken?: boolean;
  otherActions?: ReactNode;
  /** The dialog closes once this succeeds. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
  /** Shown above the diff. */
  children?: ReactNode;
}

/** A change to the policy that the person did not type. It can be accepted once its diff and replay are on show. */
export function ChangeDialog(props: Props): ReactNode {
  const { action, change, broken, otherActions, onConfirm, children, ...dialog } = props;
  const replay = useReplay(broken ? undefined : change.data?.after);
  const confirm = useAction(() => onConfirm().then(dialog.onClose));
  // A history that cannot be read must not keep the policy from being mended.
  const isShown = !broken && !change.error && (replay.data ?? replay.error) !== undefined;
  const footer = (
    <>
      {otherActions ?? <Button onClick={dialog.onClose}>Cancel</Button>}
      <ArmedButton
        shown={JSON.stringify([isShown, change.data])}
        variant="primary"
        disabled={!isShown}
        busy={confirm.busy}
        onClick={confirm.run}
      >
        {action}
      </ArmedButton>
    </>
  );
  return (
    <Dialog {...dialog} size="wide" footer={footer}>
      {change.error ? (
        <ErrorState error={change.error} />
      ) : change.data ? (
        <Stack gap={16}>
          {children}
          <TextDiff label="The edit" {...change.data} />
          {!broken && (
            <section aria-label="Replay">
              <Stack gap={6}>
                <h3>Past calls under this change</h3>
                <ReplayResult replay={replay} />
              </Stack>
            </section>
          )}
        </Stack>
      ) : (
        <Loading />
      )}
    </Dialog>
  );
}
