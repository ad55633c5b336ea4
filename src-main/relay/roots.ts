import { type ClientMessage, isFields } from './client-message';

function urisIn(result: unknown): string[] {
  if (!isFields(result) || !Array.isArray(result.roots)) return [];
  return result.roots.flatMap((root) => (isFields(root) && typeof root.uri === 'string' ? root.uri : []));
}

/** The roots that a client gives a server: in a response in the older era, and in a repeated request in the newer. */
export function rootsIn({ method, params, text }: ClientMessage): string[] {
  if (method !== undefined) {
    return isFields(params?.inputResponses) ? Object.values(params.inputResponses).flatMap(urisIn) : [];
  }
  if (!text.includes('roots')) return [];
  return [JSON.parse(text) as unknown].flat().flatMap((one) => (isFields(one) ? urisIn(one.result) : []));
}
