import type { OutputOf } from '@contract/operations';
import { type BranchPlan, branchKey, type FilePlan, type RestoreResult } from '@contract/saves';
import { GitBranch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PathProblems, UnsavedFiles } from '../../card/path-problems';
import {
  baseName,
  Callout,
  Checkbox,
  CodeBlock,
  formatCount,
  countOf,
  SearchInput,
  Section,
  VisibleText,
} from '../../kit';
import { pathFrom } from '../../kit/paths';
import { ChoiceBox, FileRows } from './file-rows';
import type { Choice } from './use-choice';

const FILES_AT_A_GLANCE = 12;
const OPEN_DIFFS = 3;

interface Props {
  plan: OutputOf<'saves.plan'>;
  to: string | undefined;
  choice: Choice;
  /** The restore that was just made from it. */
  done: RestoreResult | undefined;
}

function BranchRow(props: { branch: BranchPlan; project: string | null; choice: Choice }): ReactNode {
  const { branch: plan, project, choice } = props;
  const { was, branch, commit, subject, repository, command } = plan;
  return (
    <li className="save-branch">
      <Checkbox
        label={`Restore ${was}`}
        checked={choice.has(plan)}
        onChange={(on) => choice.set([plan], on)}
      />
      <GitBranch className="muted" />
      <div>
        <p>
          <VisibleText className="mono" text={was} /> <span className="mono muted">{commit.slice(0, 7)}</span>{' '}
          <VisibleText text={subject} />
        </p>
        <p className="muted small">
          Comes back as <VisibleText className="mono" text={branch} />
          {repository !== project && <VisibleText text={` in ${baseName(repository)}`} />}
          {command && '. Once it has, this puts it where it was:'}
        </p>
        {command && <CodeBlock text={command} />}
      </div>
    </li>
  );
}

/** What a restore would bring back, what it cannot, and what the save never had. */
export function PlanSections({ plan, to, choice, done }: Props): ReactNode {
  const { save, unchanged } = plan;
  // An overwritten remote stays in the plan until the person has pushed.
  const branches = plan.branches.filter((one) => !done?.branches.map(branchKey).includes(branchKey(one)));
  const [filter, setFilter] = useState('');
  const isFiltered = filter !== '';
  const wanted = filter.toLowerCase();
  const files = plan.files.filter(({ path }) => pathFrom(save.project, path).toLowerCase().includes(wanted));
  const having = (action: FilePlan['action']): FilePlan[] => files.filter((file) => file.action === action);
  const blocked = having('blocked');
  function group(title: string, description: string, some: FilePlan[], opened: boolean): ReactNode {
    if (some.length === 0) return null;
    return (
      <section className="panel save-group" aria-label={title}>
        <header>
          <ChoiceBox label={`Restore all: ${title}`} files={some} choice={choice} />
          <h3>
            {title} <span className="muted numeric">{formatCount(some.length)}</span>
          </h3>
          <span className="muted small">{description}</span>
        </header>
        <FileRows
          files={some}
          source={{ id: save.id, to }}
          base={save.project}
          choice={choice}
          opened={opened}
        />
      </section>
    );
  }
  const isSettled = plan.files.length + branches.length === 0;
  return (
    <>
      {save.unsaved.count > 0 && (
        <Callout tone="warning" title="Not saved">
          <UnsavedFiles base={save.project} unsaved={save.unsaved} />
        </Callout>
      )}
      {isSettled && !done && <Callout tone="success" title="Everything that was saved is there already" />}
      {(plan.files.length > FILES_AT_A_GLANCE || isFiltered) && (
        <SearchInput
          label="Filter the files"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {isFiltered && (
        <p className="muted small">
          {formatCount(files.length)} of {countOf(plan.files.length, 'file')} shown. The others stay chosen as
          they were.
        </p>
      )}
      {group(to ? 'Not in that folder' : 'Missing now', '', having('create'), false)}
      {group(
        to ? 'Different in that folder' : 'Changed since',
        'The saved version replaces what is there.',
        having('replace'),
        having('replace').length <= OPEN_DIFFS,
      )}
      {branches.length > 0 && (
        <section className="panel save-group" aria-label="Commits">
          <header>
            <h3>Commits</h3>
            <span className="muted small">No branch is moved, and nothing is pushed.</span>
          </header>
          <ul>
            {branches.map((branch) => (
              <BranchRow key={branchKey(branch)} branch={branch} project={save.project} choice={choice} />
            ))}
          </ul>
        </section>
      )}
      {blocked.length > 0 && (
        <Section title="Cannot be restored">
          <PathProblems
            base={save.project}
            problems={blocked.map(({ path, problem = '' }) => ({ path, problem }))}
          />
        </Section>
      )}
      {unchanged > 0 && !isSettled && (
        <p className="muted small">
          {countOf(unchanged, 'other saved file')} {unchanged === 1 ? 'needs' : 'need'} no restoring.
        </p>
      )}
    </>
  );
}
