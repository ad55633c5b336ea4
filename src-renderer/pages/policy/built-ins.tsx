import type { PolicyState } from '@contract/operations/policy';
import { type ReactNode, useState } from 'react';
import { call, useOperation } from '../../api';
import { Panel, Section, Setting, Switch, useAction } from '../../kit';
import { ChangeDialog } from './change-dialog';

const GROUPS = [
  {
    forCommands: false,
    title: 'For every call',
    description: 'These ask even when a tier or a rule would let the call run.',
  },
  {
    forCommands: true,
    title: "For shell commands and agents' own file tools",
    description: 'These apply to the hook, and to any server that runs commands.',
  },
];

type BuiltIn = PolicyState['builtIns'][number];

function SwitchOffDialog({ name, title, description, onClose }: BuiltIn & { onClose(): void }): ReactNode {
  return (
    <ChangeDialog
      title={`Switch off “${title}”?`}
      description={description}
      action="Switch off"
      change={useOperation('policy.previewBuiltIn', { name, on: false })}
      onConfirm={() => call('policy.switchBuiltIn', { name, on: false })}
      onClose={onClose}
    />
  );
}

function BuiltInSetting(rule: BuiltIn): ReactNode {
  const { name, title, description, on } = rule;
  const [asking, setAsking] = useState(false);
  const switchOn = useAction(() => call('policy.switchBuiltIn', { name, on: true }));
  return (
    <Setting title={title} description={description}>
      <Switch label={title} checked={on} onChange={(next) => (next ? switchOn.run() : setAsking(true))} />
      {asking && <SwitchOffDialog {...rule} onClose={() => setAsking(false)} />}
    </Setting>
  );
}

export function BuiltIns({ rules }: { rules: BuiltIn[] }): ReactNode {
  return GROUPS.map(({ forCommands, ...heading }) => (
    <Section key={heading.title} {...heading}>
      <Panel>
        {rules
          .filter((rule) => rule.forCommands === forCommands)
          .map((rule) => (
            <BuiltInSetting key={rule.name} {...rule} />
          ))}
      </Panel>
    </Section>
  ));
}
