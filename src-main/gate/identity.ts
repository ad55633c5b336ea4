import { hash, randomInt } from 'node:crypto';
import type { Call, Caller } from '../contract/calls';
import type { Hello } from '../contract/gate-messages';
import { maskForLog } from '../evidence/masks';
import type { Seal } from '../store/seal';
import { canonicalForm } from '../syntax/exact-json';

const ID_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZabcdefghjkmnpqrstvwxyz';

export function newRequestId(): string {
  return `req_${Array.from({ length: 14 }, () => ID_ALPHABET[randomInt(ID_ALPHABET.length)]).join('')}`;
}

export function callerFrom(hello: Hello, seal: Seal): Caller {
  const { connection, kind, server, destination, project, cwd, folders } = hello;
  const credentials = Object.keys(hello.credentials).sort();
  const digests = credentials.map((name) => [name, hello.credentials[name]]);
  const target = seal.mac('target', JSON.stringify([server, destination, project, digests]));
  const service = seal.mac('target', JSON.stringify([server, destination, digests]));
  const client = kind === 'hook' ? server : 'unknown client';
  return {
    connection,
    kind,
    client,
    project,
    cwd,
    folders,
    server,
    destination: maskForLog(destination),
    credentials,
    target,
    service,
  };
}

/** What a decision names: the target, the tool and the exact argument text. */
export function approvalHash({ caller, tool, text }: Pick<Call, 'caller' | 'tool' | 'text'>): string {
  return hash('sha256', JSON.stringify([caller.target, tool, caller.cwd]) + text);
}

/** The same for a call and its retry, however the retry spells its arguments. */
export function retryKey({ caller, tool, args }: Call): string {
  return hash(
    'sha256',
    JSON.stringify([caller.client, caller.target, tool, caller.cwd]) + canonicalForm(args),
  );
}

export function sameAgent(one: Caller, other: Caller): boolean {
  return one.client === other.client && one.target === other.target;
}
