import type { JsonPath } from '../../contract/json';
import type { SqlEffect } from '../../effects/effect';
import { dropsData, type SqlStatement } from '../../syntax/sql';
import { type Findings, quoted } from './findings';

const HARMLESS = new Set(['begin', 'start', 'commit', 'rollback', 'end', 'set', 'use']);

function noteStatement(statement: SqlStatement, path: JsonPath, findings: Findings): void {
  const { kind, text, where, everyRow } = statement;
  const tables = statement.tables.length > 0 ? ` of ${statement.tables.join(', ')}` : '';
  const drops = dropsData(statement);
  if (everyRow) {
    const title = where
      ? `${kind.toUpperCase()} whose WHERE is always true`
      : `${kind.toUpperCase()} with no WHERE`;
    findings.hazard('sql-no-where', title, text, path);
  } else if (drops) {
    findings.hazard(
      'sql-drop',
      kind === 'truncate' ? 'Empties a table' : 'Drops part of the database',
      text,
      path,
    );
  }

  if (everyRow || drops) findings.unbounded('records', `every row${tables}`, path);
  else if (where) findings.unbounded('records', `rows${tables} where ${quoted(where)}`, path);
  else findings.unbounded('records', `whatever its ${kind.toUpperCase()} reaches`, path);
}

export function noteSql({ script, source: path }: SqlEffect, findings: Findings): void {
  const { statements, doubt } = script();
  if (doubt) findings.unknown.add(`The SQL may do more than is shown here: ${doubt}.`);
  if (statements.length === 0 && doubt) findings.unbounded('records', 'the SQL was not read', path);
  for (const statement of statements) {
    if (statement.read) findings.tallies.records.cite(path);
    else if (!HARMLESS.has(statement.kind)) noteStatement(statement, path, findings);
  }
}
