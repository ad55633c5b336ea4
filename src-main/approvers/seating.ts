import { type ApproverConfig, seatNamed, seatNames } from '../config/approver-schema';
import {
  ADDRESS_KEYS,
  type ChannelName,
  DEFAULT_THRESHOLDS,
  type Notice,
  PRIORITIES,
} from '../contract/channels';
import { type HeldRequest, seatsOf } from '../contract/requests';
import { isSatisfied } from '../gate/deciding/quorum';

/** The seats whose approval a request still waits for. */
export function seatsAsked(config: ApproverConfig, { state, asks, approvals }: HeldRequest): string[] {
  if (state !== 'pending') return [];
  const seated = new Set(asks.filter((ask) => !isSatisfied(ask, approvals)).flatMap(seatsOf));
  for (const { seat } of approvals) seated.delete(seat);
  return seatNames(config).filter((seat) => seated.has(seat));
}

/** Changes with every edit, even one back to earlier arguments, and in a copy of the home. */
export function editionOf({ hash, edit, restoredAt }: HeldRequest): string {
  return `${hash}@${edit?.at ?? 0}${restoredAt ? `@${restoredAt}` : ''}`;
}

/** Undefined unless the channel is set up, and the seat can be reached on it. */
export function addressOf(config: ApproverConfig, name: string, channel: ChannelName): string | undefined {
  const seat = config.channels?.[channel] && seatNamed(config, name);
  return seat && (channel === 'webhook' ? name : seat[ADDRESS_KEYS[channel]]);
}

export function wantsNotice(
  config: ApproverConfig,
  seat: string,
  notice: Notice,
  request: HeldRequest,
): boolean {
  // Mail is how a form's code arrives, so it is not a matter of taste.
  if (notice === 'email' && request.terms.present === 'form') return true;
  const threshold = seatNamed(config, seat)?.notify?.[notice] ?? DEFAULT_THRESHOLDS[notice];
  return threshold !== 'off' && PRIORITIES.indexOf(request.terms.priority) >= PRIORITIES.indexOf(threshold);
}
