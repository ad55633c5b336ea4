import type { RowCountView } from '../contract/evidence';

/** A file as it was when its request was held. */
export interface PriorFile {
  /** As the call spells it. */
  path: string;
  /** As typed, made absolute. */
  absolute?: string;
  /** With links followed. */
  resolved: string[];
  /** Changes whenever the file does. */
  fingerprint: string;
  missing?: boolean;
  text?: string;
  /** Why there is no text. */
  note?: string;
}

export interface RowCount extends Omit<RowCountView, 'read'> {
  /** `count` and `sample` are the tool's arguments, as JSON text. */
  reads?: { tool: string; sql: string; count: string; sample: string };
}

export interface PriorRows {
  changes: RowCount[];
  /** The SQL does something besides. */
  doesMore: boolean;
}

/** The `prior` payload: what a held call was about to change. */
export interface Prior {
  files: PriorFile[];
  rows?: PriorRows;
  /** `state` is JSON text. */
  preview?: { tool: string; arguments: string; state: string } | { tool?: string; error: string };
}
