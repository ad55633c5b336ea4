// The real core and relay in the test's own process, where the clock and the order of messages can be set.
import { startCore } from '../../src-main/core';
import { Relay } from '../../src-main/relay/relay';
import { locateHome } from '../../src-main/system/home';
import { reviewing } from './dashboard';

/** Both clocks stand still until they are moved. */
export function manualClock() {
  const now = { wall: Date.now(), steady: 0 };
  return {
    wall: () => now.wall,
    steady: () => now.steady,
    move({ wall = 0, steady = 0 }) {
      now.wall += wall;
      now.steady += steady;
    },
  };
}

export async function openCore(scratch, clock) {
  const listen = async () => ({ url: 'http://127.0.0.1:1', close() {} });
  const core = await startCore({ home: locateHome(scratch.home), clock, listen });
  scratch.onDispose(core.close);
  async function api(name, input = {}) {
    const answer = await core.invoke(name, input, { seat: 'owner', via: 'window' });
    if (!answer.ok) throw Object.assign(new Error(answer.message), answer);
    return answer.value;
  }
  return { ...core, ...reviewing(api) };
}

/** A relay with one tool, `act`. Each message between its parts waits in a queue until `deliver` is called. */
export class SteppedRelay {
  /** What the client has been sent. */
  responses = [];
  queues = { toGate: [], toRelay: [], toServer: [] };
  #port;
  #lastId = 0;

  /** `onRun` hears the arguments of each call that reaches the server. */
  constructor(connection, onRun) {
    this.onRun = onRun;
    const hello = {
      type: 'hello',
      protocol: 2,
      connection,
      kind: 'wrap',
      server: 'srv',
      destination: 'srv',
      project: '/p',
      credentials: {},
    };
    this.relay = new Relay({
      hello,
      gate: {
        send: (message) => this.gate !== undefined && this.queues.toGate.push(message) > 0,
        reach: async () => (this.gate ? undefined : 'it is not running'),
      },
      toClient: (message) => this.responses.push(JSON.parse(message)),
      toServer: (message) => this.queues.toServer.push(JSON.parse(message)),
      stray() {},
    });
  }

  connect(gate) {
    this.gate = gate;
    this.relay.gateConnected();
  }

  /** The line is cut, and what was on it is lost. */
  cut() {
    this.#port?.close();
    this.gate = this.#port = undefined;
    this.queues.toGate = [];
    this.queues.toRelay = [];
    this.relay.gateLost();
  }

  call(name, args) {
    this.#send({ id: ++this.#lastId, method: 'tools/call', params: { name, arguments: args } });
    return this.#lastId;
  }

  cancel(requestId, reason) {
    this.#send({ method: 'notifications/cancelled', params: { requestId, reason } });
  }

  deliver(queue) {
    const message = this.queues[queue].shift();
    if (!message) return;
    if (queue === 'toRelay') this.relay.fromGate(message);
    else if (queue === 'toServer') this.#serve(message);
    else if (message.type !== 'hello') this.#port.receive(message);
    else this.#port = this.gate.connect(message, this.queues.toRelay.push.bind(this.queues.toRelay));
  }

  deliverAll() {
    for (const queue of Object.keys(this.queues)) while (this.queues[queue].length > 0) this.deliver(queue);
  }

  #send(message) {
    this.relay.fromClient(Buffer.from(JSON.stringify({ jsonrpc: '2.0', ...message })));
  }

  #serve({ id, method, params }) {
    if (id === undefined) return;
    if (method === 'tools/call') this.onRun(params.arguments);
    const result =
      method === 'tools/list'
        ? { tools: [{ name: 'act', inputSchema: { type: 'object' } }] }
        : { content: [{ type: 'text', text: `ran ${JSON.stringify(params.arguments)}` }] };
    this.relay.fromServer(Buffer.from(JSON.stringify({ jsonrpc: '2.0', id, result })));
  }
}
