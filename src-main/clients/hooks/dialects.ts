// How each client words its hook's events, and the answers that it honours.
import type { ClientId } from '../../contract/clients';
import type { ClientEnding } from '../../contract/gate-messages';
import { withMember } from '../../syntax/json-spans';
import type { HookClient } from './hook-clients';
import type { HookInput } from './hook-input';

/** A call that may go on. `granted` is false where nobody spoke for it: the client's own permissions decide. */
export interface Passage {
  granted: boolean;
  /** The arguments to run instead, as JSON text. */
  edited?: string;
  /** For the model. */
  note?: string;
}

/** An event before a call. Its answers are JSON text. */
export interface BeforeEvent {
  /** The client is about to ask its own user. */
  clientAsks?: boolean;
  /** Whether `pass` can carry a note. If not, the note waits for the event after the call. */
  takesNote?: boolean;
  /** The call, where the input does not have it as `tool_name` and a `tool_input` object. */
  call?(input: HookInput): { tool: string; body: string };
  /** The arguments whose values the client takes from an edit. Nothing if it takes the edit whole. */
  editable?(tool: string): string[] | undefined;
  pass(passage: Passage): string;
  block(reason: string): string;
}

export interface Dialect {
  /** How long the client gives a hook whose entry sets no timeout. */
  defaultTimeoutSeconds: number;
  before: Record<string, BeforeEvent>;
  /** The events after a call, each with what it says of how the call went. */
  after: Record<string, (input: HookInput) => ClientEnding>;
  /** The answer to an event after a call that gives the model a note. */
  tell(note: string, event: string): string;
  /** The event for a turn that the person stopped. */
  interrupt?: string;
  /** Events that get no opinion. */
  ignored?: string[];
  /** What stands for a session that the client does not name. */
  unnamedSession?: string;
  /** Other clients whose MCP servers it may have loaded. */
  alsoServersOf?: ClientId;
  /** The folder that the session works on. The input's `cwd` is not it: that follows the shell. */
  project(input: HookInput): string | undefined;
}

export const NO_OPINION = '{}';

function specific(hookEventName: string, fields: object): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } });
}

const addContext = (additionalContext: string, event: string): string =>
  specific(event, { additionalContext });

export function preToolUse(saysAllow: (passage: Passage) => boolean): BeforeEvent {
  return {
    takesNote: true,
    pass(passage) {
      const permissionDecision = saysAllow(passage) ? 'allow' : undefined;
      if (!permissionDecision && !passage.note) return NO_OPINION;
      const answer = specific('PreToolUse', { permissionDecision, additionalContext: passage.note });
      return withMember(answer, ['hookSpecificOutput', 'updatedInput'], passage.edited);
    },
    block: (reason) =>
      specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: reason }),
  };
}

const permissionRequest: BeforeEvent = {
  clientAsks: true,
  pass({ granted, edited }) {
    if (!granted) return NO_OPINION;
    const answer = specific('PermissionRequest', { decision: { behavior: 'allow' } });
    return withMember(answer, ['hookSpecificOutput', 'decision', 'updatedInput'], edited);
  },
  block: (message) => specific('PermissionRequest', { decision: { behavior: 'deny', message } }),
};

const geminiBeforeTool: BeforeEvent = {
  // Gemini CLI applies its own permissions whatever a hook says, so there is nothing to grant.
  pass: ({ edited }) =>
    edited
      ? withMember(specific('BeforeTool', {}), ['hookSpecificOutput', 'tool_input'], edited)
      : NO_OPINION,
  block: (reason) => JSON.stringify({ decision: 'deny', reason }),
};

const cursorBlock = (reason: string): string =>
  // The docs say that the model is given `agent_message`; some versions give it `user_message`.
  JSON.stringify({ permission: 'deny', user_message: reason, agent_message: reason });

/** Cursor drops the rest of a rewrite without a word, a file's content included. */
const CURSOR_EDITS = new Map([
  ['Shell', ['command', 'cwd', 'timeout']],
  ['Fetch', ['url']],
  ['Grep', ['pattern', 'file_path']],
  ...['Read', 'Write', 'Delete'].map((tool): [string, string[]] => [tool, ['file_path']]),
]);

const cursorPreToolUse: BeforeEvent = {
  editable: (tool) => CURSOR_EDITS.get(tool) ?? [],
  pass: ({ granted, edited }) =>
    granted ? withMember('{"permission":"allow"}', ['updated_input'], edited) : NO_OPINION,
  block: cursorBlock,
};

/** Only this event says which server a call is for. It takes no rewrite. */
const cursorBeforeMcp: BeforeEvent = {
  call: (input) => ({
    tool: `mcp__${input.text('mcp_server_name') ?? 'unnamed'}__${input.required('tool_name')}`,
    body: input.required('tool_input'),
  }),
  editable: () => [],
  pass: ({ granted }) => (granted ? '{"permission":"allow"}' : NO_OPINION),
  block: cursorBlock,
};

const completed = (): ClientEnding => 'completed';
const failedOrStopped = (input: HookInput): ClientEnding =>
  input.value('is_interrupt') ? 'stopped' : 'failed';

export const DIALECTS: Record<HookClient, Dialect> = {
  'claude-code': {
    defaultTimeoutSeconds: 600,
    before: { PreToolUse: preToolUse(({ granted }) => granted), PermissionRequest: permissionRequest },
    after: { PostToolUse: completed, PostToolUseFailure: failedOrStopped },
    tell: addContext,
    project: () => process.env.CLAUDE_PROJECT_DIR,
  },
  codex: {
    defaultTimeoutSeconds: 600,
    // Codex takes `allow` only as the carrier of a rewrite, and counts a bare one as a failed hook.
    before: {
      PreToolUse: {
        ...preToolUse(({ edited }) => edited !== undefined),
        editable: (tool) => (tool === 'Bash' || tool === 'apply_patch' ? ['command'] : undefined),
      },
    },
    after: { PostToolUse: completed },
    tell: addContext,
    interrupt: 'Interrupt',
    project: () => process.cwd(),
  },
  gemini: {
    defaultTimeoutSeconds: 60,
    before: { BeforeTool: geminiBeforeTool },
    after: { AfterTool: (input) => (input.value('tool_response', 'error') ? 'failed' : 'completed') },
    tell: addContext,
    project: () => process.env.GEMINI_PROJECT_DIR,
  },
  cursor: {
    defaultTimeoutSeconds: 30,
    before: { preToolUse: cursorPreToolUse, beforeMCPExecution: cursorBeforeMcp },
    after: {
      postToolUse: completed,
      postToolUseFailure: (input) =>
        input.text('failure_type') === 'permission_denied' ? 'blocked' : failedOrStopped(input),
    },
    tell: (note) => JSON.stringify({ additional_context: note }),
    project: (input) => process.env.CURSOR_PROJECT_DIR || input.text('workspace_roots', 0),
  },
};
