import { isUtf8 } from 'node:buffer';
import { RESOURCE_READ } from '../contract/calls';
import { elements, type Member, memberNamed, members } from '../syntax/json-spans';
import { errorText, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR } from './json-rpc';
import { PROTOCOL_PARAMS } from './resource-reads';

const ENVELOPE_KEYS = new Set(['jsonrpc', 'id', 'method', 'params', 'result', 'error']);
/** The methods that go by the gate, with the params that each has. */
const GATED = new Map([
  ['tools/call', new Set(['name', 'arguments', ...PROTOCOL_PARAMS])],
  ['resources/read', new Set(['uri', ...PROTOCOL_PARAMS])],
]);

export type Fields = Record<string, unknown>;

/** A message from the client that any server will read the same way. */
export interface ClientMessage {
  text: string;
  /** As JSON text. */
  id: string | undefined;
  method: string | undefined;
  params: Fields | undefined;
  /** For a `tools/call`: where its arguments are in `text`. */
  argumentsAt: Member | undefined;
}

export interface Unreadable {
  /** The JSON-RPC error to send back. */
  refusal: string;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isGated({ method }: ClientMessage): boolean {
  return GATED.has(method ?? '');
}

/** As a lenient server might see a name: Go ignores case, Unicode folds included, and C stops at a NUL. */
function loosely(name: string): string {
  return name.split('\0', 1)[0]!.trim().toUpperCase().toLowerCase();
}

function ambiguousKey(list: Member[], known: Set<string>): string | undefined {
  const seen = new Set<string>();
  for (const { key } of list) {
    if (seen.has(key)) return `the key "${key}" appears twice`;
    seen.add(key);
    if (known.has(key)) continue;
    const lookalike = [...known].find((name) => name.toLowerCase() === loosely(key));
    if (lookalike) return `the key ${JSON.stringify(key)} could be taken for "${lookalike}"`;
  }
  return undefined;
}

function refuse(id: string | undefined, code: number, cause: string): Unreadable {
  return { refusal: errorText(id ?? 'null', code, `Holdpoint did not forward this message: ${cause}.`) };
}

function readObject(text: string, value: unknown): ClientMessage | Unreadable {
  const list = members(text);
  if (!list || !isFields(value)) return refuse(undefined, INVALID_REQUEST, 'it is not a JSON object');
  const idAt =
    typeof value.id === 'string' || typeof value.id === 'number' ? memberNamed(list, 'id') : undefined;
  const id = idAt && text.slice(idAt.start, idAt.end);
  const { method } = value;
  const params = isFields(value.params) ? value.params : undefined;

  const ambiguity = ambiguousKey(list, ENVELOPE_KEYS);
  if (ambiguity) return refuse(id, INVALID_REQUEST, ambiguity);
  if (method !== undefined && typeof method !== 'string') {
    return refuse(id, INVALID_REQUEST, 'its method is not a string');
  }
  const message: ClientMessage = { text, id, method, params, argumentsAt: undefined };
  const paramKeys = GATED.get(method ?? '');
  if (!paramKeys) {
    return method && GATED.has(loosely(method))
      ? refuse(id, INVALID_REQUEST, `its method could be taken for "${loosely(method)}"`)
      : message;
  }

  if (id === undefined) return refuse(id, INVALID_REQUEST, `a ${method} needs an ID`);
  const inner = params && members(text, memberNamed(list, 'params')!.start);
  if (!params || !inner) return refuse(id, INVALID_PARAMS, `a ${method} needs params`);
  const innerAmbiguity = ambiguousKey(inner, paramKeys);
  if (innerAmbiguity) return refuse(id, INVALID_REQUEST, innerAmbiguity);
  if (method === 'resources/read') {
    return typeof params.uri === 'string' ? message : refuse(id, INVALID_PARAMS, 'its URI is not a string');
  }
  if (typeof params.name !== 'string') return refuse(id, INVALID_PARAMS, "the tool's name is not a string");
  if (params.name === RESOURCE_READ) return refuse(id, INVALID_PARAMS, "the tool's name is reserved");
  if (params.arguments === undefined || params.arguments === null) return message;
  if (!isFields(params.arguments)) return refuse(id, INVALID_PARAMS, 'its arguments are not an object');
  message.argumentsAt = memberNamed(inner, 'arguments');
  return message;
}

function readBatch(text: string, values: unknown[]): ClientMessage | Unreadable {
  const parts = (elements(text) ?? []).map((part, index) => readObject(part, values[index]));
  if (parts.every((part) => 'text' in part && !isGated(part))) {
    return { text, id: undefined, method: undefined, params: undefined, argumentsAt: undefined };
  }
  const cause =
    'its batch holds a tools/call, a resources/read or an unreadable message; send each message by itself';
  const refusals = parts.flatMap((part) => {
    if ('refusal' in part) return part.refusal;
    return part.id !== undefined && part.method ? refuse(part.id, INVALID_REQUEST, cause).refusal : [];
  });
  return refusals.length > 0
    ? { refusal: `[${refusals.join()}]` }
    : refuse(undefined, INVALID_REQUEST, cause);
}

/** Undefined for a blank line. */
export function readClientMessage(bytes: Buffer): ClientMessage | Unreadable | undefined {
  let text = bytes.toString();
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return text.trim() === '' ? undefined : refuse(undefined, PARSE_ERROR, 'it is not JSON');
  }
  // Some servers end a line at a bare CR, and would find a second message inside this one.
  if (text.includes('\r') || text.includes('\n')) text = text.replace(/\n|\r(?!$)/g, ' ');
  const message = Array.isArray(value) ? readBatch(text, value) : readObject(text, value);
  return 'text' in message && !isUtf8(bytes) ? refuse(message.id, PARSE_ERROR, 'it is not UTF-8') : message;
}
