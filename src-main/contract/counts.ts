export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** `1 request`, `2,000 requests`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** `812 bytes`, `4.2 KB`, `50 MB`. */
export function formatBytes(bytes: number): string {
  const power = [999.5, 999.5e3, 999.5e6].filter((step) => bytes >= step).length;
  if (power === 0) return countOf(bytes, 'byte');
  const value = bytes / 1000 ** power;
  return `${formatCount(Number(value.toFixed(value < 10 ? 1 : 0)))} ${'KMG'[power - 1]}B`;
}
