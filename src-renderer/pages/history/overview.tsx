import type { Overview as Figures } from '@contract/operations/history';
import type { ReactNode } from 'react';
import { useOperation } from '../../api';
import { formatCount, formatDuration, countOf, useNow, VisibleText } from '../../kit';
import { dayName, historyRoute, midnight } from './filters';

const DAYS = 14;
const RULES_SHOWN = 3;

function PerDay({ days, of }: { days: Figures['days']; of: 'calls' | 'prompts' }): ReactNode {
  const most = Math.max(1, ...days.map((day) => day[of]));
  const total = days.reduce((sum, day) => sum + day[of], 0);
  return (
    <section>
      <h2>
        {of === 'calls' ? 'Calls' : 'Prompts'} in {DAYS} days
      </h2>
      <div className="history-figure">
        <strong>{formatCount(total)}</strong>
        <span className="muted small">{formatCount(days.at(-1)![of])} today</span>
      </div>
      <div className="history-bars" data-of={of}>
        {days.map(({ start, [of]: count }) => {
          const day = dayName(start);
          const label = `${new Date(start).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })}: ${countOf(count, of.slice(0, -1))}`;
          const route = historyRoute({ from: day, to: day, outcome: of === 'prompts' ? 'held' : undefined });
          return (
            <a key={start} href={`#${route}`} title={label} aria-label={label} tabIndex={-1}>
              <span style={{ height: `${(100 * count) / most}%` }} data-empty={count === 0 || undefined} />
            </a>
          );
        })}
      </div>
    </section>
  );
}

/** It has its height before its figures, so the rows below do not jump. */
export function Overview(): ReactNode {
  const now = useNow(60_000);
  const dayStarts = Array.from({ length: DAYS }, (_, index) => midnight(now, index + 1 - DAYS));
  const { data } = useOperation('history.overview', { dayStarts }, { on: 'history', pauseMs: 3000 });
  if (!data || data.indexed !== undefined) {
    return (
      <div className="history-overview">
        {data && <p className="muted">Counting… {Math.floor(data.indexed! * 100)}%</p>}
      </div>
    );
  }
  return (
    <div className="history-overview">
      <PerDay days={data.days} of="calls" />
      <PerDay days={data.days} of="prompts" />
      <section>
        <h2>Time to decide</h2>
        <div className="history-figure">
          <strong>{data.medianDecisionMs === null ? '–' : formatDuration(data.medianDecisionMs)}</strong>
        </div>
        <p className="muted small">
          {data.medianDecisionMs === null ? 'No decisions yet' : 'The median, from prompt to decision'}
        </p>
      </section>
      <section>
        <h2>Rules that ask most</h2>
        {data.rules.length === 0 && <p className="muted small">No rule has asked yet</p>}
        {data.rules.slice(0, RULES_SHOWN).map(({ rule, asked, approved, rejected }) => (
          <a
            key={rule}
            className="history-asker"
            href={`#${historyRoute({ rule, outcome: 'held' })}`}
            title={`${approved} approved, ${rejected} rejected`}
          >
            <VisibleText className="truncate" text={rule} />
            <span className="muted small numeric">
              {formatCount(asked)} asked · {formatCount(approved)} approved
            </span>
          </a>
        ))}
      </section>
    </div>
  );
}
