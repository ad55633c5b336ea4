import { join } from 'node:path';

export const ECHO_SERVER = [process.execPath, join(import.meta.dirname, 'echo-server.js')];

/** About 200 bytes on the wire. */
export const SMALL_ARGUMENTS = {
  text: 'The quick brown fox jumps over the lazy dog. '.repeat(2),
  format: 'markdown',
};

/** Fifty rules. The echo server's tools are allowed, but for `held`. */
export function benchConfig(extra = '') {
  const others = Array.from(
    { length: 49 },
    (_, n) => `  - { name: rule-${n}, tools: 'server-${n % 7}/tool_${n}*', verdict: ask }`,
  );
  return `${extra}\nrules:\n${others.join('\n')}\n  - { name: bench, tools: [bench/echo, bench/read, bench/text, bench/records], verdict: allow }\n`;
}
