// What a person can do with a home's saves. The command line and the window both use this.
import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import { Refusal } from '../contract/refusal';
import type {
  FileSide,
  FileSides,
  RestorePlan,
  RestoreRequest,
  RestoreResult,
  SaveLimits,
  SaveSummary,
  SavesUsage,
} from '../contract/saves';
import { statsOf } from '../facts/walk';
import { remembered } from '../syntax/remembered';
import type { Home } from '../system/home';
import { bytesOf, modeOf } from './file-bytes';
import { obstacleTo } from './plan';
import { summaryOf } from './record';
import { Restore } from './restore';
import { realFolder } from './selection';
import { sweep } from './sweep';
import { DamagedSave, noSuchSave, Vault } from './vault';

const MAX_TEXT_BYTES = 1024 * 1024;

function textOf(size: number, read: () => Buffer): FileSide['text'] {
  const bytes = size <= MAX_TEXT_BYTES ? read() : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** Its methods throw a `Refusal` for a save that is missing or damaged. */
export class Saves {
  constructor(private readonly home: Home) {}

  /** Newest first. */
  async list(): Promise<SaveSummary[]> {
    const records = (await Vault.existing(this.home.saves)?.records()) ?? [];
    return records.filter(({ files, hasHistory }) => files > 0 || hasHistory).map(summaryOf);
  }

  get(id: string): SaveSummary {
    return summaryOf(this.#holding(id).record(id));
  }

  /** What `restore` would do now. */
  async plan(request: RestoreRequest): Promise<RestorePlan> {
    return new Restore(this.#holding(request.id), request).plan();
  }

  /** Both sides of one file of a plan, by its `path`. */
  async sides({ id, to }: RestoreRequest, path: string): Promise<FileSides> {
    const vault = this.#holding(id);
    const step = (await new Restore(vault, { id, to, paths: [path] }).steps()).find(
      (one) => one.path === path,
    );
    if (!step) throw new Refusal('not_found', `The save ${id} does not hold ${path}.`);
    const { entry, target } = step;
    const text = textOf(entry.bytes, () => {
      const bytes = vault.objects.read(entry.content!);
      if (!bytes) throw new DamagedSave(id);
      return bytes;
    });
    const saved: FileSide = {
      kind: entry.kind === 'link' ? 'link' : 'file',
      bytes: entry.bytes,
      mode: entry.mode,
      text,
    };
    const stats = step.action === 'blocked' || obstacleTo(target) ? undefined : statsOf(target);
    if (!stats) return { saved };
    const kind = stats.isSymbolicLink() ? 'link' : 'file';
    const now = textOf(stats.size, () => bytesOf(target, stats));
    return { saved, now: { kind, bytes: stats.size, mode: modeOf(stats), text: now } };
  }

  /** Puts back what it can, and names the rest. It leaves a note, from which the gate logs it and tells the agent. */
  async restore(request: RestoreRequest): Promise<RestoreResult> {
    this.#holding(request.id);
    const vault = await Vault.open(this.home.saves);
    return vault.turns.adding(() => new Restore(vault, request).apply());
  }

  async usage(): Promise<SavesUsage> {
    const [vault, saves] = [Vault.existing(this.home.saves), await this.list()];
    const projects = new Map<string, SavesUsage['projects'][number]>();
    for (const { project, bytes } of saves) {
      remembered(projects, project ?? '', () => ({ project, saves: 0, bytes })).saves++;
    }
    const bytes = vault?.objects.used ?? 0;
    return { saves: saves.length, bytes, projects: [...projects.values()], leftOut: vault?.leftOut ?? [] };
  }

  /** Deletes the saves with these IDs, or of this project, or with neither all. Gives how many there were. */
  async delete({ ids, project }: { ids?: string[]; project?: string | null } = {}): Promise<number> {
    const before = (await this.list()).length;
    await sweep(await Vault.open(this.home.saves), {
      unwanted: (record) =>
        (ids?.includes(record.id) ?? true) && (project === undefined || record.project === project),
    });
    return before - (await this.list()).length;
  }

  /** Stops saving for the projects in a folder, or starts again. The saves that they have stay. */
  async leaveOut(project: string, isLeftOut: boolean): Promise<void> {
    const vault = await Vault.open(this.home.saves);
    const folder = realFolder(project) ?? resolve(project);
    const others = vault.leftOut.filter((one) => one !== folder);
    await vault.turns.adding(() => vault.write('left-out', isLeftOut ? [...others, folder] : others));
  }

  /** Deletes what is past the limits. */
  async tidy(limits: SaveLimits): Promise<void> {
    if (Vault.existing(this.home.saves)) await sweep(await Vault.open(this.home.saves), { limits });
  }

  #holding(id: string): Vault {
    const vault = Vault.existing(this.home.saves);
    if (!vault) throw noSuchSave(id);
    return vault;
  }
}
