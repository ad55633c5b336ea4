import type { BlastRadius, Hazard, MeasureKind, Source } from '@contract/evidence';
import {
  Banknote,
  CircleHelp,
  Database,
  Files,
  Globe,
  Layers,
  type LucideIcon,
  Mail,
  OctagonAlert,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, VisibleText } from '../kit';
import { CardSection } from './card-section';
import { showRow } from './value-source';

const SUMMARY_BADGES = 3;
const ICONS: Record<MeasureKind, LucideIcon> = {
  records: Database,
  users: Users,
  recipients: Mail,
  files: Files,
  money: Banknote,
  hosts: Globe,
  environment: Layers,
};

interface FindingProps {
  icon: LucideIcon;
  tone?: 'danger' | 'warning';
  headline: string;
  detail: string;
  sources: Source[];
}

function Finding({ icon: Icon, tone, headline, detail, sources }: FindingProps): ReactNode {
  return (
    <li data-tone={tone}>
      <Icon />
      <p>
        <strong className="numeric">
          <VisibleText text={headline} />
        </strong>
        <VisibleText className={tone === 'danger' ? 'mono' : 'muted'} text={detail} />
      </p>
      <div className="card-sources">
        {sources.map(({ path, label }) => (
          <button
            key={label}
            type="button"
            className="card-link mono"
            title="Show the argument"
            onClick={(event) => showRow(event.currentTarget, path)}
          >
            <VisibleText text={label} />
          </button>
        ))}
      </div>
    </li>
  );
}

export function BlastRadiusSection({
  blast: { hazards, measures, unknown },
}: {
  blast: BlastRadius;
}): ReactNode {
  if (hazards.length + measures.length + unknown.length === 0) return undefined;
  return (
    <CardSection title="Blast radius">
      <ul className="card-box card-findings">
        {hazards.map(({ title, detail, source }) => (
          <Finding
            key={title + detail}
            icon={OctagonAlert}
            tone="danger"
            headline={title}
            detail={detail}
            sources={source ? [source] : []}
          />
        ))}
        {measures.map(({ kind, count, ...words }, index) => (
          <Finding key={index} icon={ICONS[kind]} tone={count === null ? 'warning' : undefined} {...words} />
        ))}
        {unknown.map((why) => (
          <Finding key={why} icon={CircleHelp} tone="warning" headline="Unknown" detail={why} sources={[]} />
        ))}
      </ul>
    </CardSection>
  );
}

export function HazardBadges({ hazards }: { hazards: Hazard[] }): ReactNode {
  return [...new Set(hazards.map((hazard) => hazard.title))].map((title) => (
    <Badge key={title} tone="danger" icon={OctagonAlert}>
      {title}
    </Badge>
  ));
}

/** The worst of it, for beside the buttons, since the section itself may be out of sight. */
export function BlastSummary({ blast: { hazards, measures, unknown } }: { blast: BlastRadius }): ReactNode {
  const counted = measures.filter(
    ({ kind, count }) => hazards.length === 0 || (kind !== 'environment' && count !== null),
  );
  return (
    <>
      <HazardBadges hazards={hazards} />
      {counted
        .slice(0, Math.max(SUMMARY_BADGES - hazards.length, 0))
        .map(({ kind, count, headline }, index) => (
          <Badge key={index} icon={ICONS[kind]} tone={count === null ? 'warning' : 'neutral'}>
            <VisibleText className="truncate" text={headline} />
          </Badge>
        ))}
      {unknown.length > 0 && hazards.length === 0 && <Badge icon={CircleHelp}>Reach unknown</Badge>}
    </>
  );
}
