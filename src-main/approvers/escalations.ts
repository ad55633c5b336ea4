import type { HeldRequest } from '../contract/requests';
import type { Foundation } from '../gate/foundation';
import type { Gate } from '../gate/gate';
import { isSatisfied } from '../gate/deciding/quorum';
import { inBackground } from './background';

// Timers stand still while a machine sleeps, so a far time is approached in short steps.
const STEP_MS = 1000;

interface Due {
  id: string;
  rule: string;
  at: number;
}

function escalationsLeft({ id, state, asks, approvals, escalations, createdAt }: HeldRequest): Due[] {
  if (state !== 'pending') return [];
  return asks.flatMap((ask) => {
    const done = escalations.some(({ via, seat }) => via === 'rule' && seat === ask.rule);
    if (!ask.escalate || done || isSatisfied(ask, approvals)) return [];
    return { id, rule: ask.rule, at: createdAt + ask.escalate.afterMs };
  });
}

/** Escalates by rule. All that it needs is in the request's own row, so a restart loses nothing. */
export class Escalations {
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(
    private readonly foundation: Foundation,
    private readonly gate: Gate,
  ) {}

  schedule(atLeastMs = 0): void {
    clearTimeout(this.#timer);
    const waits = this.#left().map(({ at }) => at - this.foundation.clock.wall());
    if (waits.length === 0 || this.#closed) return;
    this.#timer = setTimeout(
      () => inBackground(this.#escalateDue()),
      Math.max(atLeastMs, Math.min(STEP_MS, ...waits)),
    );
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #left(): Due[] {
    return this.gate.ledger.live().flatMap(escalationsLeft);
  }

  async #escalateDue(): Promise<void> {
    const due = this.#left().filter(({ at }) => at <= this.foundation.clock.wall());
    const attempts = due.map(({ id, rule }) => this.gate.decisions.escalateByRule(id, rule));
    attempts.forEach(inBackground);
    await Promise.allSettled(attempts);
    this.schedule(due.length > 0 ? STEP_MS : 0);
  }
}
