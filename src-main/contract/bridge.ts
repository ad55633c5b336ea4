import type { Change } from './changes';
import { messageOf, Refusal, type RefusalCode } from './refusal';

export const INVOKE_CHANNEL = 'holdpoint:invoke';
export const CHANGE_CHANNEL = 'holdpoint:change';

/** Errors lose their class on the way through IPC, so they travel as values. */
export type Answer =
  { ok: true; value: unknown } | { ok: false; code: RefusalCode | 'fault'; message: string };

/** What the preload exposes as `window.holdpoint`. In a browser there is none, and the UI uses HTTP. */
export interface Bridge {
  invoke(operation: string, input: unknown): Promise<Answer>;
  onChange(listener: (change: Change) => void): () => void;
}

/** What came of some work, in a form that can cross to a window or a thread. It never rejects. */
export async function answerOf(work: () => unknown): Promise<Answer> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, code: error instanceof Refusal ? error.code : 'fault', message: messageOf(error) };
  }
}
