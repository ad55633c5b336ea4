import { type ReactNode, useState } from 'react';
import { call, inDesktop } from '../api';
import { Button, Field, Input, Row, SubmitDialog, useAction } from '../kit';

interface Props {
  title: string;
  description: string;
  action: string;
  /** The dialog closes once this succeeds. */
  onChoose(folder: string): Promise<unknown>;
  onClose(): void;
}

/** Asks for a folder on the machine that runs Holdpoint. */
export function FolderDialog({ onChoose, ...dialog }: Props): ReactNode {
  const [folder, setFolder] = useState('');
  const choose = useAction(() => onChoose(folder.trim()).then(dialog.onClose), { inline: true });
  const browse = useAction(async () => setFolder((await call('desktop.chooseFolder', {})).folder ?? folder));
  return (
    <SubmitDialog {...dialog} busy={choose.busy} onSubmit={choose.run}>
      <Field label="Folder" hint="Its full path, or one that starts with ~." error={choose.error}>
        <Row>
          <Input
            required
            pattern=".*\S.*"
            value={folder}
            onChange={({ target }) => setFolder(target.value)}
          />
          {inDesktop && (
            <Button busy={browse.busy} onClick={browse.run}>
              Browse…
            </Button>
          )}
        </Row>
      </Field>
    </SubmitDialog>
  );
}
