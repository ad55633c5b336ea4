import type { BuiltInRule } from './built-ins/rule';
import { builtInRules } from './built-ins';
import { compile, type Expression } from './conditions/expression';
import type { Limit } from './limits';
import { inheritedRules, type ToolName } from './other-names';
import { remembered } from '../syntax/remembered';
import { toolMatcher } from './tool-patterns';

/** The part of a rule that decides. Who is asked, and how, is the gate's concern. */
export interface RuleSpec {
  name: string;
  tools: string[];
  when?: string;
  verdict: 'allow' | 'ask' | 'deny';
  reason?: string;
  limit?: Limit[];
}

export interface Rule<Spec extends RuleSpec = RuleSpec> {
  spec: Spec;
  position: number;
  condition: Expression | undefined;
  covers(name: string): boolean;
  /** Set where it was written for another name of the tool. It can then hold a call back, and never let one run. */
  under?: ToolName;
}

/** A policy's rules, arranged so that a call pays only for those that cover its tool. */
export class RuleSet<Spec extends RuleSpec = RuleSpec> {
  readonly rules: Rule<Spec>[];
  readonly builtIns: BuiltInRule[];
  readonly #byServer = new Map<string, Map<string, Rule<Spec>[]>>();

  constructor(
    specs: Spec[],
    switches: Record<string, boolean | undefined> = {},
    private readonly aliases: ReadonlyMap<string, string[]> = new Map(),
  ) {
    this.rules = specs.map((spec, position) => ({
      spec,
      position,
      condition: spec.when === undefined ? undefined : compile(spec.when),
      // A server may take `DELETE` for `delete`, so only an allow rule insists on the letter case.
      covers: toolMatcher(spec.tools, spec.verdict !== 'allow'),
    }));
    this.builtIns = builtInRules.filter(({ name }) => switches[name] !== false);
  }

  for(server: string, tool: string): Rule<Spec>[] {
    const tools = remembered(this.#byServer, server, () => new Map<string, Rule<Spec>[]>());
    return remembered(tools, tool, () => [
      ...this.rules.filter((rule) => rule.covers(`${server}/${tool}`)),
      ...inheritedRules(this.rules, { server, tool }, this.aliases.get(server) ?? []),
    ]);
  }
}
