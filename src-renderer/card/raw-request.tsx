import { traitsOf } from '@contract/caller-traits';
import type { Caller } from '@contract/calls';
import { Braces } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useOperation } from '../api';
import {
  Button,
  Checkbox,
  CodeEditor,
  CopyButton,
  Dialog,
  Facts,
  Loaded,
  useShortcut,
  VisibleText,
} from '../kit';

interface Props {
  id: string;
  caller: Caller;
}

function RawRequest({ id, caller, onClose }: Props & { onClose(): void }): ReactNode {
  const [indented, setIndented] = useState(false);
  const raw = useOperation('card.raw', { id, indented }, { keepPrevious: true });
  const { data } = raw;
  const credentials = caller.credentials.map((name) => `${name}: ••••••`).join(', ');
  const description = traitsOf(caller).clientRuns
    ? 'The input that the client will run its own tool with.'
    : 'The bytes that go to the server. If the agent has stopped waiting, the same arguments go in a new message.';
  return (
    <Dialog
      title="Raw request"
      description={description}
      size="wide"
      onClose={onClose}
      footer={
        data && (
          <>
            <Checkbox checked={indented} onChange={setIndented}>
              Indent for reading
            </Checkbox>
            <CopyButton text={data.text}>Copy</CopyButton>
          </>
        )
      }
    >
      <Facts
        facts={{
          Destination: <VisibleText className="mono" text={caller.destination} />,
          Credentials: credentials ? <VisibleText className="mono" text={credentials} /> : 'None named',
          Secrets: data?.isMasked && 'Masked here, and sent in full',
        }}
      />
      <Loaded from={raw}>
        {({ text }) => <CodeEditor value={text} language="json" label="Raw request" height={360} />}
      </Loaded>
    </Dialog>
  );
}

export function RawRequestButton(props: Props): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcut('v', () => setOpen(true));
  return (
    <>
      <Button
        size="small"
        variant="ghost"
        icon={Braces}
        aria-label="Raw request"
        title="Raw request (V)"
        onClick={() => setOpen(true)}
      >
        Raw
      </Button>
      {open && <RawRequest {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
