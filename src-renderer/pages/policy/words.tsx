import type { Outcome } from '@contract/calls';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../../kit';

const OUTCOMES: Record<Outcome, { label: string; tone: Tone }> = {
  ran: { label: 'Runs', tone: 'neutral' },
  auto_approved: { label: 'Allowed', tone: 'success' },
  held: { label: 'Asks', tone: 'warning' },
  auto_denied: { label: 'Denied', tone: 'danger' },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}

export function toolsRoute(server: string): string {
  return `#/policy/tools/${encodeURIComponent(server)}`;
}
