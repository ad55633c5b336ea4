import { RESOURCE_READ } from '../contract/calls';
import { wildcardSource } from '../syntax/wildcards';

const READ_ENDING = `/${RESOURCE_READ}`;

function patternFor(globs: string[], anyCase: boolean): RegExp {
  return new RegExp(`^(?:${globs.map((glob) => wildcardSource(glob)).join('|')})$`, anyCase ? 'isu' : 'su');
}

/**
 * Matches `server/tool` against globs with `*`, `?` and `{a,b}`. A file glob would not do: a tool's name may
 * start with a dot or hold a slash, and `*` must still match it. Only a glob that spells it out matches a read.
 */
export function toolMatcher(globs: string[], anyCase: boolean): (name: string) => boolean {
  const forTools = patternFor(globs, anyCase);
  const forReads = patternFor(
    globs.filter((glob) => glob.includes(RESOURCE_READ)),
    anyCase,
  );
  // A server's name has no slash, so this is the whole of the tool's.
  const isRead = (name: string): boolean => name.slice(name.indexOf('/')) === READ_ENDING;
  return (name) => (isRead(name) ? forReads : forTools).test(anyCase ? name.trim() : name);
}

/** The glob for exactly this tool, or as near as its name allows. */
export function toolGlob(server: string, tool: string): string {
  return `${server}/${tool}`.replace(/[*{}]/g, '?');
}
