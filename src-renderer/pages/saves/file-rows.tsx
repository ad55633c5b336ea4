import { formatBytes } from '@contract/counts';
import type { FilePlan } from '@contract/saves';
import { ChevronRight, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge, Button, Checkbox, formatCount, countOf, VisibleText } from '../../kit';
import { pathFrom } from '../../kit/paths';
import { FilePreview, type Source } from './file-preview';
import type { Choice } from './use-choice';

/** A folder with more files than this is one row. */
const MAX_LOOSE = 8;
const PAGE_ROWS = 100;

interface Props {
  files: FilePlan[];
  source: Source;
  /** Names are shown from this folder. */
  base: string | null;
  choice: Choice;
  /** Whether the files' previews start open. */
  opened?: boolean;
}

interface Entry {
  /** A file's or a folder's. */
  path: string;
  files: FilePlan[];
}

const { compare } = new Intl.Collator(undefined, { numeric: true });
const byName = (one: Entry, other: Entry): number => compare(one.path, other.path);

function entriesOf(files: FilePlan[], base: string | null): Entry[] {
  const byFolder = Map.groupBy(files, ({ path }) => {
    const name = pathFrom(base, path);
    const step = /^[\\/]*[^\\/]+/.exec(name)![0];
    return path.slice(0, path.length - name.length) + step;
  });
  const [folders, loose]: [Entry[], Entry[]] = [[], []];
  for (const [path, within] of byFolder) {
    if (within.length <= MAX_LOOSE) loose.push(...within.map((file) => ({ path: file.path, files: [file] })));
    else {
      const inner = entriesOf(within, path);
      // A folder that has only one folder in it is joined to that.
      folders.push(inner.length === 1 ? inner[0]! : { path, files: within });
    }
  }
  return [...folders.sort(byName), ...loose.sort(byName)];
}

export function ChoiceBox({
  label,
  files,
  choice,
}: { label: string } & Pick<Props, 'files' | 'choice'>): ReactNode {
  const count = files.filter(choice.has).length;
  return (
    <Checkbox
      label={label}
      checked={count === files.length}
      mixed={count > 0 && count < files.length}
      onChange={(on) => choice.set(files, on)}
    />
  );
}

function EntryRow({ entry: { path, files }, ...props }: Props & { entry: Entry }): ReactNode {
  const file = files.length === 1 ? files[0] : undefined;
  const [open, setOpen] = useState(Boolean(file && props.opened));
  const name = pathFrom(props.base, path);
  const size = formatBytes(files.reduce((sum, { bytes }) => sum + bytes, 0));
  return (
    <li>
      <div className="save-file">
        <ChoiceBox label={`Restore ${name}`} files={files} choice={props.choice} />
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="save-chevron" />
          {!file && <Folder className="muted" />}
          <VisibleText className="mono" text={name} />
          {file?.kind === 'staged' && <Badge>Staged version</Badge>}
          {file?.kind === 'link' && <Badge>Link</Badge>}
          <span className="muted small numeric">
            {file ? size : `${countOf(files.length, 'file')} · ${size}`}
          </span>
        </button>
      </div>
      {open && file && <FilePreview source={props.source} file={file} name={name} />}
      {open && !file && <FileRows {...props} files={files} base={path} />}
    </li>
  );
}

export function FileRows(props: Props): ReactNode {
  const [limit, setLimit] = useState(PAGE_ROWS);
  const entries = entriesOf(props.files, props.base);
  const more = entries.length - limit;
  return (
    <ul>
      {entries.slice(0, limit).map((entry) => (
        <EntryRow key={entry.path} {...props} entry={entry} />
      ))}
      {more > 0 && (
        <li className="save-file">
          <Button variant="ghost" size="small" onClick={() => setLimit(limit * 3)}>
            Show more ({formatCount(more)} left)
          </Button>
        </li>
      )}
    </ul>
  );
}
