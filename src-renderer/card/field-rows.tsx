import type { FieldRow, Fields } from '@contract/evidence';
import type { JsonPath } from '@contract/json';
import type { Place } from '@contract/operations/card';
import { ArrowRight } from 'lucide-react';
import { type CSSProperties, type ReactNode, useState } from 'react';
import { useOperation } from '../api';
import { Badge, Button, Loaded, countOf, VisibleText } from '../kit';
import { Value } from './value';
import { usePlace } from './value-source';

const MAX_NAME_CHARS = 500;
const UNSENT_SHOWN = 2;
const DESCRIPTION_CHARS = 140;

export function nameOf(path: JsonPath): string {
  const key = path.at(-1);
  return typeof key === 'number' ? `[${key}]` : (key?.slice(0, MAX_NAME_CHARS) ?? 'value');
}

function RowDescription({ text }: { text: string }): ReactNode {
  const [open, setOpen] = useState(text.length <= DESCRIPTION_CHARS);
  return (
    <p className="card-row-note">
      <VisibleText text={open ? text : `${text.slice(0, DESCRIPTION_CHARS - 20)}… `} />
      {!open && (
        <button type="button" className="card-link" onClick={() => setOpen(true)}>
          more
        </button>
      )}
    </p>
  );
}

/** A property's name, type, description and errors, around its value or the control that edits it. */
export function RowFrame({ row, children }: { row: FieldRow; children: ReactNode }): ReactNode {
  return (
    <div
      className="card-row"
      role="row"
      tabIndex={-1}
      data-path={JSON.stringify(row.path)}
      data-unsent={!row.value || undefined}
      style={{ '--depth': row.depth } as CSSProperties}
    >
      <div className="card-row-name" role="rowheader">
        <VisibleText className="mono" text={nameOf(row.path)} />
        <VisibleText className="card-row-type" text={row.type} />
      </div>
      <div className="card-row-value" role="cell">
        {children}
        {row.undeclared && (
          <Badge tone="warning" title="The tool’s schema does not list this property">
            Undeclared
          </Badge>
        )}
        {row.errors?.map((error) => (
          <VisibleText key={error} className="field-error" text={error} />
        ))}
        {row.description && <RowDescription text={row.description} />}
      </div>
    </div>
  );
}

export function NotSent({ row }: { row: FieldRow }): ReactNode {
  return (
    <span className={row.required ? 'field-error' : 'muted'}>
      Not sent{row.required && ', though it is required'}
      {row.default !== undefined && (
        <>
          . The server’s default is <VisibleText className="mono" text={row.default} />
        </>
      )}
    </span>
  );
}

function RowValue({ row, isCompared }: { row: FieldRow; isCompared: boolean }): ReactNode {
  const { value, prior, path } = row;
  if (!value) return <NotSent row={row} />;
  const shown = (
    <Value view={value} path={path} folded={isCompared} renderPart={(place) => <PartRows place={place} />} />
  );
  if (!prior || prior.same) return shown;
  return (
    <div className="card-transition">
      <del title="Its value now">
        <VisibleText className="mono" text={prior.text} />
      </del>
      <ArrowRight role="img" aria-label="becomes" />
      {shown}
    </div>
  );
}

/** The rows of one item that was picked from a long list. */
function PartRows({ place }: { place: Place }): ReactNode {
  const fields = useOperation('card.fields', place);
  return <Loaded from={fields}>{(data) => <FieldRows fields={data} at={place.path} />}</Loaded>;
}

/** A value that has no row of its own, such as a result. */
export function WholeValue({ view }: { view: NonNullable<FieldRow['value']> }): ReactNode {
  const place = usePlace([]);
  if (place && view.kind === 'collection' && view.of === 'properties' && view.count > 0) {
    return <PartRows place={place} />;
  }
  return <Value view={view} path={[]} renderPart={(part) => <PartRows place={part} />} />;
}

interface Props {
  fields: Fields;
  at?: JsonPath;
  /** A file's diff comes first, and shows the long texts among these better. */
  compared?: boolean;
}

export function FieldRows({ fields: { rows, more }, at = [], compared = false }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (rows.length === 0) {
    return <p className="card-box card-empty">{at.length > 0 ? 'Empty.' : 'No arguments.'}</p>;
  }
  // A property that is not sent, and has no default or is off by default, says nothing about what will happen.
  const idle = rows.filter((row) => !row.value && !row.required && (row.default ?? 'false') === 'false');
  const folded = showsAll || idle.length <= UNSENT_SHOWN ? [] : idle;
  const shown = rows.filter((row) => !folded.includes(row));
  return (
    <div className="card-box">
      {shown.length > 0 && (
        <div role="table" aria-label="Properties" className="card-rows">
          {shown.map((row) => (
            <RowFrame key={JSON.stringify(row.path)} row={row}>
              <RowValue
                row={row}
                isCompared={compared && row.value?.kind === 'text' && row.value.language === 'code'}
              />
            </RowFrame>
          ))}
        </div>
      )}
      {more > 0 && (
        <div className="card-box-footer">
          <Value
            view={{ kind: 'collection', count: more, of: 'properties', sample: [], complete: false }}
            path={at}
            renderPart={(place) => <PartRows place={place} />}
          />
        </div>
      )}
      {folded.length > 0 && (
        <div className="card-box-footer">
          <Button variant="ghost" size="small" onClick={() => setShowsAll(true)}>
            Show {countOf(folded.length, 'optional property', 'optional properties')} not sent
          </Button>
        </div>
      )}
    </div>
  );
}
