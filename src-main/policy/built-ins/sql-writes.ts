import { isSql } from '../../effects/effect';
import { isDestructive, type SqlScript, type SqlStatement } from '../../syntax/sql';
import { wordSet, wordsIn } from '../../syntax/words';
import type { BuiltInRule, Objection } from './rule';

/** Each text may take the parser half a second, and a call may carry thousands. */
const MAX_READING_MS = 2000;
const SAYS_IT_WRITES = wordSet('write insert update delete create alter drop migration migrate');

const isWrite = ({ kind, read }: SqlStatement): boolean =>
  !read && /^[a-z]+$/.test(kind) && !/^(select|explain)$/.test(kind);

/** A grant for an INSERT covers no DROP, and one for a DELETE of some rows no DELETE of all. */
function objectionTo({ kind, everyRow }: SqlStatement): Objection {
  const verb = kind.slice(0, 20);
  return {
    reason: `It runs ${verb.toUpperCase()}${everyRow ? ' on every row' : ''}, which is not a read.`,
    target: { kind: 'sql', statement: everyRow ? `${verb} all` : verb },
  };
}

/** What its writes leave unsaid. */
function doubtAbout({ statements, doubt, ambiguous }: SqlScript): Objection[] {
  const doubted = (statement: string, why = doubt): Objection[] => [
    { reason: `Its SQL is not known to be a read: ${why}.`, target: { kind: 'sql', statement } },
  ];
  if (ambiguous) return doubted('(ambiguous)');
  const hasOthers = statements.some((statement) => !statement.read && !isWrite(statement));
  if (!hasOthers && statements.some(isWrite)) return [];
  if (doubt) return doubted('(unparsed)');
  return hasOthers
    ? doubted('(impure read)', 'it locks, stores or calls a function that may write')
    : doubted('(several reads)', 'it has several statements');
}

export const sqlWrites: BuiltInRule = {
  name: 'sql-writes',
  title: 'SQL writes',
  description:
    'Through a query tool, anything but a single read. Through any tool, dropping a table or changing every row.',
  check({ reading, tier, call }) {
    const given = reading.effects.filter(isSql).filter(({ step, text }) => !step && text.trim() !== '');
    if (given.length === 0) return [];
    const deadline = performance.now() + MAX_READING_MS;
    const scripts = given
      .map(({ script }) => {
        if (performance.now() > deadline) throw new Error('it has too much SQL to read');
        return script();
      })
      .filter(({ read }) => !read);
    const writes = scripts.flatMap(({ statements }) => statements.filter(isWrite));
    return tier !== 'read' && wordsIn(call.tool).some((word) => SAYS_IT_WRITES.has(word))
      ? writes.filter(isDestructive).map(objectionTo)
      : [...writes.map(objectionTo), ...scripts.flatMap(doubtAbout)];
  },
};
