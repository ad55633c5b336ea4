import { parsePostgres } from './sql-postgres-parser';
import { nodesNamed, onlyReads, partsOf } from './sql-postgres-reads';
import { nodesOf, type RowChange, type SqlNode, type SqlReading } from './sql-tree';

/** Statements whose trees name their tables. A DO, a CALL or a VACUUM may reach any. */
const NAMES_ITS_TABLES = new RegExp(
  `^(${`Select Insert Update Delete Merge Copy Truncate Lock Create CreateTableAs View RefreshMatView Index AlterTable
  Rename Drop Grant CreateSchema CreateExtension CreateEnum AlterEnum CreateSeq AlterSeq CreateTrig CreatePolicy
  CreateRole Transaction VariableSet`
    .split(/\s+/)
    .join('|')})Stmt$`,
);

function namesItsTables(statement: SqlNode): boolean {
  const [[kind, { removeType, targtype }]] = Object.entries(statement) as [[string, SqlNode]];
  if (targtype === 'ACL_TARGET_ALL_IN_SCHEMA') return false;
  if (removeType && !/_(TABLE|VIEW|MATVIEW|INDEX|SEQUENCE)$/.test(String(removeType))) return false;
  return NAMES_ITS_TABLES.test(kind);
}

function tablesIn(nodes: SqlNode[]): string[] {
  const dropped = nodesNamed('DropStmt', nodes)
    .flatMap(({ objects }) => nodesNamed('List', objects as SqlNode[]))
    .map(({ items }) => partsOf(items).join('.'));
  const named = nodes
    .filter(({ relname }) => relname)
    .sort((one, other) => Number(one.location) - Number(other.location))
    .map(({ catalogname, schemaname, relname }) =>
      [catalogname, schemaname, relname].filter(Boolean).join('.'),
    );
  return [...dropped, ...named];
}

function namesNoColumn(where: unknown): boolean {
  const { boolop, args } = ((where as SqlNode | undefined)?.BoolExpr ?? {}) as SqlNode;
  if (boolop === 'OR_EXPR') return (args as unknown[]).some(namesNoColumn);
  return !Array.from(nodesOf(where)).some((node) => node.ColumnRef ?? node.CurrentOfExpr);
}

function changesIn(nodes: SqlNode[]): RowChange[] {
  const changes = (kind: string, verb: RowChange['verb']): RowChange[] =>
    nodesNamed(kind, nodes).map(({ whereClause }) => ({ verb, everyRow: namesNoColumn(whereClause) }));
  return [...changes('DeleteStmt', 'delete'), ...changes('UpdateStmt', 'update')];
}

/** Reads one statement with PostgreSQL's own parser. Throws if no other dialect's reading should be trusted. */
export function readAsPostgres(text: string): SqlReading | undefined {
  const [statement, ...more] = parsePostgres(text) ?? [];
  if (more.length > 0) throw new Error('PostgreSQL sees several statements');
  if (!statement || !namesItsTables(statement)) return undefined;
  const nodes = Array.from(nodesOf(statement));
  return {
    onlyReads: onlyReads(nodes),
    tables: tablesIn(nodes),
    changes: changesIn(nodes),
    returningIsKeyword: true,
  };
}
