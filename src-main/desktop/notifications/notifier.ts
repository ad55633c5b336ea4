/** Plain text throughout. Each notifier escapes it as its system needs. */
export interface Notice {
  title: string;
  body: string;
  urgency?: 'low' | 'normal' | 'critical';
  /** How long it should stay. Unset leaves that to the system. */
  lifeMs?: number;
  /** Where the system can, a notice replaces one with the same tag, even one from before a restart. */
  tag?: string;
  buttons?: { label: string; press(): void }[];
  click(): void;
  /** It left the screen, though it may still be clicked in the system's list. */
  closed?(): void;
}

export interface ShownNotice {
  withdraw(): Promise<void>;
}

export interface Notifier {
  /** Rejects, with a cause fit to show, if the system did not take it. */
  show(notice: Notice): Promise<ShownNotice>;
}

/** A click can come late, from the system's list or across a sleep, and should still get an answer. */
export const MAX_REMEMBERED_NOTICES = 200;

const ANSWER_MS = 10_000;

/** A notification service that hangs is as good as none. */
export function answeredInTime<Answer>(answer: Promise<Answer>): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('The notification service did not answer.')), ANSWER_MS);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
