import type { HeldRequest } from '../contract/requests';
import type { Ask } from '../contract/verdict';

/** The card has the longer reasons for the two commonest asks. A notification has no lines to spare for them. */
function inBrief({ source, rule, reason }: Ask): string {
  if (source === 'tier') return 'No rule allows this call.';
  if (source === 'client') return 'The client asks for permission.';
  return source === 'rule' || source === 'limit' ? `${rule}: ${reason}` : reason;
}

/** The line that a row, a notification, the tray and a message lead with: why the call was held. */
export function leadOf({ asks }: HeldRequest): string {
  const specific = asks.filter(({ source }) => source !== 'tier' && source !== 'client');
  return (specific.length > 0 ? specific : asks).map(inBrief).join(' ').replace(/\s+/g, ' ');
}
