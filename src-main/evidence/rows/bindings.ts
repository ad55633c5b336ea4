// Bound parameters. A derived statement keeps only some placeholders, so each is first made a number of its own.
import type { Json, JsonObject } from '../../contract/json';
import { isJsonObject } from '../../syntax/exact-json';
import type { Container } from '../json-values';

const MARK = '73910';
const MARKED = new RegExp(String.raw`\b${MARK}(\d{4})\b`, 'g');
const MAX_PLACEHOLDERS = 10_000;
/** What is quoted or a comment comes first, so that nothing in it is taken for a placeholder. */
const SKIPPED = String.raw`--[^\n]*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|\x60[^\x60]*\x60|(\$[a-z_]*\$)[^]*?\1|::|@@\w+`;
const NUMBERED = String.raw`(?<![\w$])[$?:]\d+`;
const IN_ORDER = String.raw`\?|%s`;
const NAMED = String.raw`(?<![\w$])[:@$][a-z_]\w*|%\(\w+\)s`;

export interface Bindings {
  /** The SQL with a number in place of each placeholder. Any parser takes that. */
  marked: string;
  /** Puts the placeholders back into SQL that was made from `marked`, and gives the values that it needs. */
  restore(sql: string): { sql: string; values: Container };
}

function markAll(sql: string, style: string): { marked: string; found: string[] } {
  const found: string[] = [];
  const marked = sql.replace(
    new RegExp(`${SKIPPED}|(${style})`, 'gi'),
    (token, _quote, placeholder?: string) =>
      placeholder ? ` ${MARK}${String(found.push(placeholder) - 1).padStart(4, '0')} ` : token,
  );
  return { marked, found };
}

function byName(sql: string, values: JsonObject): Bindings | undefined {
  const { marked, found } = markAll(sql, NAMED);
  const keys = found.map((name) =>
    [name, name.replace(/^%\(|\)s$|^[:@$]/g, '')].find((key) => Object.hasOwn(values, key)),
  );
  if (found.length === 0 || found.length > MAX_PLACEHOLDERS || keys.includes(undefined)) return undefined;
  return {
    marked,
    restore(derived) {
      const used: [string, Json][] = [];
      const text = derived.replace(MARKED, (_mark, digits: string) => {
        const key = keys[Number(digits)]!;
        used.push([key, values[key]!]);
        return found[Number(digits)]!;
      });
      return { sql: text, values: Object.fromEntries(used) };
    },
  };
}

function byPosition(sql: string, values: Json[]): Bindings | undefined {
  const numbered = markAll(sql, NUMBERED);
  const isNumbered = numbered.found.length > 0;
  const { marked, found } = isNumbered ? numbered : markAll(sql, IN_ORDER);
  const places = found.map((placeholder, at) => (isNumbered ? Number(placeholder.slice(1)) - 1 : at));
  const fits = new Set(places).size === values.length && places.every((place) => place in values);
  // A list of lists runs the statement once for each.
  if (!fits || found.length > MAX_PLACEHOLDERS || (!isNumbered && values.every(Array.isArray))) {
    return undefined;
  }
  return {
    marked,
    restore(derived) {
      const used: number[] = [];
      const text = derived.replace(MARKED, (_mark, digits: string) => {
        const [place, placeholder] = [places[Number(digits)]!, found[Number(digits)]!];
        if (!used.includes(place)) used.push(place);
        return isNumbered ? placeholder.slice(0, 1) + (used.indexOf(place) + 1) : placeholder;
      });
      return { sql: text, values: used.map((place) => values[place]!) };
    },
  };
}

/** Undefined if the values cannot be matched with the placeholders for sure. */
export function bindingsOf(sql: string, values: Json): Bindings | undefined {
  if (sql.includes(MARK)) return undefined;
  if (Array.isArray(values)) return byPosition(sql, values);
  return isJsonObject(values) ? byName(sql, values) : undefined;
}
