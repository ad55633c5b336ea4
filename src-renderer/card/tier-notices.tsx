import type { RequestSummary } from '@contract/operations/requests';
import type { ToolReview } from '@contract/policy';
import { type ReactNode, useState } from 'react';
import { useIsOwner, useOperation } from '../api';
import { Button, Callout, Dialog, countOf, VisibleText } from '../kit';
import { TierScreen } from '../policy/tier-screen';

interface Props {
  request: RequestSummary;
}

/** The server's tools, if the request waits for this cause and the owner is looking. */
function useTools({ request }: Props, source: 'tier' | 'definition'): ToolReview[] {
  const isOwner = useIsOwner();
  const wanted = isOwner && request.state === 'pending' && request.asks.some((ask) => ask.source === source);
  const input = wanted ? { server: request.server, definition: request.definitionHash } : null;
  return useOperation('tiers.get', input, { on: 'policy' }).data?.tools ?? [];
}

function ReviewButton({ request, children }: Props & { children: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button size="small" onClick={() => setOpen(true)}>
        {children}
      </Button>
      {open && (
        <Dialog
          title={children}
          description="This request still needs your decision afterwards."
          size="wide"
          onClose={close}
        >
          <TierScreen server={request.server} definition={request.definitionHash} onAccepted={close} />
        </Dialog>
      )}
    </>
  );
}

/** Offered until the server's tiers have been accepted. */
export function TierReviewOffer(props: Props): ReactNode {
  const tools = useTools(props, 'tier');
  const running = tools.filter(({ suggested }) => suggested !== 'ask').length;
  if (running === 0 || tools.some(({ tier }) => tier)) return undefined;
  return (
    <Callout tone="accent" actions={<ReviewButton {...props}>Review tiers</ReviewButton>}>
      <VisibleText
        text={`${running} of ${props.request.server}'s ${countOf(tools.length, 'tool')} could run without asking.`}
      />
    </Callout>
  );
}

/** One review covers every tool of the server that has changed. */
export function DefinitionChange(props: Props): ReactNode {
  const changed = useTools(props, 'definition').filter(({ diff }) => diff).length;
  if (changed === 0) return undefined;
  return (
    <Callout tone="warning" actions={<ReviewButton {...props}>Review changes</ReviewButton>}>
      <VisibleText
        text={`${props.request.server} has ${countOf(changed, 'new or changed tool')}. A description can steer the agent, so read what changed.`}
      />
    </Callout>
  );
}
