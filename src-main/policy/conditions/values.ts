import { isSafeNumber, LosslessNumber } from 'lossless-json';
import type { Json } from '../../contract/json';
import { clip } from '../../evidence/wording';
import { isExactNumber } from '../../syntax/exact-json';
import { folded } from '../../syntax/words';

/** A condition has no answer for this call. As a field's value, it is thrown when the field is read. */
export class Unsure extends Error {}

type Fields = Record<string, unknown>;

const MAX_FOLDED_CHARS = 1000;

export function isMap(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function kindOf(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'bigint' || isExactNumber(value)) return 'a number';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'true or false';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'a list' : isMap(value) ? 'an object' : 'another type';
}

export function asText(value: unknown, what: string): string {
  if (typeof value === 'string') return value;
  throw new Unsure(`${what} should be text, and is ${kindOf(value)}`);
}

/** One text or a list of them, as a list. */
export function asTexts(value: unknown, what: string): string[] {
  return (Array.isArray(value) ? value : [value]).map((item) => asText(item, what));
}

function celValue(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (value instanceof Unsure) throw value;
  if (Array.isArray(value)) return value.some(isExactNumber) ? value.map(celValue) : value;
  if (!isExactNumber(value)) return value;
  if (/^-?\d{1,100}$/.test(value.value)) return BigInt(value.value);
  if (isSafeNumber(value.value)) return Number(value.value);
  throw new Unsure(`${clip(value.value, 30)} has too many digits to compare`);
}

/** Some servers read keys in any letter case, so another spelling of a key leaves its value in doubt. */
export function has(owner: unknown, key: unknown): boolean {
  const name = asText(key, 'a key');
  if (!isMap(owner)) throw new Unsure(`what should hold "${name}" is ${kindOf(owner)}, not an object`);
  for (const other in owner) {
    if (other.length === name.length && other !== name && folded(other) === folded(name)) {
      throw new Unsure(`"${other}" differs from "${name}" only in letter case`);
    }
  }
  return Object.hasOwn(owner, name);
}

export function field(owner: unknown, key: unknown): unknown {
  const present = Array.isArray(owner) && typeof key !== 'string' ? Number(key) in owner : has(owner, key);
  if (!present) throw new Unsure(`there is no "${clip(String(key), 60)}"`);
  return celValue((owner as Fields)[key as string]);
}

/** The first character in one letter case, if it is visible ASCII. NaN otherwise. */
function initialOf(text: string): number {
  const code = text.charCodeAt(0);
  return code > 32 && code < 127 ? code | 32 : NaN;
}

function sameText(one: string, other: string): boolean {
  if (one === other) return true;
  // Folding is the dearest part of a comparison, and most texts differ from the start.
  if (Math.abs(initialOf(one) - initialOf(other)) > 0) return false;
  if (one.length > MAX_FOLDED_CHARS || folded(one) !== folded(other)) return false;
  throw new Unsure(`"${clip(one, 60)}" and "${clip(other, 60)}" differ only in letter case or spacing`);
}

/** CEL's own `==` is false across types, which would let `"900"` slip past a rule about 900. */
export function same(one: unknown, other: unknown): boolean {
  if (typeof one === 'string' && typeof other === 'string') return sameText(one, other);
  const kind = kindOf(one);
  if (kind !== kindOf(other)) throw new Unsure(`it compares ${kind} with ${kindOf(other)}`);
  // oxlint-disable-next-line eqeqeq -- Only this compares a BigInt with a number exactly.
  if (kind === 'a number') return celValue(one) == celValue(other);
  if (kind !== 'a list' && kind !== 'an object') return one?.valueOf() === other?.valueOf();
  const [left, right] = [one as Fields, other as Fields];
  const keys = Object.keys(left);
  if (keys.length !== Object.keys(right).length) return false;
  return keys.every((key) => (kind === 'a list' || has(right, key)) && same(left[key], right[key]));
}

export function among(value: unknown, collection: unknown): boolean {
  if (!Array.isArray(collection)) return has(collection, value);
  let doubt: unknown;
  for (const item of collection) {
    try {
      if (same(value, item)) return true;
    } catch (error) {
      doubt ??= error;
    }
  }
  if (doubt) throw doubt;
  return false;
}

/** An expression's value as JSON, with every digit kept. */
export function jsonFrom(value: unknown): Json {
  if (typeof value === 'bigint') return new LosslessNumber(String(value));
  if (Array.isArray(value)) return value.map(jsonFrom);
  if (!isMap(value)) return value as Json;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, jsonFrom(item)]));
}
