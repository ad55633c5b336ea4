import type { FieldRow, ValueView } from '@contract/evidence';
import type { Card } from '@contract/operations/card';
import { countOf } from '../../kit';

const MAX_COLUMNS = 6;
const MAX_CELL_CHARS = 200;

interface Cell {
  text: string;
  whole: boolean;
}

/** Quoted unless it is a plain word, so that two paths never share a column. */
const stepName = (step: string | number): string =>
  /^[\w-]+$/.test(`${step}`) ? `${step}` : JSON.stringify(step);

/** The arguments that are sent, by path. A group is left to its children. */
export function valuesOf({ evidence }: Card): Map<string, ValueView> {
  const isLeaf = ({ value }: FieldRow): boolean =>
    value !== undefined && (value.kind !== 'group' || value.count === 0);
  return new Map(
    evidence?.fields.rows.filter(isLeaf).map(({ path, value }) => [path.map(stepName).join('.'), value!]),
  );
}

export function cellOf(value: ValueView): Cell {
  const fitted = (text: string, whole: boolean): Cell =>
    text.length > MAX_CELL_CHARS
      ? { text: `${text.slice(0, MAX_CELL_CHARS)}…`, whole: false }
      : { text, whole };
  switch (value.kind) {
    case 'literal':
      return fitted(value.text, true);
    case 'text':
      return fitted(value.head || '""', !value.tail && !value.masking);
    case 'secret':
      return { text: '••••••', whole: false };
    case 'group':
      return { text: value.of === 'items' ? '[]' : '{}', whole: true };
    case 'collection':
      return value.complete
        ? fitted(value.sample.join(', '), true)
        : { text: countOf(value.count, value.of === 'items' ? 'item' : 'property', value.of), whole: false };
  }
}

export function columnsOf(cards: Card[]): string[] {
  return [...new Set(cards.flatMap((card) => [...valuesOf(card).keys()]))].slice(0, MAX_COLUMNS);
}

export function fitsRow(card: Card, columns: string[]): boolean {
  const values = valuesOf(card);
  return (
    card.evidence?.fields.more === 0 &&
    [...values].every(([name, value]) => columns.includes(name) && cellOf(value).whole)
  );
}

/** Whether its row says all that there is to know. */
export function isPlain(card: Card, columns: string[]): boolean {
  return fitsRow(card, columns) && card.request.cautions.length === 0;
}
