import { homedir } from 'node:os';
import { sep } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { styleText } from 'node:util';
import { printable } from '../../syntax/printable';

export type Style = Parameters<typeof styleText>[0];

export function styled(style: Style, text: string): string {
  const safe = printable(text);
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, safe) : safe;
}

export const plain = (text: string): string => printable(text.replaceAll(homedir() + sep, `~${sep}`));

export const DIFF_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'dim' };

export async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
