import type { ClientInfo, FromGate, GateLink, Hello } from '../contract/gate-messages';
import { TOO_LARGE } from '../contract/limits';
import { messageOf } from '../contract/refusal';
import { textAt } from '../syntax/json-spans';
import type { Oversized } from '../system/lines';
import { withAdditions } from './additions';
import { type ClientMessage, type Fields, isFields, isGated, readClientMessage } from './client-message';
import { ClientPrompts } from './client-prompts';
import { Dispatches } from './dispatches';
import { GatedCalls } from './gated-calls';
import { errorText, idAtEdges, idKey, INTERNAL_ERROR, INVALID_REQUEST, META_PREFIX } from './json-rpc';
import { OpenCalls, type ToClient } from './open-calls';
import { rootsIn } from './roots';
import { readServerMessage } from './server-message';
import { ToolList } from './tool-list';
import { Upstream } from './upstream';

export interface RelayEnds {
  hello: Hello;
  gate: GateLink;
  toClient: ToClient;
  toServer(message: string): void;
  /** A line from the server that is not a message. */
  stray(line: Buffer): void;
  /** The call with this ID now waits on a stored request. */
  held?(id: string, request: string, waitMs: number, renewed?: true): void;
}

/** Joins one client to one server. Messages pass as they are, but calls and resource reads go by the gate. */
export class Relay {
  readonly #upstream: Upstream;
  readonly #calls: OpenCalls;
  readonly #tools: ToolList;
  readonly #dispatches: Dispatches;
  readonly #gated: GatedCalls;
  readonly #prompts: ClientPrompts;
  readonly #roots = new Set<string>();
  #client: ClientInfo | undefined;
  /** Why nothing more can be sent to the server. */
  #ended: string | undefined;

  constructor(private readonly ends: RelayEnds) {
    const { gate, hello } = ends;
    const upstream = (this.#upstream = new Upstream(ends.toServer));
    const calls = (this.#calls = new OpenCalls(ends.toClient));
    const tools = (this.#tools = new ToolList(upstream, gate));
    const dispatches = (this.#dispatches = new Dispatches(upstream, calls, tools, gate));
    this.#gated = new GatedCalls({ ...hello, gate, upstream, calls, tools, dispatches });
    this.#prompts = new ClientPrompts(calls, gate);
  }

  /** What is unfinished: calls before their verdict, approved calls at the server, reports to the gate. */
  get backlog(): { undecided: boolean; running: boolean; unreported: boolean; waiting: boolean } {
    const { hasReports: unreported } = this.#dispatches;
    const running = this.#dispatches.running.length > 0;
    const waiting = running || unreported || this.#calls.size > 0;
    return { undecided: this.#gated.undecided, running, unreported, waiting };
  }

  fromClient(bytes: Buffer): void {
    const message = readClientMessage(bytes);
    if (!message) return;
    if ('refusal' in message) {
      this.ends.toClient(message.refusal, idKey(textAt(message.refusal, 'id') ?? 'null'));
    } else this.accept(message);
  }

  /** For a caller that has read the message already. */
  accept(message: ClientMessage): void {
    const { id, method, params } = message;
    this.#learnRoots(rootsIn(message));
    if (id !== undefined && method !== undefined) {
      if (this.usesId(id)) {
        return this.#error(
          id,
          INVALID_REQUEST,
          'Holdpoint did not forward this message: its ID is still in use.',
        );
      }
      this.#learnClient(method, params);
      if (isGated(message)) return this.#gated.submit(message);
      if (method === 'tools/list') return this.#listTools(id, message);
      if (method.startsWith('tasks/') && this.#dispatches.followTask(message)) return;
    } else if (method === 'notifications/cancelled') {
      const call = this.#calls.withId(textAt(message.text, 'params', 'requestId') ?? '');
      const reason = typeof params?.reason === 'string' ? params.reason : undefined;
      if (call && !this.#gated.cancel(call, reason)) return;
    } else if (method === undefined && this.#prompts.takeAnswer(message)) return;
    this.ends.toServer(message.text);
  }

  fromServer(bytes: Buffer): void {
    const message = readServerMessage(bytes);
    if (!message) return this.ends.stray(bytes);
    const { id, method } = message;
    if (method === 'notifications/tools/list_changed') this.#tools.changed();
    if (id === undefined || method !== undefined) return this.ends.toClient(bytes);
    const exchange = this.#upstream.take(id);
    if (exchange) exchange.answered(bytes);
    else this.ends.toClient(bytes, idKey(id));
  }

  fromGate(message: FromGate): void {
    if (message.type === 'recorded') return this.#dispatches.recorded(message.request);
    if (message.type === 'interrupt') return this.#dispatches.interrupt(message.request);
    if (message.type === 'fetch') return void this.#fetch(message);
    if (message.type === 'dispatch') {
      return this.#ended ? this.#dispatches.refuse(message, this.#ended) : this.#dispatches.start(message);
    }
    if (message.type === 'unprompt') return this.#prompts.takeDown(message.state);
    const call = 'submission' in message ? this.#calls.get(message.submission) : undefined;
    if (!call) return this.#unwanted(message);
    if (message.type === 'run' && !call.sent) this.#gated.run(call, message.note);
    else if (message.type === 'held') {
      this.#gated.held(call, message);
      this.ends.held?.(call.id, message.request, message.waitMs, message.renewed);
    } else if (message.type === 'reply') this.#gated.reply(call, message);
    else if (message.type === 'prompt' && !call.sent) this.#prompts.show(call, message);
  }

  /** Tells a gate that has just been reached all that it needs to carry on. */
  gateConnected(): void {
    const { gate, hello } = this.ends;
    // A gate that has restarted knows nothing of them, and asks again.
    this.#prompts.takeDown();
    gate.send(hello);
    if (this.#client) gate.send(this.#client);
    if (this.#roots.size > 0) gate.send({ type: 'roots', uris: [...this.#roots] });
    this.#tools.tellGate();
    this.#dispatches.resendReports();
    this.#gated.catchUp();
    gate.send({ type: 'ready', running: this.#dispatches.running });
  }

  gateLost(): void {
    this.#gated.gateLost();
  }

  /** The client will send and wait no more. Its held requests stay, for when it is back. */
  clientLeft(): void {
    this.#ended ??= 'The agent disconnected just as it was approved.';
    this.ends.gate.send({ type: 'leaving' });
    for (const call of this.#calls.all()) if (!call.sent) this.#gated.cancel(call, null);
  }

  usesId(id: string): boolean {
    return this.#calls.withId(id) !== undefined || this.#upstream.isAwaiting(id);
  }

  /** The client can no longer hear this call's answer. Returns false unless it was the gate's to answer. */
  detach(id: string): boolean {
    const call = this.#calls.withId(id);
    if (!call || call.sent === 'unheld') return false;
    this.#gated.cancel(call, null);
    return true;
  }

  /** No response will come to this request. Unless it is `unsent`, it may have reached the server. */
  requestLost(id: string, cause: string, unsent = false): void {
    const exchange = this.#upstream.take(id);
    if (exchange) exchange.lost(cause, unsent);
    else this.#error(id, INTERNAL_ERROR, cause);
  }

  serverClosed(cause: string): void {
    this.#ended = cause;
    this.ends.gate.send({ type: 'leaving' });
    this.#upstream.loseAll(cause);
    this.#dispatches.serverClosed(cause);
    this.#gated.serverClosed(cause);
  }

  oversized(from: 'client' | 'server', { head, tail }: Oversized): void {
    const id = idAtEdges(head.toString(), tail.toString());
    if (from === 'client') {
      this.#error(id ?? 'null', INVALID_REQUEST, `This message was not forwarded: it ${TOO_LARGE}.`);
    } else if (id === undefined) this.ends.stray(Buffer.from(`holdpoint: dropped a line that ${TOO_LARGE}.`));
    else this.requestLost(id, `The server's response ${TOO_LARGE}.`);
  }

  #error(id: string, code: number, message: string): void {
    this.ends.toClient(errorText(id, code, message), idKey(id));
  }

  /** The call was cancelled while its verdict was on the way. */
  #unwanted(message: FromGate): void {
    if (message.type !== 'run') return;
    this.ends.gate.send({ type: 'finished', submission: message.submission, ending: 'unsent', body: '' });
  }

  #listTools(id: string, { text, params }: ClientMessage): void {
    const firstPage = !params?.cursor;
    this.#upstream.request(id, text, {
      answered: (bytes) => {
        const response = bytes.toString();
        this.ends.toClient(withAdditions(response, this.ends.hello.server, firstPage), idKey(id));
        this.#tools.overheard(response, firstPage);
      },
      lost: (cause) => this.#error(id, INTERNAL_ERROR, cause),
    });
  }

  async #fetch({ fetch, tool, body }: Extract<FromGate, { type: 'fetch' }>): Promise<void> {
    let response = '';
    if (tool === undefined) await this.#tools.refresh();
    else {
      response = await this.#upstream
        .ask('tools/call', `{"name":${JSON.stringify(tool)},"arguments":${body}}`)
        .catch((error: unknown) => errorText('null', INTERNAL_ERROR, messageOf(error)));
    }
    this.ends.gate.send({ type: 'fetched', fetch, body: response });
  }

  #learnRoots(uris: string[]): void {
    if (uris.length === 0) return;
    for (const uri of uris) this.#roots.add(uri);
    this.ends.gate.send({ type: 'roots', uris });
  }

  /** The older era names the client once, in `initialize`. The newer one does in every request. */
  #learnClient(method: string, params: Fields | undefined): void {
    const meta = isFields(params?._meta) ? params._meta : undefined;
    const opening = method === 'initialize';
    this.#upstream.clientMeta = meta;
    if (opening) this.#tools.changed();
    const declared = opening ? params?.capabilities : meta?.[`${META_PREFIX}clientCapabilities`];
    if (!opening && !declared) return;
    const info = opening ? params?.clientInfo : meta?.[`${META_PREFIX}clientInfo`];
    const name =
      isFields(info) && typeof info.name === 'string'
        ? info.name.slice(0, 100)
        : (this.#client?.name ?? 'unknown client');
    const modes = isFields(declared) && isFields(declared.elicitation) ? declared.elicitation : undefined;
    // An empty `elicitation` means forms, from before there were modes.
    const prompts = {
      form: !!modes && ('form' in modes || !('url' in modes)),
      url: !!modes && 'url' in modes,
    };
    const known = this.#client;
    if (known?.name === name && known.prompts.form === prompts.form && known.prompts.url === prompts.url) {
      return;
    }
    this.#client = { type: 'client', name, prompts };
    this.ends.gate.send(this.#client);
  }
}
