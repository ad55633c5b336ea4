import { countOf, formatBytes, formatCount } from '@contract/counts';

export { formatBytes, formatCount, countOf };

const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;

/** The two largest units: `450 ms`, `12 s`, `14 min 5 s`, `3 h`, `30 days`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit)) as [
    number,
    number,
    number,
  ];
  const pair = (large: string, rest: number, unit: string): string =>
    rest ? `${large} ${rest} ${unit}` : large;
  if (days) return pair(countOf(days, 'day'), hours % 24, 'h');
  if (hours) return pair(`${hours} h`, minutes % 60, 'min');
  return minutes ? pair(`${minutes} min`, seconds % 60, 's') : `${seconds} s`;
}

/** The time of day, with the date unless it is today. */
export function formatTime(at: number, { zone = false, seconds = false } = {}): string {
  const [date, today] = [new Date(at), new Date()];
  return date.toLocaleString(undefined, {
    ...CLOCK,
    ...(date.toDateString() !== today.toDateString() && { month: 'short', day: 'numeric' }),
    ...(date.getFullYear() !== today.getFullYear() && { year: 'numeric' }),
    ...(seconds && { second: '2-digit' }),
    ...(zone && { timeZoneName: 'short' }),
  });
}

export function formatExactTime(at: number): string {
  return formatTime(at, { zone: true, seconds: true });
}

export function formatAgo(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : formatTime(at);
}

/** The last part of a path, by which a project is known. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A line of arguments with the project's folder as `.`, so that a narrow row shows which file is meant. */
export function fromProject(line: string, project: string | null | undefined): string {
  if (!project) return line;
  const opening = JSON.stringify(project).slice(0, -1);
  return ['"', '/', '\\\\'].reduce((text, next) => text.replaceAll(opening + next, `".${next}`), line);
}
