import type { Agent, ListedAgent } from '@contract/operations/status';
import { type ReactNode, useState } from 'react';
import { useStatus } from '../../api';
import { agentName, BrakeDialog, ReleaseButton } from '../../app/brakes';
import { Button, Panel, Section, Setting, VisibleText } from '../../kit';

function standingOf({ stopped, servers, hook }: ListedAgent): string {
  if (stopped) return 'Stopped';
  if (servers.length > 0) return `Connected to ${servers.join(', ')}${hook ? ', and uses the hook' : ''}`;
  return hook ? 'Used the hook in the last hour' : 'Has a request open';
}

export function AgentSettings(): ReactNode {
  const { blocked, agents } = useStatus();
  const [braking, setBraking] = useState<{ agent?: Agent }>();
  const control = (applied: boolean, words: string, agent?: Agent): ReactNode =>
    applied ? (
      <ReleaseButton agent={agent} />
    ) : (
      <Button onClick={() => setBraking({ agent })}>{words}</Button>
    );
  return (
    <Section title="Agents">
      <Panel>
        <Setting
          title="Block everything"
          description="Rejects what is waiting, and denies every call until you unblock."
        >
          {control(blocked, 'Block…')}
        </Setting>
        {agents.map((agent) => (
          <Setting
            key={JSON.stringify([agent.client, agent.project])}
            title={<VisibleText text={agentName(agent)} />}
            description={standingOf(agent)}
          >
            {control(agent.stopped, 'Stop…', { client: agent.client, project: agent.project })}
          </Setting>
        ))}
      </Panel>
      {braking && <BrakeDialog agent={braking.agent} onClose={() => setBraking(undefined)} />}
    </Section>
  );
}
