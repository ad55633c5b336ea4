// The tools that agent clients bring themselves, by the names under which their hooks report them.
import { wordSet } from '../../syntax/words';
import type { PathUse } from '../effect';

export const SHELL_TOOLS = wordSet('Bash PowerShell Monitor run_shell_command Shell');

const CHANGES: Record<string, PathUse> = {
  Write: { kind: 'write', how: 'replace' },
  write_file: { kind: 'write', how: 'replace' },
  Delete: { kind: 'delete' },
  ...Object.fromEntries(
    ['Edit', 'MultiEdit', 'NotebookEdit', 'StrReplace', 'replace'].map((tool) => [
      tool,
      { kind: 'write', how: 'edit' },
    ]),
  ),
};

/** What such a tool does with the file that it names, if that is known. */
export function ownToolUse(tool: string): PathUse | undefined {
  if (Object.hasOwn(CHANGES, tool)) return CHANGES[tool];
  return /^(read|grep|glob|ls|list|search)/i.test(tool) ? { kind: 'read', shows: 'contents' } : undefined;
}
