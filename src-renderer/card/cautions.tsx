import type { Caution } from '@contract/cautions';
import { type LucideIcon, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone, VisibleText } from '../kit';

function lookOf({ kind }: Caution): { tone: Tone; icon: LucideIcon } {
  return kind === 'loss' || kind === 'hazard'
    ? { tone: 'danger', icon: OctagonAlert }
    : { tone: 'warning', icon: TriangleAlert };
}

export function CautionBadges({ cautions }: { cautions: Caution[] }): ReactNode {
  return cautions.map((caution) => (
    <Badge key={`${caution.kind} ${caution.text}`} {...lookOf(caution)}>
      <VisibleText text={caution.text} />
    </Badge>
  ));
}

/** One icon for them all, in the look of the gravest. */
export function CautionMark({ cautions }: { cautions: Caution[] }): ReactNode {
  if (!cautions[0]) return undefined;
  const { tone, icon: Icon } = lookOf(cautions[0]);
  return <Icon role="img" data-tone={tone} aria-label={cautions.map(({ text }) => text).join('. ')} />;
}
