import { structuredPatch } from 'diff';
import type { Json } from '../contract/json';
import { MASK, maskForLog, maskJson, maskText } from '../evidence/masks';
import { printable } from '../syntax/printable';
import { type Config, splitBom } from './configs/files';
import type { Table } from './configs/format';
import { URL_KEYS, wordsOf } from './entries';
import { unwrapped } from './gate-command';
import { shownUrl, shownWords } from './shown';

const MAX_LINE = 600;
/** Whatever these hold may be a credential, whatever it is called. */
const CREDENTIALS = /^(env|environment|headers|http_headers)$/;
const ONLY_VARIABLE = /^(\w+ )?(\$?\{[^}]+\}|\$\w+)$/;
/** A string, and the `:` or `=` that makes it a key. */
const QUOTED = /("(?:[^"\\\n]|\\.)*"|(?<!\w)'[^'\n]*')(\s*[:=])?/g;

/** Each text in a config that has a secret, and how to show it. */
function* secretsIn(value: unknown, masked: unknown, holder = '', key = ''): Generator<[string, string]> {
  if (typeof value === 'string') {
    if (ONLY_VARIABLE.test(value)) return;
    if (value !== masked) yield [value, String(masked)];
    else if (CREDENTIALS.test(holder) && value.length >= 8 && key !== 'PATH') yield [value, MASK];
  } else if (typeof value === 'object' && value !== null) {
    for (const [name, item] of Object.entries(value)) {
      yield* secretsIn(item, (masked as Record<string, unknown>)[name], key, name);
    }
  }
}

/** A file may be one line of many megabytes. */
function clip(line: string): string {
  const from = Math.max(0, line.length > MAX_LINE ? line.search(/holdpoint|"command"|"url"/) - 100 : 0);
  return `${from > 0 ? '…' : ''}${line.slice(from, from + MAX_LINE)}${line.length > from + MAX_LINE ? '…' : ''}`;
}

/** A word is a secret by its place in its own command. Any table may be a server, even one that is set aside. */
function* secretsOfServers(value: unknown): Generator<[string, string]> {
  if (typeof value !== 'object' || value === null) return;
  const table = value as Table;
  const own = unwrapped(wordsOf({ command: table.command ?? table.path, args: table.args }) ?? []);
  const urls = URL_KEYS.map((key) => table[key]).filter((url) => typeof url === 'string');
  const shown = [...(own.length > 0 ? shownWords(own) : []), ...urls.map(shownUrl)];
  for (const [index, text] of [...own, ...urls].entries()) {
    if (text !== shown[index] && !ONLY_VARIABLE.test(text)) yield [text, shown[index]!];
  }
  for (const item of Object.values(table)) yield* secretsOfServers(item);
}

/** The lines of a file, with each string that holds a secret replaced, however it is spelled. */
function maskedLines(text: string, { format }: Config, secrets: Map<string, string>): string[] {
  return text
    .replace(format.literals, (literal) => {
      const value = format.stringOf(literal);
      // A comment may hold a server's old settings, and nothing says which of those are secrets.
      if (value === undefined) {
        return literal
          .replace(QUOTED, (all, _string, isKey) => (isKey ? all : `"${MASK}"`))
          .replace(/.+/g, (line) => maskForLog(line));
      }
      if (!secrets.has(value)) return literal;
      return JSON.stringify(secrets.get(value)) + literal.replace(/[^\n]/g, '');
    })
    .split('\n');
}

export function maskedDiff(before: Config, after: string | undefined): string {
  const [from = '', to = ''] = [before.content, after].map((content) =>
    splitBom(content)[1].replace(/\r\n?/g, '\n'),
  );
  const values = [before.value, before.format.parse(to)];
  const secrets = new Map([
    ...values.flatMap((value) => [...secretsIn(value, maskJson(value as Json))]),
    ...values.flatMap((value) => [...secretsOfServers(value)]),
  ]);
  const [old = [], fresh = []] = [from, to].map((text) => maskedLines(text, before, secrets));
  const { hunks } = structuredPatch('', '', from, to, '', '', { context: 2 });
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
      let [oldAt, newAt] = [oldStart - 1, newStart - 1];
      const shown = lines
        .filter((line) => !line.startsWith('\\'))
        .map(([sign]) => {
          const line = sign === '+' ? fresh[newAt] : old[oldAt];
          if (sign !== '+') oldAt++;
          if (sign !== '-') newAt++;
          return sign + printable(clip(maskText(line!)));
        });
      return [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...shown];
    })
    .join('\n');
}
