import type { PreviousCall, ValueChanges } from '@contract/evidence';
import type { RequestState } from '@contract/requests';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago, countOf, STATE_LOOKS, VisibleText } from '../kit';

const OPEN_UP_TO = 4;
const SHORT_CHARS = 120;

export function ChangeList({ changes, more }: ValueChanges): ReactNode {
  return (
    <ul className="card-changes">
      {changes.map(({ label, before, after }, index) => (
        <li key={index}>
          <VisibleText className="mono" text={label} />
          <div className="card-transition">
            {before === undefined ? (
              <span className="muted">not sent</span>
            ) : (
              <del>
                <VisibleText className="mono" text={before} />
              </del>
            )}
            <ArrowRight role="img" aria-label="becomes" />
            {after === undefined ? (
              <span className="muted">not sent</span>
            ) : (
              <ins>
                <VisibleText className="mono" text={after} />
              </ins>
            )}
            {before === after && <span className="muted">a secret differs</span>}
          </div>
        </li>
      ))}
      {more > 0 && <li className="muted">and {countOf(more, 'more change')}</li>}
    </ul>
  );
}

interface PreviousProps {
  previous: PreviousCall;
  /** How many values this call sends. */
  sent: number;
}

export function PreviousCallDiff({ previous, sent }: PreviousProps): ReactNode {
  const { changes, more, at, outcome, request } = previous;
  const count = changes.length + more;
  const ending = request
    ? STATE_LOOKS[outcome as RequestState].label.toLowerCase()
    : 'let through without asking';
  const when = (
    <span className="muted">
      <Ago at={at} />, {ending}
    </span>
  );
  if (count === 0) {
    return <p className="card-box card-fold-title">The same arguments as the previous call {when}</p>;
  }
  const isShort =
    count <= OPEN_UP_TO &&
    changes.every(({ before = '', after = '' }) => before.length + after.length <= SHORT_CHARS);
  // Where nothing is the same, as with two shell commands, the comparison only repeats the rows.
  const isAlike = count < sent;
  return (
    <details className="card-box card-fold card-previous" open={isShort && isAlike}>
      <summary className="card-fold-title">
        {countOf(count, 'difference')} from the previous call {when}
      </summary>
      <ChangeList changes={changes} more={more} />
    </details>
  );
}
