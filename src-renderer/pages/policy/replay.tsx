import { REPLAY_JOB } from '@contract/operations/policy';
import type { Replay } from '@contract/policy';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation, useProgress } from '../../api';
import type { Fetched } from '../../api/use-operation';
import {
  Ago,
  Dialog,
  ErrorState,
  formatCount,
  countOf,
  Row,
  Stack,
  Table,
  ToolName,
  VisibleText,
} from '../../kit';
import { OutcomeBadge } from './words';

function Changes({ judged, skipped, changed, already, held, changes }: Replay): ReactNode {
  const unjudged =
    skipped > 0 && ` ${countOf(skipped, 'call')} could not be judged, as the arguments were not kept whole.`;
  if (judged === 0) return <p className="muted">There are no recorded calls to replay yet.{unjudged}</p>;
  if (changed === 0) {
    return (
      <p>
        <strong>Nothing would change.</strong> {countOf(judged, 'call')} judged, with the same outcome as
        before.{unjudged}
      </p>
    );
  }
  return (
    <Stack>
      <p>
        <strong>
          {formatCount(changed)} of {countOf(judged, 'call')} would go another way.
        </strong>
        {held.after !== held.before &&
          ` You would be asked ${countOf(held.after, 'time')} instead of ${formatCount(held.before)}.`}
        {already > 0 &&
          ` ${formatCount(already)} of the changes come from the policy and tiers that are already in force.`}
        {changes.length < changed && ` The newest ${changes.length} are listed.`}
        {unjudged}
      </p>
      <Table label="Calls that would change" className="policy-table">
        <thead>
          <tr>
            <th>Call</th>
            <th>Outcome</th>
            <th>Decided by</th>
            <th>When</th>
          </tr>
        </thead>
        <tbody>
          {changes.map((change) => (
            <tr key={change.seq}>
              <td className="policy-wide">
                <ToolName {...change} />
                <div className="muted small mono truncate">
                  <VisibleText text={change.brief.replaceAll('\n', ' ')} />
                </div>
              </td>
              <td>
                <Row gap={4}>
                  <OutcomeBadge outcome={change.before.outcome} />
                  <ArrowRight role="img" aria-label="becomes" />
                  <OutcomeBadge outcome={change.after.outcome} />
                </Row>
              </td>
              <td>
                <VisibleText text={change.after.rule} />
                {change.already && <div className="muted small">Already in force</div>}
              </td>
              <td className="muted">
                <Ago at={change.at} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Stack>
  );
}

export function useReplay(text: string | undefined): Fetched<Replay> {
  return useOperation('policy.replay', text === undefined ? null : { text });
}

export function ReplayResult({ replay: { data, error, reload } }: { replay: Fetched<Replay> }): ReactNode {
  const progress = useProgress(REPLAY_JOB);
  if (data) return <Changes {...data} />;
  if (error) return <ErrorState error={error} onRetry={reload} />;
  return <progress className="policy-progress" aria-label="Replaying" value={progress} />;
}

export function ReplayDialog({ text, onClose }: { text: string; onClose(): void }): ReactNode {
  return (
    <Dialog
      title="Replay"
      description="The recorded calls, judged by the text in the editor. Nothing runs."
      size="wide"
      onClose={onClose}
    >
      <ReplayResult replay={useReplay(text)} />
    </Dialog>
  );
}
