// `holdpoint hook`, driven as each client drives it.
import { once } from 'node:events';
import { eventually } from './scratch';

const nested = ({ hookSpecificOutput: output = {} }) => ({
  granted: output.permissionDecision === 'allow',
  blocked: output.permissionDecision === 'deny' ? output.permissionDecisionReason : undefined,
  edited: output.updatedInput,
  note: output.additionalContext,
});

/** Each client's names, and what it would make of an answer. */
export const HOOK_CLIENTS = {
  'claude-code': { before: 'PreToolUse', shell: 'Bash', understands: nested },
  codex: { before: 'PreToolUse', shell: 'Bash', understands: nested },
  gemini: {
    before: 'BeforeTool',
    after: 'AfterTool',
    shell: 'run_shell_command',
    understands: ({ decision, reason, hookSpecificOutput: output }) => ({
      blocked: decision === 'deny' ? reason : undefined,
      edited: output?.tool_input,
      note: output?.additionalContext,
    }),
  },
  cursor: {
    before: 'preToolUse',
    after: 'postToolUse',
    shell: 'Shell',
    understands: (answer) => ({
      granted: answer.permission === 'allow',
      blocked: answer.permission === 'deny' ? answer.agent_message : undefined,
      edited: answer.updated_input,
      note: answer.additional_context,
    }),
  },
};

/** The JSON text of an event. `args` is a shell command, an object, or `{ raw }` for exact text. */
export function hookEvent(scratch, client, args, fields = {}) {
  const { before, shell } = HOOK_CLIENTS[client];
  const own =
    client === 'cursor'
      ? { conversation_id: 'session-1', cursor_version: '3', workspace_roots: [scratch.project], cwd: '' }
      : { session_id: 'session-1', cwd: scratch.project };
  const input = args.raw ?? JSON.stringify(typeof args === 'string' ? { command: args } : args);
  const rest = JSON.stringify({ hook_event_name: before, tool_name: shell, ...own, ...fields });
  return `{"tool_input":${input},${rest.slice(1)}`;
}

/** Starts a hook for one event. `answer` is what the client would make of its output. */
export function startHook(scratch, client, args, { fields, flags = [], env } = {}) {
  const hook = scratch.start(['hook', client, ...flags], { env });
  hook.child.stdin.end(hookEvent(scratch, client, args, fields));
  const answer = once(hook.child, 'close').then(([code]) => {
    const { stdout, stderr } = hook.output;
    if (code !== 0) throw new Error(`The hook exited with ${code}: ${stdout}${stderr}`);
    return { text: stdout.trim(), ...HOOK_CLIENTS[client].understands(JSON.parse(stdout)) };
  });
  // A test may end with a call still held.
  answer.catch(() => {});
  return { ...hook, answer };
}

/** Gives the request that holds a hook's call, or else whether a grant let it run. */
export async function viaHook(scratch, app, args, fields) {
  const known = new Set((await app.list()).map(({ id }) => id));
  let answer;
  startHook(scratch, 'claude-code', args, { fields }).answer.then(
    (given) => (answer = given.granted ? 'granted' : 'no opinion'),
    () => {},
  );
  return eventually(async () => answer ?? (await app.list('pending')).find(({ id }) => !known.has(id)));
}
