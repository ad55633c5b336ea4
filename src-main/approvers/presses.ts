import { seatNames } from '../config/approver-schema';
import type { ShownEvidence } from '../contract/evidence';
import { Refusal } from '../contract/refusal';
import type { Foundation } from '../gate/foundation';
import type { Gate } from '../gate/gate';
import type { Press } from './channels/channel';
import { outgoingBrief } from './outgoing';
import { addressOf } from './seating';

/** Decides for the seat of the Slack member who pressed a button. The button's own data is not trusted. */
export async function decideByPress({ config }: Foundation, gate: Gate, press: Press): Promise<void> {
  const { address, id, hash, decision } = press;
  const seat = seatNames(config.current).find((name) => addressOf(config.current, name, 'slack') === address);
  if (!seat) throw new Refusal('forbidden', 'Your Slack account has no seat in Holdpoint.');
  const request = await gate.ledger.find(id);
  const call = request && (await gate.ledger.callOf(request));
  if (!call) throw new Refusal('not_found', 'This request is no longer kept.');
  const brief = outgoingBrief(call);
  if (decision === 'approve' && !brief.complete) {
    throw new Refusal('forbidden', 'Slack cannot show these arguments in full. Open the card to approve.');
  }
  const shown: ShownEvidence = { shown: 'brief', hash, brief: brief.text };
  await gate.decisions.decide({ id, hash, decision }, { seat, via: 'slack' }, JSON.stringify(shown));
}
