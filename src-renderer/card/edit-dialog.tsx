import type { Draft } from '@contract/evidence';
import type { DecisionInput, RequestSummary } from '@contract/operations/requests';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useOperation } from '../api';
import {
  ArmedButton,
  Button,
  Callout,
  CodeEditor,
  Dialog,
  Loaded,
  Tabs,
  useAction,
  VisibleText,
} from '../kit';
import { EditReview } from './edit-review';
import { EditRows, type FieldEdits } from './edit-rows';

export type Decide = (input: Omit<DecisionInput, 'id'>) => Promise<unknown>;

type Step = 'fields' | 'json' | 'review';

const TABS = [
  { value: 'fields', label: 'Fields' },
  { value: 'json', label: 'JSON' },
] as const;

interface Props {
  request: RequestSummary;
  decide: Decide;
  onClose(): void;
}

function Editor({
  request,
  decide,
  onClose,
  original,
}: Props & { original: Draft & { schema?: object } }): ReactNode {
  // If someone else edits the request meanwhile, this edit of the older version is refused.
  const [hash] = useState(request.hash);
  const [[step, editor], setSteps] = useState<[now: Step, editor: Step]>(['fields', 'fields']);
  const [draft, setDraft] = useState<Draft>(original);
  const [text, setText] = useState(original.text);
  const [edits, setEdits] = useState<FieldEdits>({});

  /** Each step starts from the gate's own reading of the edit so far. */
  const goTo = useAction(
    async (next: Step) => {
      const checked = await call('card.draft', { id: request.id, text, edits: Object.values(edits) });
      setDraft(checked);
      setText(checked.text);
      setEdits({});
      if (next === 'review' && checked.refusal) throw new Error(checked.refusal);
      if (next === 'review' && checked.edit.changes.length === 0) {
        throw new Error('Nothing has been changed yet.');
      }
      setSteps([next, next === 'review' ? step : next]);
    },
    { inline: true },
  );
  const confirm = useAction(
    () => decide({ hash, decision: 'approve', arguments: draft.text }).then(onClose),
    { inline: true },
  );
  const error = step === 'review' ? confirm.error : goTo.error;

  const footer =
    step === 'review' ? (
      <>
        <Button onClick={() => setSteps([editor, editor])}>Back</Button>
        <ArmedButton
          shown={hash}
          shortcut="mod+Enter"
          variant="primary"
          icon={Check}
          busy={confirm.busy}
          onClick={confirm.run}
        >
          Approve with changes
        </ArmedButton>
      </>
    ) : (
      <>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={goTo.busy} onClick={() => goTo.run('review')}>
          Review changes
        </Button>
      </>
    );
  return (
    <Dialog
      size="wide"
      title={
        step === 'review' ? (
          'Review your changes'
        ) : (
          <VisibleText text={`Edit ${request.server}/${request.tool}`} />
        )
      }
      description={
        step === 'review'
          ? 'The edited call is what runs, and the agent is told what you changed.'
          : original.text.includes('•••#') && 'A mask that you leave as it is keeps its secret.'
      }
      footer={footer}
      onClose={onClose}
    >
      {step !== 'review' && <Tabs label="Edit as" value={step} tabs={TABS} onChange={goTo.run} />}
      {error && (
        <Callout tone="danger">
          <VisibleText text={error} />
        </Callout>
      )}
      {step === 'fields' && (
        <EditRows fields={draft.fields} editable={request.editable} edits={edits} onChange={setEdits} />
      )}
      {step === 'json' && (
        <CodeEditor
          value={text}
          onChange={setText}
          language="json"
          schema={original.schema}
          label="Arguments"
          height={380}
        />
      )}
      {step === 'review' && <EditReview id={request.id} original={original} draft={draft} />}
    </Dialog>
  );
}

export function EditDialog(props: Props): ReactNode {
  const original = useOperation('card.draft', { id: props.request.id });
  if (original.data) return <Editor {...props} original={original.data} />;
  return (
    <Dialog size="wide" title="Edit" onClose={props.onClose}>
      <Loaded from={original}>{() => undefined}</Loaded>
    </Dialog>
  );
}
