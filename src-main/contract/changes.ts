export type Topic =
  'requests' | 'policy' | 'servers' | 'setup' | 'approvers' | 'history' | 'saves' | 'settings' | 'status';

/** Pushed to every open UI. A change names what to fetch again, and carries no data of its own. */
export type Change =
  | { type: 'changed'; topic: Topic; id?: string }
  | { type: 'progress'; job: string; done: number; total: number }
  /** Sent to the desktop window alone: show this route, such as `/requests/ID`. */
  | { type: 'navigate'; route: string }
  /** Sent to the desktop window alone: whether to ignore keys until it is clicked. */
  | { type: 'keys'; guarded: boolean };

/** Something to tell the person once, such as a runaway agent or a failing store. */
export interface Alert {
  /** Raising the same key again, before it is cleared, says nothing new. */
  key: string;
  title: string;
  body: string;
  route?: string;
  /** The words on the button that goes to `route`. */
  action?: string;
  /** It makes no sound, and never brings the window up. */
  quiet?: boolean;
}
