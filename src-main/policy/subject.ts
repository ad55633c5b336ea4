import type { Call } from '../contract/calls';
import type { Tier } from '../contract/verdict';
import type { Territory } from '../effects/paths/territory';
import { type Reading, readingOf } from '../effects/reading';
import { basesOf } from '../syntax/bases';

/** A call as rules see it. */
export class Subject {
  constructor(
    readonly call: Call,
    /** Holdpoint's own folder. */
    readonly home: string,
    /** Undefined until the person has accepted one for the tool. */
    readonly tier?: Tier,
  ) {}

  /** Where the agent takes its relative paths to start. */
  get base(): string | null {
    return this.bases[0]!;
  }

  get bases(): (string | null)[] {
    return basesOf(this.call.caller);
  }

  get reading(): Reading {
    return readingOf(this.call);
  }

  get territory(): Territory {
    return this.reading.territory;
  }
}
