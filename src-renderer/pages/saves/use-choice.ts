import { type BranchPlan, branchKey, type FilePlan, type RestorePlan } from '@contract/saves';
import { useState } from 'react';

type Item = FilePlan | BranchPlan;

export interface Choice {
  has(item: Item): boolean;
  set(items: Item[], chosen: boolean): void;
  /** From here on only these are chosen, whatever else comes to be listed. */
  limitTo(items: Item[]): void;
  reset(): void;
}

const AT_FIRST = { marks: new Map<string, boolean>(), isLimited: false };

const keyOf = (item: Item): string => ('path' in item ? item.path : branchKey(item));

/** A changed file may hold newer work, so at first it is chosen only if the route says so. */
export function useChoice(query: URLSearchParams): Choice {
  const [{ marks, isLimited }, setState] = useState(AT_FIRST);
  const marked = (items: Item[], chosen: boolean): [string, boolean][] =>
    items.map((item) => [keyOf(item), chosen]);
  return {
    has(item) {
      const isNamed = query.has('all') || query.has('also', keyOf(item));
      const action = 'action' in item ? item.action : 'create';
      return (
        action !== 'blocked' && (marks.get(keyOf(item)) ?? (!isLimited && (action === 'create' || isNamed)))
      );
    },
    set: (items, chosen) => setState({ marks: new Map([...marks, ...marked(items, chosen)]), isLimited }),
    limitTo: (items) => setState({ marks: new Map(marked(items, true)), isLimited: true }),
    reset: () => setState(AT_FIRST),
  };
}

export function chosenOf(
  { files, branches }: RestorePlan,
  { has }: Choice,
): Pick<RestorePlan, 'files' | 'branches'> {
  return { files: files.filter(has), branches: branches.filter(has) };
}
