import type { ShownEvidence as Shown } from '@contract/evidence';
import type { ReactNode } from 'react';
import { useOperation } from '../api';
import { CodeBlock, Loaded, VisibleText } from '../kit';
import { HazardBadges } from './blast-radius';
import './card.css';
import { CardSection } from './card-section';
import { Consequence } from './consequence';
import { EvidenceSections } from './evidence-sections';
import { FieldRows } from './field-rows';
import { ValueSource } from './value-source';

/** The evidence stored with a decision. `text` is the `result` of the decision's audit event. */
export function ShownEvidence({ text }: { text: string }): ReactNode {
  const stored = JSON.parse(text) as Shown;
  return (
    <div className="card card-stored">
      {stored.shown === 'brief' ? (
        <CardSection title="Decided without opening the card">
          {stored.lead && <VisibleText text={stored.lead} />}
          <CodeBlock text={stored.brief} copy={false} />
        </CardSection>
      ) : stored.shown === 'table' ? (
        <CardSection
          title="Decided in a table of similar requests"
          aside={<HazardBadges hazards={stored.evidence.blast.hazards} />}
        >
          <FieldRows fields={stored.evidence.fields} />
        </CardSection>
      ) : (
        <>
          <Consequence evidence={stored.evidence} />
          <EvidenceSections evidence={stored.evidence} />
          {stored.trimmed && <p className="muted">The card had more than the log keeps.</p>}
        </>
      )}
    </div>
  );
}

/** Only the argument rows of a request, each value reachable in full. */
export function RequestArguments({ id }: { id: string }): ReactNode {
  const fields = useOperation('card.fields', { id, path: [] }, { on: 'requests', id });
  return (
    <ValueSource value={{ id, of: 'arguments' }}>
      <Loaded from={fields}>{(data) => <FieldRows fields={data} />}</Loaded>
    </ValueSource>
  );
}
