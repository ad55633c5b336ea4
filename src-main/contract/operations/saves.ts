import { z } from 'zod';
import {
  type FileSide,
  type RestorePlan,
  type RestoreResult,
  SAVE_ID,
  type SaveLimits,
  type SaveSummary,
  type SavesUsage,
} from '../saves';
import { operation } from './operation';

export interface ListedSave extends SaveSummary {
  /** The files that are not on the disk now, and that no newer save holds. */
  gone: number;
  damaged: boolean;
}

export interface SavesPage {
  /** Newest first. */
  saves: ListedSave[];
  /** How many match, with those past the limit. */
  count: number;
  /** Saves so damaged that nothing can be said of them. */
  unreadable: number;
}

/** The texts are masked. Both are absent for a file that holds credentials. */
export interface RestorePreview {
  saved: FileSide;
  now?: FileSide;
  withheld: boolean;
  /** They differ, but only in what is masked. */
  onlySecretsDiffer: boolean;
}

export interface SavesSettings extends SavesUsage {
  enabled: boolean;
  limits: SaveLimits;
}

const id = z.string().regex(SAVE_ID, 'That is not the ID of a save.');
const path = z.string().min(1).max(4096);
const source = z.object({ id, to: path.optional() });

const savesFilter = z.object({
  /** Part of a call, a project or the path of a saved file. */
  search: z.string().max(500).default(''),
  onlyGone: z.boolean().default(false),
  limit: z.int().min(1).max(5000).default(100),
});

export type SavesFilter = z.output<typeof savesFilter>;

export const savesOperations = {
  'saves.list': operation(savesFilter).gives<SavesPage>(),
  /** What a restore would do now. It leaves out the files that need none, and counts them. */
  'saves.plan': operation(source).gives<RestorePlan & { unchanged: number }>(),
  'saves.preview': operation(source.extend({ path })).gives<RestorePreview>(),
  'saves.restore': operation(
    source.extend({ only: z.object({ files: z.array(path), branches: z.array(path) }).optional() }),
  ).gives<RestoreResult>(),
  'saves.settings': operation(z.object({})).gives<SavesSettings>(),
  'saves.delete': operation(
    z.union([
      z.strictObject({ id }),
      z.strictObject({ project: path.nullable() }),
      z.strictObject({ all: z.literal(true) }),
    ]),
  ).gives<{ deleted: number }>(),
  'saves.leaveOut': operation(z.object({ project: path, leftOut: z.boolean() })).gives(),
};
