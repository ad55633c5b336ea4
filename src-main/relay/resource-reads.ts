// A `resources/read` goes by the gate as a call whose arguments are its params.
import { elements, members, textAt, withMember } from '../syntax/json-spans';

/** The params that belong to the protocol. They differ between a read and its retry. */
export const PROTOCOL_PARAMS = ['_meta', 'task', 'requestState', 'inputResponses'];

function paramsOf(message: string, ofProtocol: boolean): [key: string, value: string][] {
  const params = textAt(message, 'params')!;
  return members(params)!
    .filter(({ key }) => PROTOCOL_PARAMS.includes(key) === ofProtocol)
    .map(({ key, start, end }) => [key, params.slice(start, end)]);
}

/** What the read asks for: its URI, and any param of the server's own. */
export function argumentsOfRead(message: string): string {
  const pairs = paramsOf(message, false).map(([key, value]) => `${JSON.stringify(key)}:${value}`);
  return `{${pairs.join()}}`;
}

/** A waiting read or status call, as the read that was approved. */
export function asRead(message: string, argumentsText: string): string {
  if (argumentsOfRead(message) === argumentsText) return message;
  const params = paramsOf(message, true)
    .filter(([key]) => key !== 'task')
    .reduce((text, [key, value]) => withMember(text, [key], value), argumentsText);
  return withMember(withMember(message, ['method'], '"resources/read"'), ['params'], params);
}

/** Undefined unless the result at `at` is that of a read. */
export function contentsOf(response: string, at = ['result']): string[] | undefined {
  const contents = textAt(response, ...at, 'contents');
  return contents && textAt(response, ...at, 'content') === undefined ? elements(contents) : undefined;
}

/** The status tool must answer as a tool, whatever it was asked about. */
export function asToolResult(response: string): string {
  const blocks = contentsOf(response)?.map((resource) => `{"type":"resource","resource":${resource}}`);
  if (!blocks) return response;
  const emptied = withMember(response, ['result', 'contents'], undefined);
  return withMember(emptied, ['result', 'content'], `[${blocks.join()}]`);
}
