import type { Call } from '../contract/calls';
import type { Draft } from '../contract/evidence';
import type { JsonObject } from '../contract/json';
import type { FieldEdit } from '../contract/operations/card';
import { messageOf, Refusal } from '../contract/refusal';
import type { HeldRequest, Reviewer } from '../contract/requests';
import { fieldsOf } from '../evidence/fields';
import { isContainer, pathLabel, valueAt } from '../evidence/json-values';
import { maskForEditing, unmaskEdit } from '../evidence/masks';
import { schemaProblems } from '../evidence/schema-errors';
import { valueChanges } from '../evidence/value-changes';
import { parseExact, parseExactObject, stringifyExact } from '../syntax/exact-json';
import { evidenceOfEdit } from './card-evidence';
import { argumentsOf } from './card-sources';
import type { Services } from './services';

function readOr<Value>(complaint: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Refusal('invalid', `${complaint}: ${messageOf(error)}.`);
  }
}

function apply(args: JsonObject, { path, input }: FieldEdit): void {
  const parent = valueAt(args, path.slice(0, -1));
  const key = path.at(-1)!;
  if (!isContainer(parent) || (Array.isArray(parent) && !Object.hasOwn(parent, key))) {
    throw new Refusal('invalid', `There is no ${pathLabel(path)} to edit.`);
  }
  if (input) {
    const value =
      input.as === 'string'
        ? input.text
        : readOr(`${pathLabel(path)} is not valid JSON`, () => parseExact(input.text));
    // Plain assignment would take `__proto__` for the prototype.
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  } else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}

/** Throws a `Refusal` if the edit cannot be read at all. */
export function draftOf(call: Call, base: string | undefined, edits: FieldEdit[]): Draft {
  const masked =
    base === undefined
      ? maskForEditing(call.args).masked
      : readOr('The arguments cannot be read', () => parseExactObject(base));
  // Removing from a list shifts what follows, so removals come last and run from the end.
  const position = ({ path }: FieldEdit): number =>
    typeof path.at(-1) === 'number' ? Number(path.at(-1)) : 0;
  const removals = edits
    .filter((edit) => !edit.input)
    .sort((one, other) => other.path.length - one.path.length || position(other) - position(one));
  for (const edit of [...edits.filter((edit) => edit.input), ...removals]) apply(masked, edit);
  const text = stringifyExact(masked, 2);
  const args = parseExactObject(unmaskEdit(text, call.args));
  const problems = schemaProblems(call.definition, args);
  return {
    text,
    fields: fieldsOf({ ...argumentsOf(call), root: masked, problems, forEditing: true }),
    edit: valueChanges(call.args, args),
  };
}

/** The draft's own evidence, or why it cannot be approved. */
export async function examined(
  services: Services,
  request: HeldRequest,
  { text }: Draft,
  reviewer: Reviewer,
): Promise<Pick<Draft, 'evidence' | 'refusal'>> {
  if (request.state !== 'pending') return { refusal: 'This request is no longer pending.' };
  try {
    const edit = await services.gate.drafts.show(request, text, reviewer.seat);
    return { evidence: edit && (await evidenceOfEdit(services, request, edit, reviewer)) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
