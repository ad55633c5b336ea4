import { isShell } from '../../syntax/shell-wrappers';
import { optionValues } from './options';
import { documentsOf, type Step } from './step';

const NAMES = ['python', 'py', 'node', 'deno', 'bun', 'ruby', 'perl', 'php'];

/** For an entry's `programs`. */
export const INTERPRETERS = `${NAMES.join(' ')} python*`;

export function isInterpreter(name: string): boolean {
  return NAMES.includes(name) || /^python[\d.]+$/.test(name);
}

export function isPowerShell(name: string): boolean {
  return name === 'pwsh' || name === 'powershell';
}

/** It runs whatever code it is given, in a file or in the line. */
export function runsCode(name: string): boolean {
  return isShell(name) || isInterpreter(name) || isPowerShell(name) || name === 'source' || name === '.';
}

/**
 * The last group of each match in the program that an interpreter is given in the line. A match that follows
 * an odd number of quotes is left out: it is inside a string, as when the program edits other code.
 */
export function inInlineCode(step: Step, call: RegExp): string[] {
  if (!isInterpreter(step.name)) return [];
  return [...optionValues(step.args, '-c -e --eval'), ...documentsOf(step)].flatMap((code) =>
    Array.from(code.matchAll(call))
      .filter(
        ({ index }) =>
          code
            .slice(Math.max(0, index - 200), index)
            .replace(/^.*\n/s, '')
            .split(/['"]/).length %
            2 ===
          1,
      )
      .map((match) => match.at(-1)!),
  );
}
