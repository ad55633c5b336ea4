import type { Dialect } from './dialects';
import type { HookClient } from './hook-clients';
import type { HookInput } from './hook-input';

/** Claude Code raises these as permission prompts, but they are conversations with its own user. */
const DIALOGS = ['AskUserQuestion', 'ExitPlanMode'];

/** An absolute path to the launcher at the start of a command line, with no other path or option before it. */
const LAUNCHER = /^(\/|[a-z]:[\\/])((?! [-/.~]| \w:).)*?[\\/]holdpoint(\.cmd)?(?= )/i;

export function isDialog(tool: string): boolean {
  return DIALOGS.includes(tool);
}

/** Whether the call goes to an MCP server behind the gate, which will judge it there. */
export async function isGatedLater(
  client: HookClient,
  { alsoServersOf }: Dialect,
  input: HookInput,
  tool: string,
  project: string | null,
): Promise<boolean> {
  if (client === 'cursor') {
    // The same call comes again with its server, and is judged then.
    if (!tool.startsWith('mcp__')) return tool.startsWith('MCP:');
    const { gateCommandIn } = await import('../gate-command');
    // Cursor joins the words with spaces and no quotes, so a path with a space in it is put together again.
    const line = input.text('command') ?? '';
    const program = LAUNCHER.exec(line)?.[0];
    const words = program ? [program, ...line.slice(program.length + 1).split(' ')] : line.split(' ');
    return gateCommandIn(words) !== undefined;
  }
  if (client === 'gemini') {
    const command = input.text('mcp_context', 'command');
    if (command === undefined) return false;
    const args = input.value('mcp_context', 'args');
    const { gateCommandIn } = await import('../gate-command');
    return gateCommandIn([command, ...(Array.isArray(args) ? args.map(String) : [])]) !== undefined;
  }
  const clients = alsoServersOf ? [client, alsoServersOf] : [client];
  return tool.startsWith('mcp__') && (await import('../gated-servers')).isGated(clients, tool, project);
}
