import type { Expression } from './conditions/expression';
import type { Limit } from './limits';

export interface ToolName {
  server: string;
  tool: string;
}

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
