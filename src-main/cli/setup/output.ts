import { homedir } from 'node:os';
import { sep } from 'node:path';
import { styleText } from 'node:util';
import { printable } from '../../syntax/printable';

export type Style = Parameters<typeof styleText>[0];

export function styled(style: Style, text: string): string {
  const safe = printable(text);
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, safe) : safe;
}

export const plain = (text: string): string => printable(text.replaceAll(homedir() + sep, `~${sep}`));
