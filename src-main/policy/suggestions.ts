import { hash } from 'node:crypto';
import type { RuleSuggestion } from '../contract/policy';
import { conditionFor, type Shape, shapeOf } from './approved-shape';
import { compile, holds } from './conditions/expression';
import { Scope } from './conditions/variables';
import { isSound } from './grant-scopes';
import type { Subject } from './subject';
import { toolGlob } from './tool-patterns';
import { wordsIn } from '../syntax/words';

export interface Decided {
  subject: Subject;
  /** False if it was rejected, or approved only after an edit. */
  approved: boolean;
}

const APPROVALS_NEEDED = 3;

function suggestionFor(shape: Shape, approved: Subject[], refused: Subject[]): RuleSuggestion | undefined {
  const { caller, tool } = approved[0]!.call;
  const { server } = caller;
  const when = conditionFor(shape, approved);
  if (when === undefined || !approved.every((subject) => isSound(when, subject))) return undefined;
  const wouldRun = (subject: Subject): boolean =>
    subject.call.caller.server === server &&
    subject.call.tool === tool &&
    holds(compile(when), new Scope(subject)) === true;
  if (refused.some(wouldRun)) return undefined;
  const id = hash('sha256', JSON.stringify([server, tool, when]));
  const name = `${wordsIn(`${server} ${tool}`).join('-').slice(0, 80)}-${id.slice(0, 4)}`;
  const rule = { name, tools: toolGlob(server, tool), when, verdict: 'allow' } as const;
  return { id, server, tool, scope: shape.scope, approvals: approved.length, rule };
}

/** Allow rules for kinds of call that were approved several times, and never edited or rejected. */
export function suggestRules(history: Decided[]): RuleSuggestion[] {
  const refused = history.filter(({ approved }) => !approved).map(({ subject }) => subject);
  const kinds = new Map<string, { shape: Shape; subjects: Subject[] }>();
  for (const { subject, approved } of history) {
    const shape = approved ? shapeOf(subject) : undefined;
    if (!shape) continue;
    const key = JSON.stringify([
      subject.call.caller.server,
      subject.call.tool,
      shape.conditions,
      shape.quantities,
    ]);
    kinds.set(key, { shape, subjects: [...(kinds.get(key)?.subjects ?? []), subject] });
  }
  return [...kinds.values()]
    .filter(({ subjects }) => subjects.length >= APPROVALS_NEEDED)
    .flatMap(({ shape, subjects }) => suggestionFor(shape, subjects, refused) ?? [])
    .sort((one, other) => other.approvals - one.approvals);
}
