const MAX_STARS = 3;
const MAX_CHARS = 500;

/** Whether a pattern of `case` or `[[ ]]` matches. Undefined for one that is not plain enough to tell. */
export function matchesWildcard(pattern: string, text: string): boolean | undefined {
  const stars = pattern.split('*').length - 1;
  if (/[$`[(\\]/.test(pattern) || stars > MAX_STARS || text.length > MAX_CHARS) return undefined;
  const source = pattern
    .replace(/[.+^{}|)\]]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*');
  return new RegExp(`^${source}$`, 's').test(text);
}
