import { formatBytes } from '@contract/counts';
import type { Some } from '@contract/facts';
import { type Unsaved, whyUnsaved } from '@contract/saves';
import { type ReactNode, useState } from 'react';
import { Button, formatCount, VisibleText } from '../kit';
import { pathFrom } from '../kit/paths';

const AT_FIRST = 4;
const PAGE_ROWS = 200;

interface Props {
  /** Paths are shown from this folder. */
  base: string | null;
  problems: { path: string; problem: string; bytes?: number }[];
  /** How many there are, if only the first are given. */
  count?: number;
}

/** Files that were not saved or not restored, each with why. */
export function PathProblems({ base, problems, count = problems.length }: Props): ReactNode {
  const [limit, setLimit] = useState(AT_FIRST);
  const shown = problems.slice(0, limit);
  const more = `and ${formatCount(count - shown.length)} more`;
  return (
    <div>
      {shown.map(({ path, problem, bytes }) => (
        <p key={path + problem}>
          <VisibleText className="mono" text={pathFrom(base, path)} />
          <VisibleText text={`${bytes ? ` (${formatBytes(bytes)})` : ''}: ${problem}`} />
        </p>
      ))}
      {problems.length > limit ? (
        <Button variant="ghost" size="small" onClick={() => setLimit(limit + PAGE_ROWS)}>
          {more}
        </Button>
      ) : (
        count > shown.length && <p>{more}</p>
      )}
    </div>
  );
}

export function UnsavedFiles({ base, unsaved }: { base: string | null; unsaved: Some<Unsaved> }): ReactNode {
  const problems = unsaved.first.map((one) => ({ ...one, problem: whyUnsaved(one) }));
  return <PathProblems base={base} problems={problems} count={unsaved.count} />;
}
