import { Refusal } from '../contract/refusal';
import { type HeldRequest, mayDecide, OWNER, type Reviewer } from '../contract/requests';
import type { Services } from './services';

/** The owner sees every request. Any other seat sees those that it may decide. */
export function maySee(request: HeldRequest, { seat }: Reviewer): boolean {
  return seat === OWNER || mayDecide(request, seat);
}

export async function visibleRequest(
  { gate }: Services,
  id: string,
  reviewer: Reviewer,
): Promise<HeldRequest> {
  const request = await gate.ledger.find(id);
  if (request && maySee(request, reviewer)) return request;
  throw new Refusal('not_found', `There is no request ${id}.`);
}
