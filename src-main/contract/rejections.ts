import type { HeldRequest } from './requests';

/** The state alone does not tell: a call that was started at the client's own prompt ends as it ran. */
export function wasRejected({ state, decision, approvals, dispatchedAt }: HeldRequest): boolean {
  if (!decision || dispatchedAt) return false;
  return state === 'rejected' || decision.at !== approvals.at(-1)?.at;
}
