import { MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { bridge } from '../api/client';
import { Callout } from '../kit';

const useGuard = create(() => ({ guarded: false, ignoredKey: false }));
const guard = (guarded: boolean): void => useGuard.setState({ guarded, ignoredKey: false });

function ignore(event: Event): void {
  if (!useGuard.getState().guarded) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === 'keydown') useGuard.setState({ ignoredKey: true });
}

/** Called before the page has loaded, so that it is ahead of every other listener and misses no message. */
export function guardKeys(): void {
  bridge?.onChange((change) => change.type === 'keys' && guard(change.guarded));
  for (const type of ['keydown', 'keyup', 'beforeinput']) window.addEventListener(type, ignore, true);
  // A screen reader clicks with no pointer.
  for (const type of ['pointerdown', 'click']) window.addEventListener(type, () => guard(false), true);
}

export function IgnoredKeysNotice(): ReactNode {
  if (!useGuard().ignoredKey) return null;
  return (
    <div className="window-notice">
      <Callout tone="warning" icon={MousePointerClick} title="Click this window to use its keys">
        What you typed was ignored, in case it was meant for another window.
      </Callout>
    </div>
  );
}
