import { ArchiveRestore } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsOwner } from '../api';
import { LinkButton } from '../kit';

/** With `all`, the files that have changed since start out chosen, and not only those that are missing. */
export function restoreRoute(save: string, all: boolean): string {
  return `#/saves/${encodeURIComponent(save)}${all ? '?all' : ''}`;
}

export function RestoreLink({ save, all, size }: { save: string; all: boolean; size?: 'small' }): ReactNode {
  if (!useIsOwner()) return null;
  return (
    <LinkButton size={size} icon={ArchiveRestore} href={restoreRoute(save, all)}>
      Restore…
    </LinkButton>
  );
}
