import type { Caller } from '@contract/calls';
import type { Evidence, Hint } from '@contract/evidence';
import { LoaderCircle } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { Badge } from '../kit';
import { CardSection } from './card-section';
import { PreviousCallDiff } from './changes';
import { FieldRows } from './field-rows';
import { FileView, PreviewView } from './prior-state';
import { RawRequestButton } from './raw-request';
import { ValueSource } from './value-source';

export function Hints({ hints }: { hints: Hint[] }): ReactNode {
  const noneGiven = hints.every((hint) => !hint.declared);
  return (
    <div className="card-hints" role="group" aria-label="Side effects">
      <span className="muted small">
        {noneGiven ? 'No hints from the server, so assumed:' : 'Server’s hints:'}
      </span>
      {hints.map(({ name, label, declared, risky }) => (
        <Badge
          key={name}
          tone={!risky || !declared ? 'neutral' : name === 'destructiveHint' ? 'danger' : 'warning'}
          data-assumed={!declared || undefined}
          title={
            declared
              ? `${name}, as the server claims it`
              : `The server gave no ${name}, so the worst is assumed`
          }
        >
          {label}
          {!declared && !noneGiven && ' (assumed)'}
        </Badge>
      ))}
    </div>
  );
}

interface Props {
  evidence: Evidence;
  caller?: Caller;
}

export function Arguments({ evidence, caller }: Props): ReactNode {
  const { hints, fields, prior, previous } = evidence;
  const { files, preview } = prior === 'loading' ? { files: [], preview: undefined } : prior;
  const source = use(ValueSource);
  const aside = (
    <>
      {hints.length > 0 && <Hints hints={hints} />}
      {source && caller && <RawRequestButton id={source.id} caller={caller} />}
    </>
  );
  return (
    <CardSection title={evidence.edit ? 'Arguments, as edited' : 'Arguments'} aside={aside}>
      {files.map((file, index) => (
        <FileView key={index} file={file} index={index} />
      ))}
      <FieldRows fields={fields} compared={files.length > 0 && files.every((file) => file.diff)} />
      {prior === 'loading' && (
        <p className="card-box card-fold-title" role="status">
          <LoaderCircle className="spinner" /> Reading the current state…
        </p>
      )}
      {preview && <PreviewView preview={preview} />}
      {previous && (
        <PreviousCallDiff previous={previous} sent={fields.rows.filter((row) => row.value).length} />
      )}
    </CardSection>
  );
}
