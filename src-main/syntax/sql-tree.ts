/** A node of a parser's tree, whose shape differs by statement and dialect. */
export type SqlNode = Record<string, unknown>;

/** An UPDATE or a DELETE. */
export interface RowChange {
  verb: 'update' | 'delete';
  everyRow: boolean;
}

/** What a parser makes of one statement, in terms that do not depend on its dialect. */
export interface SqlReading {
  onlyReads: boolean;
  tables: string[];
  /** Those inside a WITH or a COPY too. */
  changes: RowChange[];
  /** In MySQL, `returning` can name a column. */
  returningIsKeyword: boolean;
}

export function* nodesOf(value: unknown): Generator<SqlNode> {
  const stack = [value];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next !== 'object' || next === null) continue;
    if (!Array.isArray(next)) yield next as SqlNode;
    for (const child of Object.values(next)) if (child) stack.push(child);
  }
}
