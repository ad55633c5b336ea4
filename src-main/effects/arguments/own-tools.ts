// The tools that agent clients bring themselves, by the names under which their hooks report them.
import { wordSet } from '../../syntax/words';
import type { PathUse } from '../effect';

export const SHELL_TOOLS = wordSet(
  'Bash PowerShell Monitor run_shell_command Shell run_in_terminal send_to_terminal exec',
);

const CHANGES: Record<string, PathUse> = {
  Write: { kind: 'write', how: 'replace' },
  write_file: { kind: 'write', how: 'replace' },
  create_file: { kind: 'write', how: 'replace' },
  write: { kind: 'write', how: 'replace' },
  Delete: { kind: 'delete' },
  ...Object.fromEntries(
    [
      ...wordSet(`Edit MultiEdit NotebookEdit StrReplace replace edit notebook_edit edit_notebook_file
      replace_string_in_file multi_replace_string_in_file insert_edit_into_file`),
    ].map((tool) => [tool, { kind: 'write', how: 'edit' }]),
  ),
};

/** What such a tool does with the file that it names, if that is known. */
export function ownToolUse(tool: string): PathUse | undefined {
  if (Object.hasOwn(CHANGES, tool)) return CHANGES[tool];
  return /^(read|grep|glob|ls|list|search)/i.test(tool) ? { kind: 'read', shows: 'contents' } : undefined;
}
