import type { ServerTiers } from '@contract/operations/policy';
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, EmptyState, LinkButton, Panel, countOf, Section, Setting, VisibleText } from '../../kit';
import { toolsRoute } from './words';

export function ServerList({ servers }: { servers: ServerTiers[] }): ReactNode {
  if (servers.length === 0) {
    return (
      <EmptyState
        icon={Wrench}
        title="No tools seen yet"
        actions={<LinkButton href="#/setup">Set up a client</LinkButton>}
      >
        A server appears here once an agent connects to it through Holdpoint.
      </EmptyState>
    );
  }
  return (
    <Section
      title="Tiers"
      description="Where no rule matches, a tool's tier decides. Until you accept a server's tiers, its calls ask."
    >
      <Panel>
        {servers.map(({ server, tools, unreviewed, changed }) => (
          <Setting key={server} title={<VisibleText text={server} />} description={countOf(tools, 'tool')}>
            {changed > 0 ? (
              <Badge tone="warning">{changed} new or changed</Badge>
            ) : unreviewed > 0 ? (
              <Badge tone="warning">Not reviewed</Badge>
            ) : (
              <Badge tone="success">Accepted</Badge>
            )}
            <LinkButton href={toolsRoute(server)} aria-label={`Review ${server}`}>
              Review
            </LinkButton>
          </Setting>
        ))}
      </Panel>
    </Section>
  );
}
