// A server's command or address, as setup and doctor print it. Nobody approves a call by reading these, so they
// hide all that the log would, and more.
import { FOR_LOG, MASK, maskForLog, maskJson } from '../evidence/masks';

const PORT_OR_PATH = /^(?:[\d.:]+(?:\/\w+)?$|[-~./$]|\{env:)/;

export function shownWords(words: string[]): string[] {
  const { args } = maskJson({ command: words[0] ?? '', args: words.slice(1) }, '', FOR_LOG);
  // Only the server knows what its `-p` takes. That of `npx` comes before any other word, and takes a package.
  const own = /^npx(\.cmd)?$/.test(words[0] ?? '') ? args.findIndex((word) => !word.startsWith('-')) : 0;
  const isPassword = (word: string, index: number): boolean =>
    index > own && /^-p$/i.test(args[index - 1]!) && !PORT_OR_PATH.test(word);
  return [
    ...maskJson(words.slice(0, 1)),
    ...args.map((word, index) => (isPassword(word, index) ? MASK : word)),
  ];
}

export const shownUrl = (url: string): string => maskForLog(url);
