import type { PolicyState } from '@contract/operations/policy';
import type { ConfigProblem } from '@contract/policy';
import { CircleAlert, History, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { call, useOperation } from '../../api';
import { Button, Callout, CodeEditor, Row, toast, useAction, useShortcut, VisibleText } from '../../kit';
import { completeAt } from './completion';
import { ProposalNotice } from './proposal';
import { ReplayDialog } from './replay';
import { TryCall } from './try-call';
import { useSettled } from '../../kit/use-settled';

interface Draft {
  text: string;
  /** The version that it started from, and the proposal that it was taken from. */
  version: string;
  proposal?: string;
}

/** Outlives the page, so that a look at the inbox loses no typing. */
const useDraft = create<{ draft?: Draft }>(() => ({}));
const setDraft = (draft: Draft | undefined): void => useDraft.setState({ draft });

function Problems({
  problems,
  onPick,
}: {
  problems: ConfigProblem[];
  onPick(line: number): void;
}): ReactNode {
  return (
    <ul className="policy-problems" aria-label="Problems" hidden={problems.length === 0}>
      {problems.map(({ severity, line, message }, index) => (
        <li key={index} data-tone={severity === 'error' ? 'danger' : 'warning'}>
          <button type="button" onClick={() => onPick(line)}>
            {severity === 'error' ? (
              <CircleAlert role="img" aria-label="Error" />
            ) : (
              <TriangleAlert role="img" aria-label="Warning" />
            )}
            <span className="muted numeric">Line {line}</span>
            <VisibleText text={message} />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** `children` go in the side column, under the try-a-call box. */
export function RulesEditor({ state, children }: { state: PolicyState; children: ReactNode }): ReactNode {
  const { draft } = useDraft();
  const text = draft?.text ?? state.text;
  const settled = useSettled(text);
  const check = useOperation('policy.check', { text: settled }, { keepPrevious: true });
  const completions = useOperation('policy.completions', {}, { on: 'policy' }).data?.completions ?? [];
  const problems = check.data?.problems ?? [];
  const broken = problems.some(({ severity }) => severity === 'error');
  const [replaying, setReplaying] = useState<string>();
  const [reveal, setReveal] = useState<{ line: number }>();
  const save = useAction(async () => {
    const { version } = await call('policy.save', draft!);
    const typed = useDraft.getState().draft;
    setDraft(typed && typed.text !== draft!.text ? { text: typed.text, version } : undefined);
    toast('Policy saved');
  });
  useShortcut(draft && 'mod+s', () => save.run());
  const edit = (typed: string): void =>
    setDraft(
      typed === state.text && !draft?.proposal
        ? undefined
        : { version: state.version, ...draft, text: typed },
    );
  const { proposal } = state;

  return (
    <div className="policy-rules">
      <div className="policy-editor">
        {proposal && proposal.hash !== draft?.proposal && (
          <ProposalNotice
            state={state}
            proposal={proposal}
            onEdit={() => setDraft({ text: proposal.text, version: state.version, proposal: proposal.hash })}
          />
        )}
        {draft && draft.version !== state.version && !save.busy && (
          <Callout
            tone="warning"
            title="The policy changed while you were editing"
            actions={
              <Button size="small" onClick={() => setDraft({ ...draft, version: state.version })}>
                Keep my text
              </Button>
            }
          >
            Saving your text would undo that change. Revert to start from the new version.
          </Callout>
        )}
        <Row spread wrap>
          <Row>
            <strong className="mono">config.yaml</strong>
            <span className="muted small" role="status">
              {draft ? 'Not saved' : state.inForce ? 'In force' : 'None accepted'}
            </span>
          </Row>
          <Row>
            {draft && (
              <Button variant="ghost" onClick={() => setDraft(undefined)}>
                Revert
              </Button>
            )}
            <Button
              icon={History}
              disabled={broken}
              title="Judge the recorded calls under this text"
              onClick={() => setReplaying(text)}
            >
              Replay
            </Button>
            <Button variant="primary" disabled={!draft || broken} busy={save.busy} onClick={() => save.run()}>
              Save
            </Button>
          </Row>
        </Row>
        <CodeEditor
          label="Policy"
          language="yaml"
          height="fill"
          value={text}
          onChange={edit}
          problems={problems}
          reveal={reveal}
          complete={(before) => completeAt(before, completions)}
        />
        <Problems problems={problems} onPick={(line) => setReveal({ line })} />
      </div>
      <aside className="policy-side" aria-label="Try a call, and suggestions">
        <TryCall
          text={broken ? undefined : settled}
          tools={completions
            .filter(({ place, label }) => place === 'tools' && !label.endsWith('*'))
            .map(({ label }) => label)}
        />
        {children}
      </aside>
      {replaying !== undefined && <ReplayDialog text={replaying} onClose={() => setReplaying(undefined)} />}
    </div>
  );
}
