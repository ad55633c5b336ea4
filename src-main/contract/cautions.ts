/** Every kind of reason to look closer, gravest first. A request with any of them is approved only on its card. */
export const CAUTION_KINDS = [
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
