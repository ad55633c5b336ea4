// A rule that holds a call back goes on doing so when setup gives its server another name.
import { CLIENT_IDS, toolPrefix } from '../contract/clients';
import { Scope } from './conditions/variables';
import type { Rule, RuleSpec, ToolName } from './rule';
import { Subject } from './subject';

const restricts = ({ verdict, limit }: RuleSpec): boolean => verdict !== 'allow' || Boolean(limit?.length);

/** The restrictions that were written for one of a tool's other names. One on every server is not among them. */
export function inheritedRules<Spec extends RuleSpec>(
  rules: Rule<Spec>[],
  { server, tool }: ToolName,
  aliases: string[],
): Rule<Spec>[] {
  function namesOf({ spec, covers }: Rule<Spec>): ToolName[] {
    const isOwn = covers(`${server}/${tool}`);
    const isMentioned = (alias: string): boolean =>
      [`"${alias}"`, `'${alias}'`].some((text) => spec.when?.includes(text));
    // Until a server is protected, a client's hook sees its tools under the client's own name for them.
    const hooked = [server, ...aliases]
      .map((name) => `${toolPrefix(name)}__`)
      .filter((prefix) => !isOwn && spec.tools.some((glob) => glob.includes(prefix)))
      .flatMap((prefix) => CLIENT_IDS.map((client) => ({ server: client, tool: prefix + tool })));
    return [
      ...aliases.filter((alias) => !isOwn || isMentioned(alias)).map((alias) => ({ server: alias, tool })),
      ...hooked,
    ].filter((name) => covers(`${name.server}/${name.tool}`));
  }
  return rules
    .filter(({ spec }) => restricts(spec))
    .flatMap((rule) => namesOf(rule).map((under) => ({ ...rule, under })));
}

/** The call as the rule knows it. */
export function scopeFor({ under }: Rule, scope: Scope): Scope {
  if (!under) return scope;
  const { call, home, tier } = scope.subject;
  const renamed = { ...call, tool: under.tool, caller: { ...call.caller, server: under.server } };
  return new Scope(new Subject(renamed, home, tier));
}
