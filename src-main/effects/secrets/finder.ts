export type Span = [start: number, end: number];

/** One kind of place where secrets stand in text. Its patterns are bounded, so its time is linear. */
export interface Finder {
  /** Matches, in any letter case, all text in which it could find something, and little else. */
  hint: string;
  find(text: string): Iterable<Span>;
}

/** What a sticky pattern matches at that place. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** The text before `at` on its line, up to `limit` characters of it. */
export function lineBefore(text: string, at: number, limit: number): string {
  const before = text.slice(Math.max(0, at - limit), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** In order, and not overlapping. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) result.push([start, end]);
  }
  return result;
}
