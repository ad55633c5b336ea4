import { tokensOf } from './sql-split';
import type { SqlReading } from './sql-tree';

/** What an UPDATE or a DELETE works on, as it was written. */
export interface SqlTarget {
  /** Such as `ONLY shop."Orders" AS o`. */
  table: string;
  /** What follows an UPDATE's FROM or a DELETE's USING. */
  joined?: string;
  /** The ORDER BY and LIMIT that MySQL and SQLite allow, with their keywords. */
  limit?: string;
}

interface Clause {
  keyword: string;
  body: string;
}

/** The keywords that start a clause, for each verb whose WHERE is of interest. */
const KEYWORDS: Record<string, RegExp> = {
  update: /^(set|from|where|returning|order|limit)$/,
  delete: /^(from|using|where|returning|order|limit)$/,
  select: /^(where|group|having|window|order|limit|offset|fetch|for|into|lock|union|intersect|except)$/,
};
const NAME = String.raw`(?:[\p{L}_][\p{L}\p{N}_$]*|(?:"[^"]*")+|\x60[^\x60]*\x60)`;
const PLAIN_TABLE = new RegExp(
  String.raw`^(?:only\s+)?${NAME}(?:\.${NAME})*(?:\s+(?:as\s+)?${NAME})?$`,
  'iu',
);

/** Cuts the statement that starts with `verb` at its keywords. A SELECT in brackets is some other one. */
function cut(text: string, verb: string, { returningIsKeyword }: SqlReading): Clause[] {
  const clauses: Clause[] = [];
  let depth = 0;
  let previous = '';
  for (const { 0: token } of tokensOf(text)) {
    const word = /^(\.|as|distinct|for|key|do)$/.test(previous) ? '' : token.toLowerCase();
    if (token.trim() !== '') previous = token.toLowerCase();
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    if (clauses.length === 0) {
      if (word !== verb || (verb === 'select' && depth > 0)) continue;
      clauses.push({ keyword: verb, body: '' });
      depth = 0;
    } else if (depth < 0) break;
    else if (
      depth === 0 &&
      KEYWORDS[verb]!.test(word) &&
      (word !== 'returning' || returningIsKeyword) &&
      // A second USING belongs to a join.
      !clauses.some(({ keyword }) => keyword === word)
    ) {
      clauses.push({ keyword: word, body: '' });
    } else clauses.at(-1)!.body += token;
  }
  return clauses;
}

/**
 * The source text of a parsed statement's WHERE and target. PostgreSQL's tree says only where some nodes
 * start, and the other parsers print SQL of their own, so the text is cut here.
 */
export function clausesOf(
  text: string,
  verb: string,
  reading: SqlReading,
): { where?: string; target?: SqlTarget } {
  if (!Object.hasOwn(KEYWORDS, verb) || reading.changes.length !== (verb === 'select' ? 0 : 1)) return {};
  const clauses = cut(text, verb, reading);
  const bodyOf = (name: string): string | undefined =>
    clauses.find(({ keyword }) => keyword === name)?.body.trim();
  const where = bodyOf('where');
  // MySQL's `DELETE a FROM a JOIN b` names its tables before the FROM.
  const table = verb === 'update' ? bodyOf('update') : bodyOf('delete') === '' ? bodyOf('from') : undefined;
  const standsAlone = /^(update|delete)\b/i.test(text) && !/^current\s+of\b/i.test(where ?? '');
  if (!standsAlone || !table || !PLAIN_TABLE.test(table)) return { where };
  const limit = clauses
    .filter(({ keyword }) => keyword === 'order' || keyword === 'limit')
    .map(({ keyword, body }) => keyword.toUpperCase() + body)
    .join('')
    .trim();
  const joined = bodyOf(verb === 'update' ? 'from' : 'using');
  return { where, target: { table, joined, limit: limit || undefined } };
}
