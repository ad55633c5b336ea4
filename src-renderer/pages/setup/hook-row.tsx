import type { ClientCoverage, Finding, HookState } from '@contract/operations/setup';
import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, Button, Setting, Switch, VisibleText } from '../../kit';
import type { Propose } from './changes-dialog';
import { HOOK_PURPOSE, HOOK_TITLE } from './rows';

const WARNINGS: Partial<Record<HookState, string>> = {
  partial: 'Has gaps',
  stale: 'Out of date',
  off: 'Not protected',
};

export interface ClientProps {
  client: ClientCoverage;
  findings: Finding[];
  propose: Propose;
}

export function HookRow({ client, findings, propose }: ClientProps): ReactNode {
  const { id, title, hook, hookOutdated } = client;
  if (!hook) return null;
  const install = (): void => propose(`Protect ${title}'s own tools`, { action: 'protect', hooks: [id] });
  const remove = (): void => propose(`Stop protecting ${title}'s own tools`, { action: 'undo', hooks: [id] });
  const gaps = findings
    .filter((finding) => hook !== 'absent' && finding.client === id && finding.about === 'hook')
    // The button comes first. Whatever it leaves is then shown with its own fix.
    .map(({ problem, fix }) => (hookOutdated ? problem : `${problem} ${fix}`));
  return (
    <Setting title={HOOK_TITLE} description={<VisibleText text={gaps.join(' ') || HOOK_PURPOSE} />}>
      {hookOutdated && (
        <Button size="small" onClick={install}>
          {hook === 'installed' ? 'Update' : 'Repair'}
        </Button>
      )}
      {WARNINGS[hook] && (
        <Badge tone="warning" icon={ShieldAlert}>
          {WARNINGS[hook]}
        </Badge>
      )}
      <Switch
        label={`Protect the shell and file tools of ${title}`}
        checked={hook !== 'absent'}
        onChange={(on) => (on ? install() : remove())}
      />
    </Setting>
  );
}
