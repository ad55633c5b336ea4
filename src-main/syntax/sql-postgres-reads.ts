import { isPureFunction } from './sql-functions';
import type { SqlNode } from './sql-tree';

/** The kinds of node that a read is made of. Any other, such as a lock or an INSERT, makes it no read. */
const READING_NODES = new RegExp(
  `^(${`SelectStmt CommonTableExpr ResTarget JoinExpr SortBy WindowDef GroupingSet GroupingFunc RangeVar
  RangeSubselect RangeFunction RangeTableSample ColumnDef ColumnRef ParamRef A_Star A_Const A_Expr A_ArrayExpr
  A_Indirection A_Indices BoolExpr BooleanTest NullTest CaseExpr CaseWhen CoalesceExpr MinMaxExpr RowExpr SubLink
  FuncCall NamedArgExpr TypeCast CollateClause SQLValueFunction Json\\w+ List String Integer Float Boolean`
    .split(/\s+/)
    .join('|')})$`,
);

/** PostgreSQL's own, with those of pgvector and pg_trgm. An operator calls a function, so a new one may write. */
const OPERATORS = new Set(
  `= <> < > <= >= + - * / % ^ || |/ ||/ @ & | # ~ << >> <<= >>= ~* !~ !~* ~~ ~~* !~~ !~~* ^@ -> ->> #> #>> #- ?
  ?| ?& @> <@ @? @@ !! && &< &> -|- ~= <-> <=> <#> <+> <% %> ==`.split(/\s+/),
);

/** The columns of the functions that give rows, such as `jsonb_each` and SQLite's `pragma_table_info`. */
const OUTPUT_COLUMNS = ['key', 'value', 'ordinality', 'name', 'type', 'path', 'fullkey'];
/** Each is set against every column. */
const MAX_FUNCTION_RANGES = 100;

/** Each node sits under the name of its kind. */
export function nodesNamed(kind: string, nodes: SqlNode[]): SqlNode[] {
  return nodes.flatMap((node) => (node[kind] ? [node[kind] as SqlNode] : []));
}

/** The parts of a dotted name. `*` and a subscript are left out. */
export function partsOf(name: unknown): string[] {
  return ((name ?? []) as { String?: { sval?: string } }[]).flatMap((part) =>
    part.String ? (part.String.sval ?? '') : [],
  );
}

/** The name, if it has no schema but PostgreSQL's own. */
function builtInName(name: unknown): string {
  const parts = partsOf(name);
  if (parts.length === 2 && parts[0] === 'pg_catalog') parts.shift();
  return parts.length === 1 ? parts[0]! : '';
}

/** The parser has put every unquoted name in lower case, so `"LOWER"` is another function. */
const isPure = (name: string): boolean => /^[a-z\d_]+$/.test(name) && isPureFunction(name);
const isKnownOperator = (name: unknown): boolean => !name || OPERATORS.has(builtInName(name));

/** For each kind of node that can run code, whether this one is known not to write. */
const CHECKS: Record<string, (node: SqlNode) => boolean> = {
  FuncCall: ({ funcname }) => isPure(builtInName(funcname)),
  A_Expr: ({ kind, name }) => /BETWEEN/.test(String(kind)) || isKnownOperator(name),
  SubLink: ({ operName }) => isKnownOperator(operName),
  SortBy: ({ useOp }) => isKnownOperator(useOp),
  RangeTableSample: ({ method }) => /^(system|bernoulli)$/.test(builtInName(method)),
  // `(pid).pg_terminate_backend` is a call.
  A_Indirection: ({ indirection }) =>
    partsOf(indirection).every((name) => OUTPUT_COLUMNS.includes(name) || isPure(name)),
  // `sleep(5) 'a'` is a typed literal here, and to other databases a call with an alias. A cast has
  // the location of its `::` or CAST, and a literal has none.
  TypeCast: ({ typeName, location }) => {
    const { names, typmods } = typeName as SqlNode;
    return !typmods || Number(location) >= 0 || partsOf(names)[0] === 'pg_catalog';
  },
};

/** In `SELECT x.pg_sleep FROM unnest(…) x`, what looks like a column is a call on the value `x`. */
function callsByColumnName(nodes: SqlNode[]): boolean {
  const ranges = nodesNamed('RangeFunction', nodes).filter(({ coldeflist }) => !coldeflist);
  if (ranges.length === 0) return false;
  if (ranges.length > MAX_FUNCTION_RANGES) return true;
  const aliases = ranges.map(({ alias }) => (alias ?? {}) as SqlNode);
  const named = new Set(nodes.map(({ aliasname, relname }) => aliasname ?? relname));
  return nodesNamed('ColumnRef', nodes).some(({ fields }) => {
    const [range, column] = partsOf(fields);
    if (column === undefined || OUTPUT_COLUMNS.includes(column)) return false;
    return aliases.some(({ aliasname, colnames }) => {
      // A function with no alias goes by a name that the tree does not give.
      const mayBeMeant = aliasname ? aliasname === range : !named.has(range) || isPure(range!);
      return mayBeMeant && !(colnames ? partsOf(colnames) : [aliasname]).includes(column);
    });
  });
}

/** Whether the statement that these nodes make up is known to change nothing. */
export function onlyReads(nodes: SqlNode[]): boolean {
  const isHarmless = ([key, value]: [string, unknown]): boolean =>
    /^[A-Z]/.test(key)
      ? READING_NODES.test(key) && (CHECKS[key]?.(value as SqlNode) ?? true)
      : key !== 'intoClause';
  return nodes.every((node) => Object.entries(node).every(isHarmless)) && !callsByColumnName(nodes);
}
