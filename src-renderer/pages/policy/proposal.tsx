import type { PolicyState } from '@contract/operations/policy';
import type { Proposal } from '@contract/policy';
import { type ReactNode, useState } from 'react';
import { call } from '../../api';
import { Button, Callout, toast, useAction, VisibleText } from '../../kit';
import { ChangeDialog } from './change-dialog';

interface Props {
  state: PolicyState;
  proposal: Proposal;
  /** Opens the proposal's text in the editor. */
  onEdit(): void;
}

function ProposalDialog({ state, proposal, onEdit, onClose }: Props & { onClose(): void }): ReactNode {
  const save = (text: string, done: string): Promise<void> =>
    call('policy.save', { text, version: state.version, proposal: proposal.hash }).then(() => toast(done));
  const discard = useAction(() => save(state.text, 'The accepted version is back in config.yaml'));
  return (
    <ChangeDialog
      title="Outside edit of config.yaml"
      description="Accept it only if you made it, or agree with it. An agent can write this file too."
      action="Accept edit"
      change={{ data: { before: state.text, after: proposal.text }, error: undefined }}
      broken={proposal.problems.length > 0}
      otherActions={
        <>
          {state.inForce && <Button onClick={() => discard.run()}>Discard edit</Button>}
          <Button onClick={onEdit}>Open in editor</Button>
        </>
      }
      onConfirm={() => save(proposal.text, 'Edit accepted')}
      onClose={onClose}
    >
      {proposal.problems.slice(0, 5).map(({ line, message }, index) => (
        <Callout key={index} tone="danger" title={`Line ${line}`}>
          <VisibleText text={message} />
        </Callout>
      ))}
    </ChangeDialog>
  );
}

export function ProposalNotice(props: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [fault] = props.proposal.problems;
  return (
    <>
      <Callout
        tone="warning"
        title={
          fault
            ? `config.yaml has an error on line ${fault.line}`
            : 'config.yaml was edited outside Holdpoint'
        }
        actions={
          <Button size="small" onClick={() => setOpen(true)}>
            Review edit
          </Button>
        }
      >
        {props.state.inForce
          ? 'The last accepted version stays in force.'
          : 'Every call asks until you accept a version.'}
      </Callout>
      {open && <ProposalDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
