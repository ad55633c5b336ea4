import { z } from 'zod';
import { REQUEST_ID } from '../request-id';
import { operation } from './operation';

export const MIN_PASSPHRASE_CHARS = 8;

export interface SessionSummary {
  id: string;
  seat: string;
  openedAt: number;
  expiresAt: number;
  /** The session that asked for the list. */
  current: boolean;
}

const passphrase = z.string().max(1000);
const requestId = z.string().regex(REQUEST_ID);

export const sessionOperations = {
  /** Refuses with `forbidden`, and keeps the token usable, when a passphrase is missing or wrong. */
  'session.open': operation(
    z.object({ token: z.string().max(200), passphrase: passphrase.optional() }),
    'public',
  ).gives<{ bearer: string }>(),
  /** What the sign-in page can offer to someone who has no link. */
  'session.options': operation(z.object({}), 'public').gives<{ byEmail: boolean }>(),
  /** Emails a sign-in link, which leads on to `request`. The answer is the same whoever has the address. */
  'session.requestLink': operation(
    z.object({ email: z.string().trim().max(320), request: requestId.optional() }),
    'public',
  ).gives(),
  'session.close': operation(z.object({}), 'seat').gives(),
  /** The owner gets every session, and any other seat its own. */
  'sessions.list': operation(z.object({}), 'seat').gives<{ sessions: SessionSummary[] }>(),
  'sessions.revoke': operation(z.object({ id: z.string() }), 'seat').gives(),
  /** Changing it takes the `current` one, except in the desktop window. Ends the owner's other sessions. */
  'passphrase.set': operation(
    z.object({
      passphrase: passphrase.min(MIN_PASSPHRASE_CHARS, `Use at least ${MIN_PASSPHRASE_CHARS} characters.`),
      current: passphrase.optional(),
    }),
  ).gives(),
};
