// Remembers what each agent has made, so that it may throw that away unasked. When in doubt, it is someone else's.
import type { Call } from '../../contract/calls';
import type { Answer, OnlyCopy, Version } from '../../contract/facts';
import { readingOf } from '../../effects/reading';
import { heirsIn } from '../../effects/stakes/carried-over';
import { changingGitWords } from '../../effects/stakes/git-exposures';
import { remembered } from '../../syntax/remembered';
import type { Clock } from '../../system/clock';

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;
/** A file tool takes no longer. Past it, the client may be showing its own prompt while a person edits. */
const MAX_WRITE_MS = 3000;
/** During a longer run, a person may well have made a file too. */
const MAX_RUN_MS = 30_000;
/** These Git commands put files in place that were somebody's before. */
const BRINGS_FILES =
  /^(stash|checkout|switch|restore|reset|merge|rebase|pull|cherry-pick|revert|apply|am|mv)$/;
/** Stands for a file that holds, or may hold, someone else's work. */
const NOT_ITS_OWN: Version = { modifiedAt: 0 };
const MAX_FILES = 5000;
const MAX_RUNS = 500;

interface Span {
  from: number;
  /** Unset until the call is known to be over. */
  to?: number;
  /** A command may write for as long as it runs. */
  isCommand: boolean;
}

/** An unbroken series of the agent's writes to one file. */
interface Writes {
  since: number;
  /** The file before the first of them. */
  before: Version;
  last: Span;
}

class Work {
  readonly files = new Map<string, Writes>();
  /** Programs that it ran and that are known to have ended. */
  readonly runs: { from: number; to: number }[] = [];
  readonly open = new Map<string, { span: Span; runsCode: boolean }>();

  wasLastWriter({ last }: Writes, modifiedAt: number, now: number): boolean {
    const latest = last.isCommand && last.to !== undefined ? last.to : last.from + MAX_WRITE_MS;
    return modifiedAt <= Math.min(last.to ?? now, latest) + CLOCK_SLACK_MS;
  }

  ranAt(time: number): boolean {
    return this.runs.some(({ from, to }) => time >= from - CLOCK_SLACK_MS && time <= to);
  }

  made({ path, state, base, bornAt, modifiedAt }: OnlyCopy, now: number): boolean {
    const writes = this.files.get(path);
    if (!writes) return state !== 'modified' && this.ranAt(bornAt) && this.ranAt(modifiedAt);
    if (!this.wasLastWriter(writes, modifiedAt, now) && !this.ranAt(modifiedAt)) return false;
    const { before, since } = writes;
    // A file that was moved there is older than the write.
    if ('missing' in before) return bornAt >= since - CLOCK_SLACK_MS;
    return state === 'modified' && before.id === base;
  }
}

/** It is kept in memory, so after a restart nothing counts as an agent's own. */
export class Authorship {
  readonly #byConnection = new Map<string, Work>();

  constructor(private readonly clock: Clock) {}

  /** A call is let through. `id` is what the report of its end will name. */
  began(call: Call, id: string): void {
    const { steps, effects, versions } = readingOf(call);
    if (steps.length === 0 && versions.length === 0) return;
    const work = remembered(this.#byConnection, call.caller.connection, () => new Work());
    const now = this.clock.wall();
    const span: Span = { from: now, isCommand: steps.length > 0 };
    const inherited = new Set(
      heirsIn(effects).flatMap((heir) =>
        readingOf(call)
          .territory.landings(heir, heir.path)
          .map(({ place }) => place),
      ),
    );
    for (const { path, version } of versions) {
      const known = work.files.get(path);
      const before = inherited.has(path) ? NOT_ITS_OWN : version;
      const goesOn =
        known &&
        !inherited.has(path) &&
        'modifiedAt' in version &&
        (work.wasLastWriter(known, version.modifiedAt, now) || work.ranAt(version.modifiedAt));
      work.files.delete(path);
      work.files.set(path, goesOn ? { ...known, last: span } : { since: now, before, last: span });
    }
    while (work.files.size > MAX_FILES) work.files.delete(work.files.keys().next().value!);
    // `sed -i` makes a new file of a person's, too.
    const rewrites =
      inherited.size > 0 ||
      steps.some(
        (step) => /^(g?sed|perl)$/.test(step.name) || BRINGS_FILES.test(changingGitWords(step)?.[0] ?? ''),
      );
    if (work.open.size >= MAX_RUNS) work.open.clear();
    work.open.set(id, {
      span,
      runsCode: !rewrites && effects.some(({ kind }) => kind === 'run' || kind === 'write'),
    });
  }

  ended(connection: string, id: string): void {
    const work = this.#byConnection.get(connection);
    const call = work?.open.get(id);
    if (!work || !call) return;
    work.open.delete(id);
    const { span } = call;
    span.to = this.clock.wall();
    if (!call.runsCode || span.to - span.from > MAX_RUN_MS) return;
    if (work.runs.push({ from: span.from, to: span.to }) > MAX_RUNS) work.runs.shift();
  }

  /** Marks in an answer what this connection's agent made. */
  mark(connection: string, answer: Answer | null): void {
    const work = this.#byConnection.get(connection);
    if (!work || !answer || !('copies' in answer)) return;
    const now = this.clock.wall();
    for (const copy of answer.copies.first) copy.own = work.made(copy, now);
  }
}
