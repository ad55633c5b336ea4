import type { Caller } from '@contract/calls';
import type { CommandView, Evidence, FieldRow, ScriptLine } from '@contract/evidence';
import { ChevronRight, CornerDownRight } from 'lucide-react';
import { Fragment, type ReactNode, use } from 'react';
import { VisibleText } from '../kit';
import { Hints } from './arguments';
import { CardSection } from './card-section';
import { CodeText } from './code-text';
import { FieldRows } from './field-rows';
import { RawRequestButton } from './raw-request';
import { Value } from './value';
import { ValueSource } from './value-source';

export function ScriptLines({ lines }: { lines: ScriptLine[] }): ReactNode {
  if (lines.length === 0) return undefined;
  return (
    <ul className="card-scripted" aria-label="In the scripts that it runs">
      {lines.map(({ via, text }, index) => (
        <li key={index}>
          {via.join() !== lines[index - 1]?.via.join() && (
            <p className="card-chain">
              <CornerDownRight role="img" aria-label="Through" />
              {via.map((link, at) => (
                <Fragment key={at}>
                  {at > 0 && <ChevronRight role="img" aria-label="then" />}
                  <VisibleText className="mono" text={link} />
                </Fragment>
              ))}
            </p>
          )}
          <div className="card-code">
            <CodeText text={text} language="shell" />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** The command's row, unless the card has none or the schema has something to say of it. */
export function commandRow({ command, fields }: Evidence): FieldRow | undefined {
  const row = command && fields.rows.find(({ path }) => path.length === 1 && path[0] === command.path[0]);
  return row?.value && !row.errors ? row : undefined;
}

interface Props {
  evidence: Evidence;
  command: CommandView;
  row: FieldRow;
  caller?: Caller;
}

export function Command({ evidence, command: { folder, scripted }, row, caller }: Props): ReactNode {
  const source = use(ValueSource);
  const view = row.value!.kind === 'text' ? { ...row.value!, language: 'shell' as const } : row.value!;
  const aside = (
    <>
      <p className="muted card-folder">
        {folder ? (
          <>
            in <VisibleText className="mono" text={folder} />
          </>
        ) : (
          'in a folder that the server chooses'
        )}
      </p>
      {evidence.hints.length > 0 && <Hints hints={evidence.hints} />}
      {source && caller && <RawRequestButton id={source.id} caller={caller} />}
    </>
  );
  return (
    <CardSection title={evidence.edit ? 'Command, as edited' : 'Command'} aside={aside}>
      <div className="card-command" tabIndex={-1} data-path={JSON.stringify(row.path)}>
        <Value view={view} path={row.path} renderPart={() => undefined} />
      </div>
      <ScriptLines lines={scripted} />
    </CardSection>
  );
}

/** What is sent beside a command. */
export function OtherArguments({
  evidence: { fields },
  row,
}: {
  evidence: Evidence;
  row: FieldRow;
}): ReactNode {
  const rows = fields.rows.filter((other) => other !== row && (other.value || other.required));
  if (rows.length + fields.more === 0) return undefined;
  return (
    <CardSection title="Other arguments">
      <FieldRows fields={{ ...fields, rows }} />
    </CardSection>
  );
}
