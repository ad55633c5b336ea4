import { hash } from 'node:crypto';
import type { PathAct, Target } from '../../contract/policy';
import type { PathUse } from '../../effects/effect';
import { documentsOf, type Step } from '../../effects/shell/step';
import { quoted } from '../../evidence/blast/findings';
import type { Subject } from '../subject';

/** One thing about a call that a rule asks about. */
export interface Objection {
  /** A sentence for the card. */
  reason: string;
  /** What a grant must name to lift it. */
  target: Target;
}

/** A rule that ships with Holdpoint. It can only ask, and `builtIn: { NAME: false }` switches it off. */
export interface BuiltInRule {
  /** In kebab-case. */
  name: string;
  title: string;
  /** One sentence on what it asks about, shown beside its switch. */
  description: string;
  /** Set if it can object to a call that has no effects. */
  readsArguments?: boolean;
  /** The call is held if there are any, or if this throws. */
  check(subject: Subject): Objection[];
}

const MAX_SENTENCES = 3;

/** A piece of the agent's command for a reason: masked, short and set apart. */
export function shown(text: string): string {
  return `“${quoted(text)}”`;
}

export function reasonFrom(objections: Objection[]): string {
  const all = [...new Set(objections.map(({ reason }) => reason))];
  const more = all.length > MAX_SENTENCES ? [`There are ${all.length - MAX_SENTENCES} more like it.`] : [];
  return [...all.slice(0, MAX_SENTENCES), ...more].join(' ');
}

export function actOf(use: PathUse): PathAct {
  if (use.kind === 'read' || use.kind === 'use') return 'touch';
  return use.kind === 'delete' && use.recursive ? 'sweep' : use.kind;
}

/** A command with all that decides what it does, and anything `more`. It is a digest, since its words may hold a secret. */
export function commandTarget(subject: Subject, step: Step, ...more: unknown[]): Target {
  const { machine, name, args, files, folders, command } = step;
  const given = [command.assignments, command.pipedFrom].map((parts) => parts.map(({ text }) => text));
  const inputs = [...files.filter(({ mode }) => mode === 'read'), ...documentsOf(step)];
  return {
    kind: 'command',
    digest: hash('sha256', JSON.stringify([machine, name, args, given, inputs, ...more])),
    folders: folders.map((folder) => folder && subject.territory.fromProject(folder)),
  };
}

/** An objection to a command that was found in a script names the way there, and is granted for that command alone. */
export function traced(subject: Subject, step: Step | undefined, objection: Objection): Objection {
  if (!step?.via) return objection;
  const command = shown(step.command.text);
  const it = step.command.text === '' || objection.reason.includes(command) ? 'It is' : `That is ${command},`;
  return {
    reason: `${objection.reason} ${it} reached through ${step.via.map(shown).join(' → ')}.`,
    target: commandTarget(subject, step, objection.target),
  };
}
