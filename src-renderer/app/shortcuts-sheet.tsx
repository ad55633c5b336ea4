import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Dialog, Kbd, Row, Stack, useShortcut } from '../kit';
import type { Place } from './places';

type Shortcuts = Record<string, string[]>;

const useSheetOpen = create(() => false);

export const showShortcuts = (): void => useSheetOpen.setState(true);

const LISTS: Shortcuts = {
  Next: ['j'],
  Previous: ['k'],
  'Review similar requests': ['s'],
  'Search the history': ['/'],
};

const REQUEST: Shortcuts = {
  Approve: ['mod+Enter'],
  'Reject, with a reason': ['r'],
  'Edit the arguments': ['e'],
  'Show the raw request': ['v'],
};

function Group({ title, shortcuts }: { title: string; shortcuts: Shortcuts }): ReactNode {
  return (
    <section>
      <h3 className="muted small">{title}</h3>
      <Stack gap={0}>
        {Object.entries(shortcuts).map(([action, choices]) => (
          <Row key={action} spread>
            {action}
            <Row gap={4}>
              {choices.map((keys) => (
                <Kbd key={keys} keys={keys} />
              ))}
            </Row>
          </Row>
        ))}
      </Stack>
    </section>
  );
}

export function ShortcutsSheet({ places }: { places: Place[] }): ReactNode {
  useShortcut('?', showShortcuts);
  if (!useSheetOpen()) return null;
  const goTo = Object.fromEntries(places.map(({ title, key }) => [title, [key!]]));
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="No single key approves anything."
      size="wide"
      onClose={() => useSheetOpen.setState(false)}
    >
      <div className="shortcuts">
        <Group title="A request" shortcuts={REQUEST} />
        <Group title="Lists" shortcuts={LISTS} />
        <Group title="Go to" shortcuts={{ ...goTo, 'This sheet': ['?'] }} />
      </div>
    </Dialog>
  );
}
