import { CheckCheck, Play, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useIsOwner, useStatus } from '../../api';
import { Button, EmptyState, LinkButton, countOf, useAction } from '../../kit';

/** The inbox with nothing waiting. Until a first request has come, it leads to the demo and to setup. */
export function AllClear({ unused }: { unused: boolean }): ReactNode {
  const { connections } = useStatus();
  const demo = useAction(() => call('demo.start', {}));
  if (!useIsOwner()) {
    return (
      <EmptyState icon={CheckCheck} tone="success" title="Nothing is waiting">
        Requests that you can decide will appear here.
      </EmptyState>
    );
  }
  const fresh = unused && connections.length === 0;
  const actions = (
    <>
      <Button variant={fresh ? 'primary' : undefined} icon={Play} busy={demo.busy} onClick={demo.run}>
        Try it
      </Button>
      <LinkButton icon={Plug} href="#/setup">
        Set up your agents
      </LinkButton>
    </>
  );
  return (
    <EmptyState icon={CheckCheck} tone="success" title="Nothing is waiting" actions={actions}>
      {fresh
        ? 'When an agent makes a risky tool call, it waits here for you to approve, edit or reject. Try it with a scripted agent in a scratch folder.'
        : connections.length > 0
          ? `Holdpoint is watching ${countOf(connections.length, 'connection')}. Calls that need you will appear here.`
          : 'Calls that need you will appear here.'}
    </EmptyState>
  );
}
