import type { FieldRow, Fields } from '@contract/evidence';
import type { FieldEdit } from '@contract/operations/card';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton, Input, countOf, Select, TextArea } from '../kit';
import { nameOf, NotSent, RowFrame } from './field-rows';
import { sizeOf } from './value';

type Typed = NonNullable<FieldEdit['input']>;

/** By the JSON of each path. */
export type FieldEdits = Record<string, FieldEdit>;

function choicesOf(row: FieldRow): string[] | undefined {
  return row.choices ?? (row.type === 'boolean' ? ['true', 'false'] : undefined);
}

function Control({
  row,
  input,
  onChange,
}: {
  row: FieldRow;
  input: Typed;
  onChange(input: Typed): void;
}): ReactNode {
  const shared = { 'aria-label': row.path.join(' '), 'aria-invalid': Boolean(row.errors), className: 'mono' };
  const choices = choicesOf(row);
  if (choices) {
    const value = input.as === 'string' ? JSON.stringify(input.text) : input.text;
    const options = [...new Set([...choices, value])].map((choice) => ({
      value: choice,
      label: choice.replace(/^"(.+)"$/, '$1'),
    }));
    return (
      <Select
        {...shared}
        value={value}
        options={options}
        onChange={(text) => onChange({ text, as: 'json' })}
      />
    );
  }
  const Box = row.input!.text.length > 60 || row.input!.text.includes('\n') ? TextArea : Input;
  return (
    <Box
      {...shared}
      spellCheck={false}
      value={input.text}
      onChange={({ target }) => onChange({ ...input, text: target.value })}
    />
  );
}

function EditRow({
  row,
  editable,
  edit,
  onEdit,
}: {
  row: FieldRow;
  editable?: string[];
  edit?: FieldEdit;
  onEdit(edit: FieldEdit): void;
}): ReactNode {
  const { path, value } = row;
  if (editable && !editable.includes(String(path[0]))) {
    return <span className="muted">The client would ignore a change to this.</span>;
  }
  if (value?.kind === 'group') return <span className="muted">{sizeOf(value)}</span>;
  if (!row.input) return <span className="muted">Too large for a field. Edit it as JSON.</span>;
  const input = edit ? edit.input : value && row.input;
  if (!input) {
    const start = row.default ?? choicesOf(row)?.[0];
    const first: Typed =
      value || start === undefined || (row.input.as === 'string' && !row.choices)
        ? row.input
        : { text: start, as: 'json' };
    return (
      <div className="card-edit-control">
        <NotSent row={row} />
        <Button
          size="small"
          icon={Plus}
          aria-label={`Set ${nameOf(path)}`}
          onClick={() => onEdit({ path, input: first })}
        >
          Set
        </Button>
      </div>
    );
  }
  return (
    <div
      className="card-edit-control"
      data-edited={(edit && (!value || input.text !== row.input.text)) || undefined}
    >
      <Control row={row} input={input} onChange={(typed) => onEdit({ path, input: typed })} />
      {!row.required && !editable && (
        <IconButton
          icon={X}
          size="small"
          label={`Leave out ${nameOf(path)}`}
          onClick={() => onEdit({ path })}
        />
      )}
    </div>
  );
}

interface Props {
  fields: Fields;
  /** Set if the client takes only new values, and only for these. */
  editable?: string[];
  edits: FieldEdits;
  onChange(edits: FieldEdits): void;
}

export function EditRows({ fields: { rows, more }, editable, edits, onChange }: Props): ReactNode {
  if (rows.length === 0) return <p className="muted">There are no fields. Add arguments as JSON.</p>;
  return (
    <div className="card-box">
      <div role="table" aria-label="Properties to edit" className="card-rows">
        {rows.map((row) => {
          const key = JSON.stringify(row.path);
          return (
            <RowFrame key={key} row={row}>
              <EditRow
                row={row}
                editable={editable}
                edit={edits[key]}
                onEdit={(edit) => onChange({ ...edits, [key]: edit })}
              />
            </RowFrame>
          );
        })}
      </div>
      {more > 0 && (
        <p className="card-box-footer muted">
          {countOf(more, 'more property', 'more properties')} can be edited as JSON.
        </p>
      )}
    </div>
  );
}
