import type { BuiltInRule } from './built-ins/rule';
import { builtInRules } from './built-ins';
import { compile } from './conditions/expression';
import { inheritedRules } from './other-names';
import { remembered } from '../syntax/remembered';
import type { Rule, RuleSpec } from './rule';
import { toolMatcher } from './tool-patterns';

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
