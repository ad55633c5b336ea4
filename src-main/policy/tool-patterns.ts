import { wildcardSource } from '../syntax/wildcards';

/**
 * Matches `server/tool` against globs with `*`, `?` and `{a,b}`. A file glob would not do: a tool's name may
 * start with a dot or hold a slash, and `*` must still match it.
 */
export function toolMatcher(globs: string[], anyCase: boolean): (name: string) => boolean {
  const pattern = new RegExp(
    `^(?:${globs.map((glob) => wildcardSource(glob)).join('|')})$`,
    anyCase ? 'isu' : 'su',
  );
  return (name) => pattern.test(anyCase ? name.trim() : name);
}

/** The glob for exactly this tool, or as near as its name allows. */
export function toolGlob(server: string, tool: string): string {
  return `${server}/${tool}`.replace(/[*{}]/g, '?');
}
