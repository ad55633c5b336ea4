import { z } from 'zod';
import type { ToGate } from '../contract/gate-messages';

const text = z.string();
const texts = z.record(text, text);
const ending = z.enum(['completed', 'failed', 'unknown', 'input_required', 'task', 'unsent']);
const answer = z.object({ action: z.enum(['accept', 'decline', 'cancel']) });
const submitted = {
  submission: text,
  requestState: text.optional(),
  answer: answer.optional(),
  maxWaitMs: z.number().optional(),
};

function message<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<Shape & { type: z.ZodLiteral<Type> }> {
  return z.object({ ...shape, type: z.literal(type) });
}

const toGate: z.ZodType<ToGate> = z.discriminatedUnion('type', [
  message('hello', {
    protocol: z.number(),
    connection: text,
    kind: z.enum(['wrap', 'http', 'hook']),
    server: text,
    destination: text,
    project: text.nullable(),
    cwd: text.optional(),
    folders: z.array(text).optional(),
    workFolders: z.array(text).optional(),
    credentials: texts,
    transcript: texts.optional(),
  }),
  message('client', { name: text, prompts: z.object({ form: z.boolean(), url: z.boolean() }) }),
  message('roots', { uris: z.array(text) }),
  message('tools', { body: text }),
  message('call', {
    ...submitted,
    tool: text,
    reason: text.optional(),
    toolUseId: text.optional(),
    threadId: text.optional(),
    clientAsks: z.boolean().optional(),
    clientRuns: z.boolean().optional(),
    turn: text.optional(),
    editable: z.array(text).optional(),
    lacksScope: text.optional(),
    envelope: z.tuple([text, text]).optional(),
    body: text,
  }),
  message('status', { ...submitted, request: text, withdraw: z.boolean() }),
  message('ready', { running: z.array(text) }),
  message('leaving', {}),
  message('cancel', { submission: text, request: text.optional(), withdraw: z.boolean() }),
  message('finished', { submission: text, ending, body: text }),
  message('report', { request: text, ending, delivered: z.boolean(), body: text }),
  message('ended', {
    tool: text,
    toolUseId: text.optional(),
    ending: z.enum(['completed', 'failed', 'stopped', 'refused', 'blocked']),
    body: text,
  }),
  message('interrupted', { turn: text }),
  message('delivered', { request: text }),
  message('answered', { state: text, answer }),
  message('fetched', { fetch: z.number(), body: text }),
]);

/** Any process of this user can write to the socket, so types are checked before they reach the log. */
export function checkMessage(received: unknown): asserts received is ToGate {
  const { error } = toGate.safeParse(received);
  if (error) throw new Error(`it could not read a message (${z.prettifyError(error)})`);
}
