import type { Call } from '../contract/calls';
import type { Tier } from '../contract/verdict';
import { basesOf } from '../syntax/bases';
import { parseShell, type ShellScript } from '../syntax/shell';
import { parseSql, type SqlScript } from '../syntax/sql';
import { remembered } from './remembered';
import { type Mentions, mentionsIn } from './mentions';
import { type NamedPaths, pathsNamedBy } from './named-paths';

/** A call as rules see it. What is parsed or resolved for one rule is kept for the next. */
export class Subject {
  #scripts: Map<string, ShellScript> | undefined;
  #queries: Map<string, SqlScript> | undefined;
  #mentions: Mentions | undefined;
  #paths: NamedPaths | undefined;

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

  get mentions(): Mentions {
    return (this.#mentions ??= mentionsIn(this.call.args));
  }

  /** Every file that it names, in an argument or inside a shell command. */
  get paths(): NamedPaths {
    return (this.#paths ??= pathsNamedBy(this));
  }

  shell(line: string): ShellScript {
    return remembered((this.#scripts ??= new Map()), line, parseShell);
  }

  sql(text: string): SqlScript {
    return remembered((this.#queries ??= new Map()), text, parseSql);
  }
}
