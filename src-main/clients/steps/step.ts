import type { JsonPath } from '../../contract/json';
import { type Draft, same } from '../configs/draft';
import { listAt } from '../configs/format';
import { type ConfigFile, entriesIn, type Entry } from '../entries';
import type { FileRecord, Setting } from '../journal';

/** A file being changed, with the record from which that can be undone. */
export interface Editing {
  draft: Draft;
  record: FileRecord;
  launcher: string;
  /** Puts back the file as it was before setup, if nothing else has changed it since. */
  rewind(): boolean;
}

/** One change to one file. It is run on the file as it is at that moment, perhaps more than once. */
export interface Step {
  file: ConfigFile;
  /** It turns a prompt on, or wraps a server. */
  guards?: boolean;
  /** It turns a prompt off, or unwraps a server. That is safe only if each step that guards has worked. */
  loosens?: boolean;
  /** It gives a damaged server these words. No other step may change what a server is. */
  mends?: { path: JsonPath; words: string[] };
  run(editing: Editing): void;
}

/** A step on one server, as long as that still leads where it did when it was chosen. */
export function entryStep(chosen: Entry, run: (editing: Editing, entry: Entry) => void): Step {
  return {
    file: chosen.file,
    run(editing) {
      const entry = entriesIn(chosen.file, editing.draft.value).find(({ id }) => id === chosen.id);
      if (!entry || !same([entry.words, entry.url], [chosen.words, chosen.url])) {
        throw new Error(`the server "${chosen.name}" changed while setup was running`);
      }
      run(editing, entry);
    },
  };
}

/** Does nothing, and so has nothing to undo, if the person had it that way already. */
export function addSetting({ draft, record }: Editing, setting: Setting): void {
  const { path, value, listed } = setting;
  const was = listed ? undefined : draft.get(path);
  if (listed ? listAt(draft.value, path).includes(value) : same(was, value)) return;
  if (listed) draft.insert(path, [value]);
  else draft.set(path, value);
  const others = record.settings.filter(
    (other) => !same(other.path, path) || (listed && other.value !== value),
  );
  record.settings = [...others, { ...setting, was }];
}

/** A setting that the person has changed since is theirs, and stays. */
export function removeSettings({ draft, record }: Editing, chosen: (setting: Setting) => boolean): void {
  for (const { path, value, was, listed } of record.settings.filter(chosen).reverse()) {
    const index = listAt(draft.value, path).lastIndexOf(value);
    if (listed && index >= 0) draft.remove([...path, index]);
    if (listed || !same(draft.get(path), value)) continue;
    if (was === undefined) draft.remove(path);
    else draft.set(path, was);
  }
  record.settings = record.settings.filter((setting) => !chosen(setting));
}
