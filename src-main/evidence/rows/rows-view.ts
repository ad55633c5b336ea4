// Counted rows, as the card and the lead line give them.
import { formatCount } from '../../contract/counts';
import type { RowCountView, RowsView } from '../../contract/evidence';
import type { JsonObject } from '../../contract/json';
import { quoted } from '../blast/findings';
import { plainText } from '../json-values';
import { maskJson, maskText } from '../masks';
import type { PriorRows, RowCount } from '../prior';
import { countOf } from '../../contract/counts';
import { clip } from '../wording';
import { SAMPLE_ROWS } from './derived-reads';

const MAX_COLUMNS = 20;
const CELL_CHARS = 80;

/** Masked and bounded, since the values are needed for nothing but showing. */
export function sampleTable(rows: JsonObject[]): RowCount['sample'] {
  const masked = rows.slice(0, SAMPLE_ROWS).map((row) => maskJson(row));
  const names = Object.keys(masked[0] ?? {}).slice(0, MAX_COLUMNS);
  if (names.length === 0) return undefined;
  return {
    columns: names.map((name) => clip(maskText(name), CELL_CHARS)),
    rows: masked.map((row) => names.map((name) => clip(plainText(row[name] ?? null), CELL_CHARS))),
  };
}

/** Whether the counts are all that the SQL does. */
export function isWhollyCounted(rows: PriorRows | undefined): boolean {
  return rows !== undefined && !rows.doesMore && rows.changes.every(({ counts }) => counts);
}

/** As in `updates 44,542 of 48,000 rows in orders`. Undefined if nothing was counted. */
export function rowsPhrase(rows: PriorRows | undefined): string | undefined {
  const parts = (rows?.changes ?? []).flatMap(({ verb, table, counts }) => {
    if (!counts) return [];
    const { matched, total } = counts;
    const share = matched === total && total > 1 ? 'all' : `${formatCount(matched)} of`;
    return `${verb}s ${share} ${countOf(total, 'row')} in ${quoted(table)}`;
  });
  if (parts.length === 0) return undefined;
  return [...parts, ...(isWhollyCounted(rows) ? [] : ['does more that was not counted'])].join(', and ');
}

export function rowsViewOf({ changes }: PriorRows, showsContent: boolean): RowsView {
  return changes.map(({ verb, table, counts, sample, why, reads }): RowCountView => ({
    verb,
    table: quoted(table),
    counts,
    sample: showsContent ? sample : undefined,
    why,
    read: reads && { tool: quoted(reads.tool), sql: clip(maskText(reads.sql), 2000) },
  }));
}

/** Whether some statement matches rows beyond those that were shown for its table. */
export function matchesMore(shown: PriorRows | undefined, now: PriorRows | undefined): boolean {
  return (now?.changes ?? []).some(({ verb, table, counts }) => {
    const before = shown?.changes.find((change) => change.verb === verb && change.table === table);
    return (counts?.matched ?? 0) > (before?.counts?.matched ?? 0);
  });
}
