import { formatBytes } from '@contract/counts';
import type { RestorePreview } from '@contract/operations/saves';
import type { FilePlan } from '@contract/saves';
import type { ReactNode } from 'react';
import { useOperation } from '../../api';
import { TextDiff } from '../../kit';

export interface Source {
  id: string;
  to: string | undefined;
}

function remarksOn({ saved, now, withheld, onlySecretsDiffer }: RestorePreview): string[] {
  const isOpaque = saved.text === undefined || (now && now.text === undefined);
  const sizes = now ? ` ${formatBytes(saved.bytes)} replace ${formatBytes(now.bytes)}.` : '';
  const areFiles = saved.kind === 'file' && now?.kind === 'file';
  return [
    withheld && 'It holds credentials, which are not shown.',
    !withheld && isOpaque && `It is binary or too long to show.${sizes}`,
    onlySecretsDiffer && 'Only masked secrets differ.',
    saved.bytes === 0 && 'The saved file is empty.',
    now && now.kind !== saved.kind && `A ${saved.kind} replaces a ${now.kind}.`,
    areFiles &&
      now.mode !== saved.mode &&
      `Its mode goes from ${now.mode.toString(8)} to ${saved.mode.toString(8)}.`,
  ].filter((remark) => typeof remark === 'string');
}

/** What restoring one file would do to it. */
export function FilePreview({
  source,
  file,
  name,
}: {
  source: Source;
  file: FilePlan;
  name: string;
}): ReactNode {
  const { data, error } = useOperation('saves.preview', { ...source, path: file.path });
  const [before, after] = [data?.now ? data.now.text : '', data?.saved.text];
  const remark = data ? remarksOn(data).join(' ') : (error?.message ?? 'Reading…');
  return (
    <div className="save-preview">
      {remark && <p className="muted small">{remark}</p>}
      {before !== undefined && after !== undefined && before !== after && (
        <TextDiff before={before} after={after} label={`What restoring does to ${name}`} />
      )}
    </div>
  );
}
