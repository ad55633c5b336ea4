import { restoreRoute } from '@contract/saves';
import { ArchiveRestore, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsOwner } from '../api';
import { LinkButton } from '../kit';

/** `save` holds what a restore replaced. */
export function UndoLink({ save }: { save: string }): ReactNode {
  return (
    <LinkButton size="small" icon={Undo2} href={`#${restoreRoute(save, 'all')}`}>
      Undo…
    </LinkButton>
  );
}

export function RestoreLink({ save, all, size }: { save: string; all: boolean; size?: 'small' }): ReactNode {
  if (!useIsOwner()) return null;
  return (
    <LinkButton size={size} icon={ArchiveRestore} href={`#${restoreRoute(save, all ? 'all' : [])}`}>
      Restore…
    </LinkButton>
  );
}
