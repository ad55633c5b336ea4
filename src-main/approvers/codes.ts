import { randomInt } from 'node:crypto';
import { Mutex } from 'async-mutex';
import type { HeldRequest } from '../contract/requests';
import type { Foundation } from '../gate/foundation';
import type { Ledger } from '../gate/ledger/ledger';
import type { Collection } from '../store/documents';
import { inBackground } from './background';
import { editionOf, seatsAsked } from './seating';

/** Crockford's base 32, which has no letters that pass for digits. Ten of them make 50 bits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const GROUP_CHARS = 5;

/** Stored under the keyed hash of its request and its code. */
interface Issued {
  request: string;
  edition: string;
  seat: string;
  email: string | undefined;
}

function newCode(): string {
  const group = (): string =>
    Array.from({ length: GROUP_CHARS }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return `${group()}-${group()}`;
}

function normalised(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/[\s\p{Dash}]/gu, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
}

/** A code stands for one seat's approval of one request, with the arguments that it had when it was issued. */
export class Codes {
  readonly #issued: Collection<Issued>;
  /** So that a retried email, or a card shown again, has the same code. A restart adds a second one. */
  readonly #readable = new Map<string, string>();
  readonly #turn = new Mutex();

  constructor(
    private readonly foundation: Foundation,
    private readonly ledger: Ledger,
  ) {
    this.#issued = foundation.store.documents.collection('code');
  }

  /** Its hash is on disk before anyone can see it. */
  issue(request: HeldRequest, seat: string): Promise<string> {
    return this.#turn.runExclusive(async () => {
      const edition = editionOf(request);
      for (const [key, code] of this.#readable) {
        const known = this.#issued.get(key)!;
        const same = known.request === request.id && known.edition === edition && known.seat === seat;
        if (same && this.#holds(known)) return code;
      }
      const code = newCode();
      const key = this.#keyOf(request, code);
      const event = { kind: 'code.issued', request: request.id, detail: { seat } };
      await this.#issued.set(key, { request: request.id, edition, seat, email: this.#emailOf(seat) }, event);
      this.#readable.set(key, code);
      return code;
    });
  }

  /** The seat whose code this is, while it is good. Approving uses it up, as the seat is then no longer asked. */
  holderOf(request: HeldRequest, typed: string): string | undefined {
    const issued = this.#issued.get(this.#keyOf(request, typed));
    return issued && this.#holds(issued) ? issued.seat : undefined;
  }

  /** Forgets each code that can no longer be used. */
  sweep(): void {
    inBackground(
      this.#turn.runExclusive(async () => {
        for (const [key] of this.#issued.entries().filter(([, issued]) => !this.#holds(issued))) {
          this.#readable.delete(key);
          await this.#issued.delete(key);
        }
      }),
    );
  }

  close(): Promise<void> {
    return this.#turn.waitForUnlock();
  }

  #holds({ request: id, edition, seat, email }: Issued): boolean {
    const request = this.ledger.peek(id);
    if (!request || editionOf(request) !== edition || email !== this.#emailOf(seat)) return false;
    return seatsAsked(this.foundation.config.current, request).includes(seat);
  }

  #emailOf(seat: string): string | undefined {
    return this.foundation.config.current.seats?.[seat]?.email;
  }

  #keyOf({ id }: HeldRequest, code: string): string {
    return this.foundation.store.seal.mac('code', `${id} ${normalised(code)}`);
  }
}
