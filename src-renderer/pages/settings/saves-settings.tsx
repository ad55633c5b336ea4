import { formatBytes } from '@contract/counts';
import type { SavesSettings as Settings } from '@contract/operations/saves';
import { type ReactNode, useState } from 'react';
import { call, useOperation } from '../../api';
import { FolderDialog } from '../../app/folder-dialog';
import {
  baseName,
  Button,
  Callout,
  ConfirmDialog,
  formatDuration,
  LinkButton,
  Panel,
  countOf,
  Section,
  Setting,
  Switch,
  useAction,
  VisibleText,
} from '../../kit';
import { pathFrom } from '../../kit/paths';

type Unwanted = { all: true } | { project: string | null };

const nameOf = (project: string | null): string => (project === null ? 'No project' : baseName(project));

interface ProjectProps {
  project: string | null;
  settings: Settings;
  onDelete(): void;
}

function ProjectSetting({ project, settings: { projects, leftOut }, onDelete }: ProjectProps): ReactNode {
  const saves = projects.find((one) => one.project === project)?.saves ?? 0;
  const change = useAction((on: boolean) => call('saves.leaveOut', { project: project!, leftOut: !on }));
  const parent = project && leftOut.find((folder) => pathFrom(folder, project) !== project);
  const isOut = Boolean(parent) || leftOut.some((folder) => folder === project);
  const facts = [project, countOf(saves, 'save'), isOut && (parent ? `left out with ${parent}` : 'left out')];
  return (
    <Setting
      title={<VisibleText text={nameOf(project)} />}
      description={<VisibleText text={facts.filter(Boolean).join(' · ')} />}
    >
      {saves > 0 && (
        <Button
          variant="ghost"
          size="small"
          aria-label={`Delete the saves of ${nameOf(project)}`}
          onClick={onDelete}
        >
          Delete…
        </Button>
      )}
      {project !== null && (
        <Switch
          label={`Save ${nameOf(project)}`}
          checked={!isOut}
          disabled={Boolean(parent)}
          onChange={change.run}
        />
      )}
    </Setting>
  );
}

function SavesPanel({ settings }: { settings: Settings }): ReactNode {
  const { saves, bytes, limits, projects, leftOut } = settings;
  const [deleting, setDeleting] = useState<Unwanted>();
  const [leaving, setLeaving] = useState(false);
  const folders = [...new Set([...projects.map(({ project }) => project), ...leftOut])].sort();
  return (
    <>
      <Panel>
        <Setting
          title={`${formatBytes(bytes)} of ${formatBytes(limits.maxTotal)} used by ${countOf(saves, 'save')}`}
          description={
            <>
              Kept for {formatDuration(limits.keep)}. A file can be {formatBytes(limits.maxFile)}, and one
              save {formatBytes(limits.maxSave)}. Set <code>saves</code> in config.yaml to change these.
            </>
          }
        >
          <LinkButton href="#/saves">Browse</LinkButton>
          <Button disabled={saves + bytes === 0} onClick={() => setDeleting({ all: true })}>
            Delete all…
          </Button>
        </Setting>
        {folders.map((project) => (
          <ProjectSetting
            key={project}
            project={project}
            settings={settings}
            onDelete={() => setDeleting({ project })}
          />
        ))}
        <Setting title="Leave a folder out" description="Nothing is saved for the projects in it.">
          <Button onClick={() => setLeaving(true)}>Leave out…</Button>
        </Setting>
      </Panel>
      {deleting && (
        <ConfirmDialog
          title={
            <VisibleText
              text={
                'all' in deleting ? 'Delete all saves?' : `Delete the saves of ${nameOf(deleting.project)}?`
              }
            />
          }
          description="What only they hold cannot be had back afterwards. Your projects are not touched."
          action="Delete saves"
          danger
          onConfirm={() => call('saves.delete', deleting)}
          onClose={() => setDeleting(undefined)}
        />
      )}
      {leaving && (
        <FolderDialog
          title="Leave a folder out"
          description="What agents destroy there cannot be had back. The saves that it has already stay."
          action="Leave out"
          onChoose={(project) => call('saves.leaveOut', { project, leftOut: true })}
          onClose={() => setLeaving(false)}
        />
      )}
    </>
  );
}

export function SavesSettings(): ReactNode {
  const { data, error } = useOperation('saves.settings', {}, { on: ['saves', 'policy'], pauseMs: 500 });
  return (
    <Section title="Saves" description="Work that Git does not have is saved before an agent changes files.">
      {error && <Callout tone="danger">{error.message}</Callout>}
      {data?.enabled === false && (
        <Callout tone="warning" title="Saves are off">
          Remove <code>enabled: false</code> under <code>saves</code> in config.yaml to turn them on.
        </Callout>
      )}
      {data && <SavesPanel settings={data} />}
    </Section>
  );
}
