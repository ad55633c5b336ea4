/** At most `limit` characters and an ellipsis, never ending in half a character. */
export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** As in `a, b, c and 12 more`. */
export function sampleOf(items: Iterable<string>, total: number, shown = 3): string {
  const first: string[] = [];
  for (const item of items) if (first.push(item) === shown) break;
  const more = total - first.length;
  return first.join(', ') + (more > 0 && first.length > 0 ? ` and ${more.toLocaleString('en-US')} more` : '');
}

export function capitalised(text: string): string {
  return text.slice(0, 1).toUpperCase() + text.slice(1);
}
