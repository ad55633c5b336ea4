import type { HeldRequest } from './requests';

export const MAY_HAVE_RUN_BEFORE_COPY = 'It may have run before Holdpoint was restored from a copy.';

/** A request that was found in a copy of the home has not been sent from here, but its original may have been. */
export function mayHaveRunBeforeCopy({ restoredAt, dispatchedAt }: HeldRequest): boolean {
  return restoredAt !== undefined && !dispatchedAt;
}
