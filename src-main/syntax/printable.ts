// Text from a file, a server or an agent must not steer the terminal.
const REPLACEMENT = '\uFFFD';

export function printable(text: string): string {
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, REPLACEMENT);
}

/** It also cannot pass for a second line or column. */
export function printableLine(text: string): string {
  return printable(text).replace(/[\t\n]/g, REPLACEMENT);
}
