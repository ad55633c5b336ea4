import { statusToolName } from '../contract/calls';
import type { FromApp, ToApp } from '../contract/connector-messages';
import { textAt, withMember } from '../syntax/json-spans';
import { notRunning, reachApp } from '../system/autostart';
import type { Home } from '../system/home';
import { AppLine } from './app-line';
import { type ClientMessage, isGated } from './client-message';
import { Handshake } from './handshake';
import { errorText, idKey, INTERNAL_ERROR, INVALID_REQUEST, notificationText } from './json-rpc';
import { noGateText, serverGoneText, unknownText } from './offline-text';
import { OpenCall } from './open-call';
import { readServerMessage } from './server-message';

const RECONNECT_MS = 250;
/** How long past its `wait` a held call is left for the app to answer. */
const GRACE_MS = 3000;

interface OpenRequest {
  message: ClientMessage;
  sent: boolean;
  /** It has been carried over from a line that was lost. */
  resumed?: boolean;
  /** Set once it is known to be a stored request, which can be asked after without running it again. */
  held?: { request: string; deadline: NodeJS.Timeout };
}

/** The client's end of `holdpoint connect`. It outlives the app and the server, and never sends a call twice. */
export class Connector {
  line: AppLine | undefined;
  readonly #handshake = new Handshake();
  readonly #open = new Map<string, OpenRequest>();
  /** Messages that wait for the line. */
  #queue: { text: string; request?: OpenRequest }[] = [];
  #state: 'down' | 'opening' | 'up' = 'down';
  #replay: string[] = [];
  #statusTool = '';

  constructor(
    private readonly home: Home,
    private readonly hello: Extract<ToApp, { type: 'hello' }>,
    private readonly toClient: (message: string | Buffer) => void,
  ) {}

  /** Whether a request is out that the client would not wait long for. */
  get busy(): boolean {
    return [...this.#open.values()].some((request) => !request.held && !isSubscription(request));
  }

  fromClient(message: ClientMessage): void {
    const { id, method, text } = message;
    const request = id !== undefined && method !== undefined ? { message, sent: false } : undefined;
    if (request && this.#open.has(idKey(id!))) {
      return this.toClient(
        errorText(id!, INVALID_REQUEST, 'Holdpoint did not forward this message: its ID is still in use.'),
      );
    }
    if (request) this.#open.set(idKey(id!), request);
    if (method === 'notifications/cancelled') this.#take(textAt(text, 'params', 'requestId') ?? '');
    if (method === 'notifications/initialized') this.#handshake.note(method, text);
    // With no line there is nobody for a notification or a response to reach.
    if (!request && this.#state === 'down') return;
    this.#queue.push({ text, request });
    if (this.#state === 'up') this.#flush();
    else if (this.#state === 'down') void this.#connect(true);
  }

  #flush(): void {
    this.#state = 'up';
    for (const { text, request } of this.#queue.splice(0)) {
      if (request) request.sent = true;
      this.line!.send(text);
    }
  }

  async #connect(startsApp: boolean): Promise<void> {
    this.#state = 'opening';
    const attempt = async (): Promise<boolean> => {
      this.line = await AppLine.open(this.home.connectSocket, this.hello, {
        ready: (server = this.hello.server) => {
          this.#statusTool = statusToolName(server);
          this.#replayHandshake();
        },
        message: (line) => this.#fromApp(line),
        held: (call) => this.#held(call),
        closed: (cause) => this.#closed(cause),
      });
      return this.line !== undefined;
    };
    if (!(await (startsApp ? reachApp(this.home, attempt) : attempt()))) this.#closed(undefined);
  }

  #replayHandshake(): void {
    const [opening, ...rest] = this.#handshake.replay();
    this.#replay = rest;
    if (opening && this.#queue[0]?.request?.message.method !== 'initialize') this.line!.send(opening);
    else this.#flush();
  }

  #fromApp(line: Buffer): void {
    const { id, method } = readServerMessage(line) ?? {};
    if (id === undefined || method !== undefined) return this.toClient(line);
    if (!Handshake.isReplay(id)) {
      const { message } = this.#take(id) ?? {};
      if (message && !isGated(message) && !textAt(line.toString('latin1'), 'error')) {
        this.#handshake.note(message.method, message.text);
      }
      return this.toClient(line);
    }
    if (this.#state === 'up') return;
    const refusal = textAt(line.toString(), 'error', 'message');
    if (refusal) return this.line!.end(JSON.parse(refusal) as string);
    for (const text of this.#replay) this.line!.send(text);
    this.#flush();
  }

  #held({ id, request, waitMs, renewed }: Extract<FromApp, { type: 'held' }>): void {
    const open = this.#open.get(idKey(id));
    if (!open || (open.held && !renewed)) return;
    clearTimeout(open.held?.deadline);
    // The app's own wait starts again when it does. The client's does not.
    const deadline = setTimeout(() => {
      if (open.sent) {
        this.line?.send(
          notificationText('notifications/cancelled', `{"requestId":${id},"reason":"timeout"}`),
        );
      }
      const status = `${this.#statusTool} with {"id":"${request}"}`;
      this.#fail(
        open,
        `Holdpoint request ${request} is saved, but Holdpoint was interrupted. Do not send the call again. Ask the user to start Holdpoint if it is not running, then call ${status}.`,
      );
    }, waitMs + GRACE_MS);
    open.held = { request, deadline };
  }

  #closed(cause: string | undefined): void {
    this.line = undefined;
    this.#state = 'down';
    this.#queue = [];
    for (const request of this.#open.values()) {
      const { message, sent, held } = request;
      request.sent = false;
      if (cause === undefined && (held || (isSubscription(request) && (sent || request.resumed)))) {
        request.resumed = true;
        this.#queue.push({ text: held ? this.#rejoining(message, held.request) : message.text, request });
      } else if (!isGated(message)) {
        this.#fail(
          request,
          cause ??
            `This server is reached through Holdpoint, and ${notRunning(this.home)}. Ask the user to start Holdpoint.`,
        );
      } else if (sent || held) {
        this.#fail(
          request,
          unknownText(cause ?? 'Holdpoint stopped before the server answered.', held?.request),
        );
      } else this.#fail(request, cause ? serverGoneText(cause) : noGateText(notRunning(this.home)));
    }
    if (this.#queue.length === 0) return;
    setTimeout(
      () => this.#state === 'down' && this.#queue.length > 0 && void this.#connect(false),
      RECONNECT_MS,
    );
  }

  /** The status tool waits on the request and gives its result, just as the call would have. */
  #rejoining({ text, method }: ClientMessage, request: string): string {
    // A read needs a read's answer, so it joins as a retry.
    if (method === 'resources/read') return text;
    const named = withMember(text, ['params', 'name'], JSON.stringify(this.#statusTool));
    return withMember(named, ['params', 'arguments'], JSON.stringify({ id: request }));
  }

  #fail({ message }: OpenRequest, text: string): void {
    this.#take(message.id!);
    this.toClient(
      isGated(message)
        ? new OpenCall('', message).textReply(text)
        : errorText(message.id!, INTERNAL_ERROR, text),
    );
  }

  #take(id: string): OpenRequest | undefined {
    const request = this.#open.get(idKey(id));
    if (!request) return undefined;
    this.#open.delete(idKey(id));
    clearTimeout(request.held?.deadline);
    if (!request.sent) this.#queue = this.#queue.filter((queued) => queued.request !== request);
    return request;
  }
}

function isSubscription({ message }: OpenRequest): boolean {
  return message.method === 'subscriptions/listen';
}
