// Tells what an argument holds, from its name and how it starts.
import type { Language } from '../../contract/evidence';
import { remembered } from '../../syntax/remembered';
import { looksLikeSql } from '../../syntax/sql';
import { wordSet, wordsIn, wordsOf } from '../../syntax/words';

/** A `script` may be shell or other code, and a `query` SQL or a search. `prose` may quote anything. */
export type Role = 'path' | 'shell' | 'script' | 'sql' | 'query' | 'id' | 'prose' | 'other';

const BY_LAST_WORD: [Role, Set<string>][] = [
  [
    'path',
    wordSet(`path paths file files filename filenames filepath dir dirs directory directories folder folders cwd
      workdir source sources src destination dest dst glob`),
  ],
  ['shell', wordSet('command commands cmd cmds cmdline commandline argv')],
  ['script', wordSet('script scripts')],
  ['sql', wordSet('sql statement statements stmt ddl dml')],
  ['query', wordSet('query queries migration migrations')],
  ['id', wordSet('id ids uuid number key name names table slug pid')],
  [
    'prose',
    wordSet(`content contents text body message description title comment note prompt string str pattern regex
      code markdown html summary reason plan`),
  ],
];
const SHELL_NAME =
  /(^| )((command|cmd|shell|bash) (lines?|str(ing)?|text|script|code|input)|(command|cmd) to \w+)$/;
const CODE_NAME =
  /(^| )(code|script|function|expression|contents?|manifest|patch|diff|(old|new) (str|string|text))$/;
const OPENS_LIKE_CODE = /^\s*(import|from|const|let|def|function|async|return) |=> |\bdocument\./m;
/** No sentence reads like these, so they are SQL under any name. */
const DESTRUCTIVE_SQL =
  /^\s*(drop\s+(table|database|schema)\s+(if\s+exists\s+)?\S+\s*(;|$|cascade)|truncate\s+table\s|delete\s+from\s+\S+\s*(;|$|where\s)|update\s+\S+\s+set\s+\S+\s*=|alter\s+table\s+\S+\s+drop\s)/i;
const MAX_KEY_CHARS = 200;
const roles = new Map<string, Role>();

function guessRole(key: string): Role {
  const words = wordsIn(key);
  if (words.includes('sql')) return 'sql';
  if (words.at(-1) === 'name' && words.at(-2) === 'file') return 'path';
  if (SHELL_NAME.test(words.join(' '))) return 'shell';
  return BY_LAST_WORD.find(([, known]) => known.has(words.at(-1) ?? ''))?.[0] ?? 'other';
}

export function roleOf(key: string): Role {
  return key.length > MAX_KEY_CHARS ? 'other' : remembered(roles, key, guessRole);
}

/** What a text would be run as, going by its role and how it starts. */
export function runsAs(role: Role, text: string): 'shell' | 'sql' | undefined {
  if (role === 'sql') return 'sql';
  if (role === 'other' || role === 'id') return DESTRUCTIVE_SQL.test(text) ? 'sql' : undefined;
  if (role === 'path' || role === 'prose' || text.startsWith('*** Begin Patch')) return undefined;
  if (looksLikeSql(text)) return 'sql';
  return role === 'shell' || (role === 'script' && !OPENS_LIKE_CODE.test(text.slice(0, 2000)))
    ? 'shell'
    : undefined;
}

/** What a string argument is written in. */
export function languageOf(name: string, text: string): Language | undefined {
  const isCode =
    text.startsWith('*** Begin Patch') || (CODE_NAME.test(wordsOf(name)) && /[\n(={]/.test(text));
  return runsAs(roleOf(name), text) ?? (isCode ? 'code' : undefined);
}
