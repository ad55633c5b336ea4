import type { Draft, Evidence } from '@contract/evidence';
import type { ReactNode } from 'react';
import { Row, TextDiff } from '../kit';
import { BlastSummary } from './blast-radius';
import { CardSection } from './card-section';
import { ChangeList } from './changes';
import { ScriptLines } from './command';
import { Consequence } from './consequence';
import { FieldRows } from './field-rows';
import { LossSection } from './loss';
import { FileView, PreviewView } from './prior-state';
import { RowCounts } from './row-counts';
import { ValueSource } from './value-source';

function Effects({ id, evidence }: { id: string; evidence: Evidence }): ReactNode {
  const { hash, prior, fields } = evidence;
  if (prior === 'loading' || (prior.files.length === 0 && !prior.preview)) return undefined;
  return (
    <CardSection title="What the edited call changes">
      {prior.files.map((file, index) => (
        <FileView key={index} file={file} index={index} draft={{ id, hash }} />
      ))}
      {fields.rows.some((row) => row.prior) && <FieldRows fields={fields} />}
      {prior.preview && <PreviewView preview={prior.preview} />}
    </CardSection>
  );
}

/** An edit as it is shown before approval: what was changed, and what the edited call would do. */
export function EditReview({
  id,
  original,
  draft,
}: {
  id: string;
  original: Draft;
  draft: Draft;
}): ReactNode {
  const { changes, more } = draft.edit;
  const isAbridged =
    more > 0 || changes.some(({ before = '', after = '' }) => `${before}${after}`.includes('…'));
  return (
    // The card's source would give the values from before the edit.
    <ValueSource value={undefined}>
      <div className="card-box">
        <ChangeList {...draft.edit} />
      </div>
      {isAbridged && <TextDiff before={original.text} after={draft.text} label="Your edit in full" />}
      {draft.evidence && (
        <>
          <Consequence evidence={draft.evidence} />
          <ScriptLines lines={draft.evidence.command?.scripted ?? []} />
          {draft.evidence.loss && <LossSection loss={draft.evidence.loss} />}
          {draft.evidence.rows && <RowCounts rows={draft.evidence.rows} />}
          <Effects id={id} evidence={draft.evidence} />
          <Row wrap>
            <BlastSummary blast={draft.evidence.blast} />
          </Row>
        </>
      )}
    </ValueSource>
  );
}
