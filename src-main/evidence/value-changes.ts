import type { ValueChange, ValueChanges } from '../contract/evidence';
import type { JsonObject } from '../contract/json';
import { stringifyExact } from '../syntax/exact-json';
import { type Difference, differences } from './json-diff';
import { pathLabel } from './json-values';
import { maskJson, maskText } from './masks';
import { clip } from './wording';

const VALUE_CHARS = 400;
const CONTEXT_CHARS = 40;

/** Two long texts, without the start and the end that they share. */
function aroundChange(before: string, after: string): [string, string] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [skipHead, skipTail] = [Math.max(head - CONTEXT_CHARS, 0), Math.max(tail - CONTEXT_CHARS, 0)];
  const trim = (text: string): string =>
    `${skipHead ? '…' : ''}${text.slice(skipHead, text.length - skipTail)}${skipTail ? '…' : ''}`;
  return [trim(before), trim(after)];
}

function shown({ path, names, before, after }: Difference): ValueChange {
  let sides = [before, after].map((side, index) =>
    side === undefined ? undefined : maskJson(side, names[index]),
  );
  const [old, next] = sides;
  if (
    typeof old === 'string' &&
    typeof next === 'string' &&
    Math.max(old.length, next.length) > VALUE_CHARS
  ) {
    sides = aroundChange(old, next);
  }
  const [from, to] = sides.map((side) =>
    side === undefined ? side : clip(stringifyExact(side), VALUE_CHARS),
  );
  return { label: clip(maskText(pathLabel(path)), 100), before: from, after: to };
}

/** The first `limit` differences, masked. Where only a secret changed, both sides read the same. */
export function valueChanges(before: JsonObject, after: JsonObject, limit = 50): ValueChanges {
  const changes: ValueChange[] = [];
  let more = 0;
  for (const difference of differences(before, after)) {
    if (changes.length < limit) changes.push(shown(difference));
    else more++;
  }
  return { changes, more };
}
