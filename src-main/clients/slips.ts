import type { Coverage } from '../contract/operations/setup';
import type { Survey } from './survey';

/** Whether each server, by its ID, and each hook, by its client, was protected when it was last seen. */
export type Seen = Record<string, boolean>;

/** Something that is new and not protected, or that is protected no longer. */
export interface Slip {
  id: string;
  what: string;
  wasProtected: boolean;
}

export function slipsSince(
  before: Seen,
  { unreadable }: Survey,
  { clients }: Coverage,
): { seen: Seen; slips: Slip[] } {
  // A file that is half written, or broken, has lost nothing yet.
  const seen: Seen = unreadable.length > 0 ? { ...before } : {};
  const slips: Slip[] = [];
  function note(id: string, covered: boolean, what: string, wanting: boolean): void {
    seen[id] = covered;
    if (!covered && (before[id] ?? wanting)) slips.push({ id, what, wasProtected: before[id] ?? false });
  }
  for (const { id, title, servers, hook } of clients) {
    if (hook && !unreadable.some(({ file }) => file.client === id)) {
      note(id, hook === 'installed' || hook === 'partial', `${title}'s shell`, false);
    }
    for (const { id: server, name, state, wanting } of servers.filter(({ disabled }) => !disabled)) {
      note(server, state === 'protected' || state === 'stale', `${title}'s server "${name}"`, wanting);
    }
  }
  return { seen, slips };
}
