import { randomUUID } from 'node:crypto';
import type { AgentToken } from '../contract/operations/servers';
import { Refusal } from '../contract/refusal';
import type { Destination } from '../servers/connection';
import { Channel, type ChannelKind } from './mcp-channel';

const MAX_CHANNELS_PER_TOKEN = 64;

/** Every open channel. A session is found by its ID, and only with the token and server that it began with. */
export class Channels {
  readonly #byKey = new Map<string, Channel>();

  /** `name` is a session's ID, or what the requests of a channel with no session have in common. */
  find(token: AgentToken, server: string, name: string): Channel | undefined {
    return this.#byKey.get(`${token.id}/${server}/${name}`);
  }

  shared(token: AgentToken, destination: Destination, kind: ChannelKind, name: string): Channel {
    return this.find(token, destination.key, name) ?? this.#open(token, destination, kind, name);
  }

  startSession(token: AgentToken, destination: Destination): { id: string; channel: Channel } {
    // A client that restarted must find its held requests free to join.
    for (const channel of this.#of(token.id)) {
      if (channel.deserted && channel.destination.key === destination.key) channel.end();
    }
    const id = randomUUID();
    return { id, channel: this.#open(token, destination, 'session', id) };
  }

  revoked(tokenId: string): void {
    for (const channel of this.#of(tokenId)) channel.end('The token was revoked.');
  }

  #of(tokenId: string): Channel[] {
    return [...this.#byKey.values()].filter(({ token }) => token.id === tokenId);
  }

  #open(token: AgentToken, destination: Destination, kind: ChannelKind, name: string): Channel {
    this.#makeRoom(token);
    const key = `${token.id}/${destination.key}/${name}`;
    const channel: Channel = new Channel(
      kind,
      token,
      destination,
      () => this.#byKey.get(key) === channel && this.#byKey.delete(key),
    );
    this.#byKey.set(key, channel);
    return channel;
  }

  #makeRoom(token: AgentToken): void {
    const open = this.#of(token.id);
    if (open.length < MAX_CHANNELS_PER_TOKEN) return;
    const idlest = open.reduce((one, other) => (other.idleMs > one.idleMs ? other : one));
    if (idlest.idleMs === 0) {
      throw new Refusal('too_many', `This token has ${MAX_CHANNELS_PER_TOKEN} connections in use already.`);
    }
    idlest.end();
  }
}
