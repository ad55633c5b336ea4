import { type Call, REASON_PROPERTY } from '../contract/calls';
import { messageOf, Refusal } from '../contract/refusal';
import type { Ask } from '../contract/verdict';
import { unmaskEdit } from '../evidence/masks';
import { checkEditedCall } from '../evidence/schema-check';
import { clip } from '../evidence/wording';
import { parseExactObject, stringifyExact } from '../syntax/exact-json';
import type { Judge } from './judge/judge';

export interface Edit {
  call: Call;
  /** What the policy asks of the edited call. */
  asks: Ask[];
  /** Those that the agent insisted on, and that the edit leaves. */
  schemaErrors: string[];
}

/** Checks a reviewer's edit against the schema and the deny rules. Undefined if it changes nothing. */
export async function checkEdit(judge: Judge, current: Call, editedText: string): Promise<Edit | undefined> {
  try {
    parseExactObject(editedText);
  } catch (error) {
    throw new Refusal('invalid', `The edited arguments cannot be read: ${messageOf(error)}.`);
  }
  const args = parseExactObject(unmaskEdit(editedText, current.args));
  if (!(REASON_PROPERTY in current.args)) delete args[REASON_PROPERTY];
  const text = stringifyExact(args);
  if (text === stringifyExact(current.args)) return undefined;

  const call = { ...current, args, text };
  const errors = await checkEditedCall(current, call).catch((error: unknown) => {
    const cause = clip(messageOf(error).split('\n')[0]!, 200);
    throw new Refusal(
      'invalid',
      `The edit could not be checked against the tool's schema, so it cannot run. ${cause}`,
    );
  });
  // Errors that the agent insisted on stay allowed: the schema may be what is wrong.
  if (errors.added.length > 0) {
    throw new Refusal('invalid', `The edit breaks the tool's schema. ${errors.added.join(' ')}`);
  }

  const verdict = judge.review(call, { withoutGrants: true });
  if (verdict.outcome === 'auto_denied') {
    throw new Refusal('forbidden', `The rule "${verdict.rule}" denies the edited call. ${verdict.reason}`);
  }
  return { call, asks: verdict.outcome === 'held' ? verdict.asks : [], schemaErrors: errors.all };
}
