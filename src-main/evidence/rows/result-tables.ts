// Finds the rows in what a SQL tool answers. MCP has no form for them, so each server has its own.
import type { Json, JsonObject } from '../../contract/json';
import { isJsonObject, parseExact } from '../../syntax/exact-json';
import { childOf, isNumber, plainText } from '../json-values';
import { MATCHED, TOTAL } from './derived-reads';

const MAX_DEPTH = 6;
const MAX_TEXT_CHARS = 1_000_000;
const HOLDS_ROWS = /^(rows|data|results?|records|recordset|items|values|content|text|output|response)$/i;
const PYTHON_TOKEN =
  /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|[a-z_][\w.]*\((?:[^()]|\([^()]*\))*\)|\b(?:None|True|False)\b|,?\)|\(/gis;
const PYTHON_WORDS: Record<string, string> = {
  None: 'null',
  True: 'true',
  False: 'false',
  '(': '[',
  ')': ']',
  ',)': ']',
};

function parsed(text: string): Json | undefined {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** Servers in Python print a list of dictionaries as Python does. */
function pythonAsJson(text: string): string {
  return text.replace(PYTHON_TOKEN, (token, inner?: string) => {
    if (inner !== undefined) return JSON.stringify(inner.replace(/\\(['\\])/g, '$1'));
    if (token.startsWith('"')) return token;
    return PYTHON_WORDS[token] ?? JSON.stringify(token.replace(/^\w+\('([^']*)'\)$/, '$1'));
  });
}

/** The data in a text, which may have words around it, or a record on each line. */
function dataIn(text: string): Json | undefined {
  const whole = parsed(text);
  if (whole !== undefined) return whole;
  const start = text.search(/[[{]/);
  if (start < 0) return undefined;
  const inner = text.slice(start, Math.max(text.lastIndexOf(']'), text.lastIndexOf('}')) + 1);
  return parsed(inner) ?? parsed(pythonAsJson(inner)) ?? parsed(`[${inner.replace(/\}\s*\n\{/g, '},{')}]`);
}

function zipped(columns: string[], rows: Json[][]): JsonObject[] {
  return rows.map((row) => Object.fromEntries(row.map((cell, at) => [columns[at] ?? String(at + 1), cell])));
}

/** CSV, or a table drawn in Markdown or as `psql` does. */
function drawnRows(text: string): JsonObject[] | undefined {
  const lines = text.split(/\r?\n/).filter((line) => !/^[\s|+:=\u2500-\u257f-]*$/.test(line));
  for (const divider of [/[|│]/, /\t/, /,/]) {
    const table = lines
      .filter((line) => divider.test(line))
      .map((line) =>
        line
          .replace(/^\s*[|│]|[|│]\s*$/g, '')
          .split(divider)
          .map((cell) => cell.trim()),
      );
    const [header = [], ...rows] = table;
    const columns = header.map((name) => name.replace(/^"|"$/g, ''));
    const isTable = columns.every((name) => /^[\p{L}_][\p{L}\p{N}_ ]*$/u.test(name));
    // A divider inside a value would put values under the wrong columns.
    if (isTable && rows.length > 0 && rows.every((row) => row.length === columns.length)) {
      return zipped(columns, rows);
    }
  }
  return undefined;
}

function columnsOf(result: JsonObject): string[] {
  const list = result.columns ?? result.fields ?? result.column_names ?? result.headers;
  return Array.isArray(list) ? list.map((column) => plainText(childOf(column, 'name') ?? column)) : [];
}

/** Undefined if no rows can be made out. */
export function rowsIn(value: Json | undefined, columns: string[] = [], depth = 0): JsonObject[] | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (typeof value === 'string') {
    if (value.length > MAX_TEXT_CHARS) return undefined;
    const isDrawn = /^[^[{\n]*[|│\t,][^[{\n]*\n/.test(value);
    return (
      (isDrawn ? drawnRows(value) : undefined) ?? rowsIn(dataIn(value), [], depth + 1) ?? drawnRows(value)
    );
  }
  if (Array.isArray(value)) {
    if (value.every((row) => Array.isArray(row))) return zipped(columns, value);
    if (!value.every(isJsonObject)) return undefined;
    // One result for each statement, each with its rows.
    const [only, other] = value;
    const inner = only && !other && (only.rows ?? only.results);
    return Array.isArray(inner) ? rowsIn(only, [], depth + 1) : value;
  }
  if (!isJsonObject(value)) return undefined;
  for (const [key, child] of Object.entries(value)) {
    const rows = HOLDS_ROWS.test(key) ? rowsIn(child, columnsOf(value), depth + 1) : undefined;
    if (rows) return rows;
  }
  // A server may give one row as itself.
  return depth <= 1 ? [value] : undefined;
}

function wholeNumber(value: Json | undefined): number | undefined {
  const text = typeof value === 'string' || isNumber(value) ? plainText(value).replace(/^"|"$/g, '') : '';
  return /^(\d{1,15}|\d{1,3}(,\d{3}){1,4})$/.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

/** The answer to a derived count. Undefined unless it is just what was asked for. */
export function countsIn(value: Json): { matched: number; total: number } | undefined {
  const [row = {}, other] = rowsIn(value) ?? [];
  const cells = new Map(Object.entries(row).map(([name, cell]) => [name.toLowerCase(), cell]));
  const labelled = (name: string): string | undefined =>
    typeof value === 'string'
      ? new RegExp(String.raw`^\W*${name}\W*[:=|] *([\d,]+) *$`, 'im').exec(value)?.[1]
      : undefined;
  const [matched, total] = [MATCHED, TOTAL].map((name, at) =>
    wholeNumber(
      cells.get(name) ?? (cells.size === 2 ? cells.get(String(at + 1)) : undefined) ?? labelled(name),
    ),
  );
  return other || matched === undefined || total === undefined || matched > total
    ? undefined
    : { matched, total };
}
