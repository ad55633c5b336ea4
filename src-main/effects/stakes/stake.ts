import type { Loss, LossQuestion } from '../../contract/facts';
import type { ActEffect, PathChange, PathEffect } from '../effect';

/** An effect that could lose something, and what to look at to tell. */
export interface Exposure {
  effect: ActEffect | (PathEffect & PathChange);
  /** As text, it is why looking cannot tell. */
  question: LossQuestion | string;
  /** It may lose less than is found, as when `find` has further tests. */
  atMost?: boolean;
}

export interface Stake extends Exposure {
  loss: Loss;
}

/** Whether any of it is work that this agent did not make itself, or may be. */
export function isOthersWork({ copies, commits, stashes, atLeast, unknown }: Loss): boolean {
  return (
    unknown !== undefined ||
    (atLeast === true && copies.count > 0) ||
    copies.count > copies.first.filter(({ own }) => own).length ||
    commits.count + stashes.count > 0
  );
}
