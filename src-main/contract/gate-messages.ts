import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/server';
import type { ConnectionKind } from './calls';
import type { Question } from './facts';

/** A relay and a gate of different versions refuse each other. */
export const GATE_PROTOCOL = 2;

export interface Hello {
  type: 'hello';
  protocol: number;
  connection: string;
  kind: ConnectionKind;
  server: string;
  /** The command line or URL. */
  destination: string;
  project: string | null;
  /** For a hook: where the call's relative paths start, which may be outside the project. */
  cwd?: string;
  /** The other folders that the server was started with. */
  folders?: string[];
  /** For a hook: the folders that the client was told to work in besides the project. */
  workFolders?: string[];
  /** Variables or headers that the config sets for the server, each with a digest of its value. */
  credentials: Record<string, string>;
  /** Where the client keeps its transcript: a file, or variables such as its session ID. */
  transcript?: Record<string, string>;
}

export interface ClientInfo {
  type: 'client';
  name: string;
  prompts: { form: boolean; url: boolean };
}

/** What a `tools/call` carries besides its arguments. */
export interface Submitted {
  /** Unique to one call from one client, and kept when it is resubmitted after a reconnect. */
  submission: string;
  /** Set on a later round of an `input_required` exchange; empty if the server gave no state. */
  requestState?: string;
  /** The client's answer to a prompt of the gate's own, which `requestState` names. */
  answer?: ElicitResult;
  /** The caller cannot wait longer than this, whatever the config says. */
  maxWaitMs?: number;
}

export interface CallMessage extends Submitted {
  type: 'call';
  tool: string;
  reason?: string;
  toolUseId?: string;
  threadId?: string;
  /** The client was about to ask its own user, so the call is held even if no rule matches. */
  clientAsks?: boolean;
  /** The client runs the call itself, and may say later how that went. */
  clientRuns?: boolean;
  /** The agent's turn, where the client names it. */
  turn?: string;
  /** Set if the client takes an edit only to these arguments' values. */
  editable?: string[];
  /** Why the server is known to refuse this call. It is denied before anyone is asked. */
  lacksScope?: string;
  /** The message's text before and after its arguments, for the raw request and an unattended dispatch. */
  envelope?: [string, string];
  /** The arguments, exactly. */
  body: string;
}

export interface StatusMessage extends Submitted {
  type: 'status';
  request: string;
  withdraw: boolean;
}

/** After `input_required` or `task` more is to come. `unsent` says that the bytes never left. */
export type Ending = 'completed' | 'failed' | 'unknown' | 'input_required' | 'task' | 'unsent';

/** A call that never started was `refused` by the person, or `blocked` by the client or one of its hooks. */
export type ClientEnding = 'completed' | 'failed' | 'stopped' | 'refused' | 'blocked';

/** What a client says of a call that was its own to run. */
export interface EndedMessage {
  type: 'ended';
  tool: string;
  toolUseId?: string;
  ending: ClientEnding;
  /** The arguments that it ran with. */
  body: string;
}

/** Starts the `requestState` of the gate's own prompts. */
export const PROMPT_STATE_PREFIX = 'holdpoint:';

export interface ReportMessage {
  type: 'report';
  request: string;
  ending: Ending;
  /** Whether the relay handed it to a waiting call. */
  delivered: boolean;
  /** The whole JSON-RPC response; for `unknown` and `unsent`, the cause. */
  body: string;
}

/** From a relay or a hook. A `body` travels unescaped, after the rest of the message. */
export type ToGate =
  | Hello
  | ClientInfo
  | { type: 'tools'; body: string }
  /** Roots that the client has given the server, as URIs. */
  | { type: 'roots'; uris: string[] }
  | CallMessage
  | StatusMessage
  /** Ends the catching up that follows a hello. `running` lists the dispatches that have no result yet. */
  | { type: 'ready'; running: string[] }
  /** The client or the server has gone. Only reports may follow. */
  | { type: 'leaving' }
  | { type: 'cancel'; submission: string; request?: string; withdraw: boolean }
  /** How a call that ran unheld ended, with the start of its response. */
  | { type: 'finished'; submission: string; ending: Ending; body: string }
  | ReportMessage
  | EndedMessage
  /** The person stopped the agent's turn. */
  | { type: 'interrupted'; turn: string }
  /** The agent was given a reply that named `request` as settled. */
  | { type: 'delivered'; request: string }
  | { type: 'answered'; state: string; answer: ElicitResult }
  | { type: 'fetched'; fetch: number; body: string };

export interface DispatchMessage {
  type: 'dispatch';
  request: string;
  /** The waiting call that the dispatch rides on. With none, the relay sends it under an ID of its own. */
  submission?: string;
  tool: string;
  /** With no `submission`: the first call's text before and after its arguments. */
  envelope?: [string, string];
  /** For the model: what the reviewer changed or said. */
  note?: string;
  /** The approved arguments, exactly. */
  body: string;
}

export interface ReplyMessage {
  type: 'reply';
  submission: string;
  /** Set when this reply is the request's outcome. The receiver then confirms `delivered`. */
  settles?: string;
  /** `text` is for the model, as an error. `response` is the server's stored JSON-RPC response. */
  form: 'text' | 'response';
  note?: string;
  body: string;
}

export type FromGate =
  /** Forward the call as it is. `granted` is false where no rule spoke for it. */
  | { type: 'run'; submission: string; granted: boolean; note?: string }
  /** `renewed` starts the wait again, while the person fills in a form. */
  | { type: 'held'; submission: string; request: string; waitMs: number; renewed?: true }
  | DispatchMessage
  | ReplyMessage
  | { type: 'recorded'; request: string }
  /** Ask the server to stop a dispatch that was withdrawn while it ran. */
  | { type: 'interrupt'; request: string }
  /** Show the person a form or a link in the client's own UI. */
  | { type: 'prompt'; submission: string; state: string; params: ElicitRequestParams }
  /** The request was settled some other way, so take its prompt down. */
  | { type: 'unprompt'; state: string }
  /** Call a read-tier tool for a preview or, with no `tool`, list the tools again. */
  | { type: 'fetch'; fetch: number; tool?: string; body: string }
  /** Look at the disk. The answers come back as `fetched`. */
  | { type: 'look'; fetch: number; questions: Question[] }
  | { type: 'refused'; reason: string };

/** A relay's end of the line to the gate: a socket in `wrap`, plain calls in the main process. */
export interface GateLink {
  /** Returns false while the gate is out of reach. */
  send(message: ToGate): boolean;
  /** Tries to reach the gate now. Resolves to why it could not, or to nothing. */
  reach(): Promise<string | undefined>;
}
