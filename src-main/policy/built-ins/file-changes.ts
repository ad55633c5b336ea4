import { traitsOf } from '../../contract/caller-traits';
import type { PathAct } from '../../contract/policy';
import { isChange, type PathChange, type PathEffect } from '../../effects/effect';
import type { Landing, Owner } from '../../effects/paths/territory';
import type { Subject } from '../subject';
import { actOf, type BuiltInRule, commandTarget, type Objection, shown, traced } from './rule';

type Change = PathEffect & PathChange;

const OBJECTIONS: Partial<Record<Owner, string>> = {
  outside: 'which is outside the project',
  vital: 'which holds the whole project, its history or its settings',
  unknown: 'and where that is can only be told when it runs',
};
const VERBS: Record<PathAct, string> = {
  touch: 'touches',
  write: 'writes to',
  delete: 'removes',
  move: 'moves',
  sweep: 'deletes everything at',
};

function objectionTo(change: Change, { owner, place }: Landing, { territory }: Subject): string | undefined {
  if (change.path.host !== 'here') return owner === 'scratch' ? undefined : 'which is on another machine';
  // Settings may be moved about, which loses nothing.
  const isRearranged = change.kind === 'move' && owner === 'vital' && !territory.holdsProject(place);
  return isRearranged ? undefined : OBJECTIONS[owner];
}

function objectionsTo(change: Change, subject: Subject): Objection[] {
  const { territory, call } = subject;
  const { path, step } = change;
  const act = actOf(change);
  return path.starts.flatMap((start) =>
    territory.landings(change, { ...path, starts: [start] }).flatMap((landing): Objection[] => {
      const objection = objectionTo(change, landing, subject);
      if (!objection) return [];
      const isRelative = start && path.host === 'here' && !/^[/~$]/.test(path.text);
      const from =
        isRelative && (start !== call.caller.project || path.starts.length > 1) ? ` in ${shown(start)}` : '';
      const isPlaced = path.host === 'here' && landing.owner !== 'unknown';
      return [
        traced(subject, step, {
          reason: `It ${VERBS[act]} ${shown(path.text)}${from}, ${objection}.`,
          target:
            step && !isPlaced
              ? commandTarget(subject, step)
              : { kind: 'path', act, place: territory.fromProject(landing.place) },
        }),
      ];
    }),
  );
}

/** A server's own file tools are left to its tiers and the person's rules, since it may be meant to work elsewhere. */
function changesIn({ reading, call }: Subject): Change[] {
  return reading.effects
    .filter(isChange)
    .filter(
      ({ step, path }) =>
        path.host !== 'container' && (step !== undefined || traitsOf(call.caller).usesClientTools),
    );
}

export const fileChangeRules: BuiltInRule[] = [
  {
    name: 'recursive-delete',
    title: 'Recursive deletes',
    description: 'Deleting a folder outside the project, or the project itself, its history or its settings.',
    check: (subject) =>
      changesIn(subject)
        .filter((change) => actOf(change) === 'sweep')
        .flatMap((change) => objectionsTo(change, subject)),
  },
  {
    name: 'outside-project',
    title: 'Changes outside the project',
    description:
      'Writing, moving or deleting a file outside the project, apart from temporary files and caches.',
    check: (subject) =>
      changesIn(subject)
        .filter((change) => actOf(change) !== 'sweep' && change.path.host !== 'server')
        .filter((change) => change.kind !== 'write' || change.how !== 'folder')
        .flatMap((change) => objectionsTo(change, subject)),
  },
];
