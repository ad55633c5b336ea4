import type { HeldRequest } from './requests';
import type { Ask } from './verdict';

/** Every kind of reason to look closer, gravest first. A request with any of them is approved only on its card. */
export const CAUTION_KINDS = [
  'loss',
  'hazard',
  'irreversible',
  'guarded',
  'follow-up',
  'twin',
  'unread',
  'definition',
  'limit',
  'schema',
  'mismatch',
  'invisible',
  'edited',
  'preview',
] as const;

export type CautionKind = (typeof CAUTION_KINDS)[number];

export interface Caution {
  kind: CautionKind;
  /** A few words for a person, masked. Nothing is keyed on them. */
  text: string;
}

const LOSS_RULES = ['built-in:only-copies', 'built-in:history-loss', 'built-in:force-push'];

/** Whether an ask's reason would only say again what the request's consequence does. */
export function isToldByConsequence({ rule }: Ask, { consequence }: HeldRequest): boolean {
  return consequence !== undefined && LOSS_RULES.includes(rule);
}
