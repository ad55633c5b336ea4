import type { HeldRequest, RequestState } from '../../contract/requests';

/** Every move that a request can make. Nothing leads back to `approved`, so nothing runs twice. */
const NEXT: Partial<Record<RequestState, RequestState[]>> = {
  pending: ['approved', 'rejected', 'expired', 'cancelled', 'unauthorized'],
  approved: ['dispatched', 'released', 'expired', 'cancelled', 'stale'],
  // `cancelled` is for the word of the relay, or of the client, that the call never started.
  dispatched: ['completed', 'failed', 'unknown', 'cancelled'],
  released: ['completed', 'failed', 'unknown', 'cancelled'],
  unknown: ['completed', 'failed'],
};

/** Where a call can end that its client started without waiting for Holdpoint. */
const STARTED: RequestState[] = ['completed', 'failed', 'unknown'];

export function canMove({ state, mayRunAnyway }: HeldRequest, to: RequestState): boolean {
  return (mayRunAnyway && STARTED.includes(to)) || (NEXT[state]?.includes(to) ?? false);
}

/** Whether the request may yet run, but has not. Only these states expire. */
export function isWaiting(state: RequestState): boolean {
  return state === 'pending' || state === 'approved';
}

/** Whether its call may yet go to the server: for the first time, or for a round that is open. */
export function maySend({ state, round }: HeldRequest): boolean {
  return isWaiting(state) || (state === 'dispatched' && typeof round === 'object');
}
