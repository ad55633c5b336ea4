import { isToldByConsequence } from '../contract/cautions';
import type { HeldRequest } from '../contract/requests';
import type { Ask } from '../contract/verdict';

/** The card has the longer reasons for the two commonest asks. A notification has no lines to spare for them. */
function inBrief({ source, rule, reason }: Ask): string {
  if (source === 'tier') return 'No rule allows this call.';
  if (source === 'client') return 'The client asks for permission.';
  return source === 'rule' || source === 'limit' ? `${rule}: ${reason}` : reason;
}

/** The line that a row, a notification, the tray and a message lead with: what is at stake, and why it is held. */
export function leadOf(request: HeldRequest): string {
  const { asks, consequence } = request;
  const specific = asks.filter(({ source }) => source !== 'tier' && source !== 'client');
  const reasons = (specific.length > 0 || consequence ? specific : asks)
    .filter((ask) => !isToldByConsequence(ask, request))
    .map(inBrief)
    .join(' ');
  return [consequence, reasons].filter(Boolean).join('. ').replace(/\s+/g, ' ');
}
