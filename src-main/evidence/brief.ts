import { spellInvisible } from '../contract/invisible';
import type { Json, JsonObject } from '../contract/json';
import { isJsonObject, stringifyExact } from '../syntax/exact-json';
import { valueChanges } from './value-changes';
import { childOf, isContainer, keysOf } from './json-values';
import { isSecretValue, MASK, maskText, nameOfChild } from './masks';
import { countOf } from '../contract/counts';
import { clip } from './wording';

const BRIEF_CHARS = 160;
const MIN_VALUE_CHARS = 24;
/** Read past a cut, so that a secret lying across it is still recognised. */
const MASK_MARGIN = 2000;
const MAX_EDITS_TOLD = 20;

export interface Brief {
  text: string;
  /** Every argument is there in full, with nothing masked, cut or invisible. */
  complete: boolean;
}

/** A value on one line of about `limit` characters, masked. It reads no more of the value than it shows. */
export function glimpseOf(value: Json, name: string, limit: number): Brief {
  if (isSecretValue(name, value)) return { text: MASK, complete: false };
  if (isContainer(value)) {
    const { text, complete } = glimpseOfChildren(value, name, limit);
    return { text: Array.isArray(value) ? `[${text}]` : `{${text}}`, complete };
  }
  if (typeof value !== 'string') {
    const text = stringifyExact(value);
    return { text: clip(text, limit), complete: text.length <= limit };
  }
  const shown = clip(maskText(value.slice(0, limit + MASK_MARGIN)), limit);
  const complete = shown === value && spellInvisible(value) === value;
  return { text: spellInvisible(JSON.stringify(shown)), complete };
}

function glimpseOfChildren(container: Json[] | JsonObject, name: string, limit: number): Brief {
  const keys = keysOf(container);
  const parts: string[] = [];
  let complete = true;
  let room = limit;
  for (const [index, key] of keys.entries()) {
    if (room <= 0) {
      return {
        text: [...parts, `+${(keys.length - index).toLocaleString('en-US')} more`].join(', '),
        complete: false,
      };
    }
    const plainKey = /^[\w$.-]{1,40}$/.test(String(key)) && maskText(String(key)) === String(key);
    const label = plainKey ? { text: key, complete: true } : glimpseOf(key, '', 40);
    // One long value leaves some room for the properties after it.
    const reserved = isJsonObject(container) ? Math.min(keys.length - index - 1, 3) * MIN_VALUE_CHARS : 0;
    const child = childOf(container, key)!;
    const value = glimpseOf(
      child,
      nameOfChild(container, key, name),
      Math.max(room - reserved, Math.min(room, MIN_VALUE_CHARS)),
    );
    const part = Array.isArray(container) ? value.text : `${label.text}: ${value.text}`;
    parts.push(part);
    complete &&= label.complete && value.complete;
    room -= part.length + 2;
  }
  return { text: parts.join(', '), complete };
}

/** The arguments in a line or two, for a list, a notification or a message. */
export function briefOf(args: JsonObject): Brief {
  const whole = glimpseOfChildren(args, '', BRIEF_CHARS * 2);
  if (whole.text.length <= BRIEF_CHARS) return { ...whole, text: whole.text || 'No arguments' };
  return { text: clip(glimpseOfChildren(args, '', BRIEF_CHARS - 30).text, BRIEF_CHARS), complete: false };
}

/** What an edit changed, in words for the model: `amount: 90 → 9`. */
export function describeEdit(before: JsonObject, after: JsonObject): string {
  const { changes, more } = valueChanges(before, after, MAX_EDITS_TOLD);
  const told = changes.map(({ label, before: from, after: to }) => {
    if (from === to) return `${label}: a secret was changed`;
    return `${label}: ${from === undefined ? `added ${to}` : to === undefined ? `removed (was ${from})` : `${from} → ${to}`}`;
  });
  if (more > 0) told.push(`and ${countOf(more, 'more change')}`);
  return told.join('; ') || 'only the order of properties or the spelling of a number';
}
