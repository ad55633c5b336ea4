// Other agents run the hooks in Claude Code's settings too, with tools and answers of their own.
import { type Dialect, DIALECTS, NO_OPINION, preToolUse } from './dialects';
import type { HookClient } from './hook-clients';
import type { HookInput } from './hook-input';

const claudeCode = DIALECTS['claude-code'];
const nested = preToolUse(({ granted }) => granted);

/** VS Code drops a rewrite that fails the tool's schema, which is not known here. These take any text. */
const VSCODE_EDITS = ['command', 'filePath', 'dirPath', 'content', 'oldString', 'newString', 'code', 'input'];

const vsCode: Dialect = {
  ...claudeCode,
  before: { PreToolUse: { ...nested, editable: (tool) => (tool.startsWith('mcp_') ? [] : VSCODE_EDITS) } },
  ignored: ['PermissionRequest'],
  unnamedSession: 'vscode',
};

const devin: Dialect = {
  ...claudeCode,
  before: {
    PreToolUse: {
      editable: () => [],
      pass: () => NO_OPINION,
      block: (reason) => JSON.stringify({ ...JSON.parse(nested.block(reason)), decision: 'block', reason }),
    },
  },
  after: {
    PostToolUse: (input) => (input.value('tool_response', 'success') === false ? 'failed' : 'completed'),
  },
  ignored: ['PermissionRequest'],
  unnamedSession: 'devin',
  alsoServersOf: 'windsurf',
  project: () => process.env.DEVIN_PROJECT_DIR,
};

/** The dialect of whoever ran the hook. Nothing for Cursor as a guest, whose calls are for its own hook alone. */
export function dialectFor(client: HookClient, input: HookInput): Dialect | undefined {
  if (client !== 'cursor' && input.text('cursor_version') !== undefined) return undefined;
  const tool = input.text('tool_name') ?? '';
  // Claude Code's own tools start with a capital.
  if (client !== 'claude-code' || !/^[a-z]/.test(tool)) return DIALECTS[client];
  if (tool.startsWith('mcp__')) {
    return process.env.DEVIN_PROJECT_DIR && !input.text('transcript_path') ? devin : claudeCode;
  }
  return process.env.DEVIN_PROJECT_DIR || tool === 'exec' ? devin : vsCode;
}
