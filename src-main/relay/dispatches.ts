import { RESOURCE_READ } from '../contract/calls';
import type { DispatchMessage, GateLink, ReportMessage } from '../contract/gate-messages';
import { textAt, withMember } from '../syntax/json-spans';
import { withNoteShown } from './additions';
import type { ClientMessage } from './client-message';
import { errorText, idKey, INTERNAL_ERROR, notificationText, requestText } from './json-rpc';
import { serverGoneText, unknownText } from './offline-text';
import type { OpenCall } from './open-call';
import type { OpenCalls } from './open-calls';
import { endingOf } from './server-message';
import type { ToolList } from './tool-list';
import type { Upstream } from './upstream';

const CANCELLED = 'The client cancelled it while it was running.';
const MAX_REMEMBERED = 1000;

/** Runs approved calls, and keeps each report until the gate has it on disk. */
export class Dispatches {
  /** The JSON-RPC ID of each request that the server has not finished. */
  readonly #running = new Map<string, string>();
  readonly #sent = new Set<string>();
  readonly #unrecorded: ReportMessage[] = [];
  /** Approved calls that the server turned into tasks, by task ID as JSON text. */
  readonly #tasks = new Map<string, DispatchMessage>();
  /** Requests whose caller cancelled them on purpose. Their result is not owed to a later retry. */
  readonly #abandoned = new Set<string>();

  constructor(
    private readonly upstream: Upstream,
    private readonly calls: OpenCalls,
    private readonly tools: ToolList,
    private readonly gate: GateLink,
  ) {}

  get running(): string[] {
    return [...this.#running.keys()];
  }

  get hasReports(): boolean {
    return this.#unrecorded.length > 0;
  }

  start(dispatch: DispatchMessage): void {
    const { request, submission, tool, body } = dispatch;
    const call = submission === undefined ? undefined : this.calls.get(submission);
    if (submission !== undefined && (!call || call.sent)) {
      return this.refuse(dispatch, 'The call ended just as it was approved.');
    }
    const id = call?.id ?? this.upstream.newId();
    if (call) Object.assign(call, { sent: 'approved', request });
    this.#running.set(request, id);
    if (this.#sent.add(request).size > MAX_REMEMBERED) this.#sent.delete(this.#sent.values().next().value!);
    this.upstream.request(id, call?.carrying(tool, body) ?? this.#unattended(dispatch, id), {
      answered: (response) => this.#answered(dispatch, call, response),
      lost: (cause, unsent) => {
        this.#report(request, unsent ? 'unsent' : 'unknown', cause, call);
        const text = unsent
          ? serverGoneText(cause)
          : `${unknownText(cause, request)}\n${dispatch.note ?? ''}`;
        if (call) this.calls.answer(call, call.textReply(text.trimEnd()));
      },
    });
  }

  wasSent(request: string): boolean {
    return this.#sent.has(request);
  }

  /** Asks the server to stop. The gate has recorded the outcome as unknown already. */
  interrupt(request: string): void {
    const id = this.#running.get(request);
    if (id) this.upstream.send(notificationText('notifications/cancelled', `{"requestId":${id}}`));
    this.#running.delete(request);
  }

  refuse({ request }: DispatchMessage, cause: string): void {
    this.#report(request, 'unsent', cause, undefined);
  }

  /** A server need not answer a cancelled call, so its outcome is unknown unless it does. */
  abandon(request: string): void {
    this.#abandoned.add(request);
    this.#report(request, 'unknown', CANCELLED, undefined);
  }

  /** Watches a client's `tasks/…` request if it is about an approved call. Returns false if it is not. */
  followTask({ id, method, params, text }: ClientMessage): boolean {
    const taskId = JSON.stringify(params?.taskId);
    const dispatch = this.#tasks.get(taskId);
    if (!dispatch || id === undefined) return false;
    this.upstream.request(id, text, {
      answered: (bytes) =>
        this.calls.toClient(this.#taskAnswered(dispatch, taskId, method, bytes.toString()), idKey(id)),
      lost: (cause) => this.calls.toClient(errorText(id, INTERNAL_ERROR, cause), idKey(id)),
    });
    return true;
  }

  serverClosed(cause: string): void {
    for (const { request } of this.#tasks.values()) this.#report(request, 'unknown', cause, undefined);
    this.#tasks.clear();
  }

  recorded(request: string): void {
    const index = this.#unrecorded.findIndex((report) => report.request === request);
    if (index >= 0) this.#unrecorded.splice(index, 1);
  }

  resendReports(): void {
    for (const report of this.#unrecorded) this.gate.send(report);
  }

  /** The first call's own message, under a new ID. Nobody is left to hear its progress. */
  #unattended({ envelope, tool, body }: DispatchMessage, id: string): string {
    if (tool === RESOURCE_READ) return requestText(id, 'resources/read', this.upstream.withClientMeta(body));
    if (envelope) {
      return withMember(
        withMember(envelope.join(body), ['id'], id),
        ['params', '_meta', 'progressToken'],
        undefined,
      );
    }
    return requestText(
      id,
      'tools/call',
      this.upstream.withClientMeta(`{"name":${JSON.stringify(tool)},"arguments":${body}}`),
    );
  }

  #answered(dispatch: DispatchMessage, call: OpenCall | undefined, bytes: Buffer): void {
    const response = bytes.toString();
    const ending = endingOf(response);
    const taskId =
      ending === 'task' &&
      (textAt(response, 'result', 'task', 'taskId') ?? textAt(response, 'result', 'taskId'));
    if (taskId) this.#tasks.set(idKey(taskId), dispatch);
    this.#report(dispatch.request, ending, response, call);
    const final = ending === 'completed' || ending === 'failed';
    if (!call) return;
    const answer = call.fitted(bytes);
    this.calls.answer(call, final && dispatch.note ? this.#noted(dispatch, answer.toString()) : answer);
  }

  /** The older era fetches the result with `tasks/result`; the newer one puts it inside the task. */
  #taskAnswered(
    dispatch: DispatchMessage,
    taskId: string,
    method: string | undefined,
    response: string,
  ): string {
    const status = textAt(response, 'result', 'status');
    const inner = textAt(response, 'result', 'result');
    const end = (ending: ReportMessage['ending'], body: string): void => {
      if (this.#tasks.delete(taskId)) this.#report(dispatch.request, ending, body, 'delivered');
    };
    if (method === 'tasks/result') {
      end(endingOf(response), response);
      return this.#noted(dispatch, response);
    }
    if (status === '"completed"' && inner) {
      const whole = withMember(response, ['result'], inner);
      end(endingOf(whole), whole);
      return this.#noted(dispatch, response, ['result', 'result']);
    }
    if (status === '"failed"') end('failed', response);
    else if (status === '"cancelled"') end('unknown', CANCELLED);
    return response;
  }

  #noted({ note, tool }: DispatchMessage, response: string, at?: string[]): string {
    return note ? withNoteShown(response, note, this.tools.allowsNote(tool), at) : response;
  }

  #report(
    request: string,
    ending: ReportMessage['ending'],
    body: string,
    to: OpenCall | 'delivered' | undefined,
  ): void {
    const delivered =
      to === 'delivered' || (to !== undefined && this.calls.isOpen(to)) || this.#abandoned.has(request);
    if (ending !== 'task') this.#running.delete(request);
    if (body !== CANCELLED) this.#abandoned.delete(request);
    const report: ReportMessage = { type: 'report', request, ending, delivered, body };
    this.#unrecorded.push(report);
    this.gate.send(report);
  }
}
