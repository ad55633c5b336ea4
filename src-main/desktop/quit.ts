import { app, dialog, powerMonitor } from 'electron';
import { traitsOf } from '../contract/caller-traits';
import { isOpen } from '../contract/requests';
import { countOf } from '../contract/counts';
import type { Services } from '../reviewer/services';
import { answerTo } from './dialogs';
import { forbidRelaunch } from './os/relaunch';
import type { DesktopParts } from './parts';

/** A part that hangs must not hold up a logout. Everything that matters is on disk already. */
const CLOSE_MS = 5000;

let asking = false;
let leaving = false;

function consequences({ gate }: Services): string {
  const callers = gate.connections.filter((caller) => traitsOf(caller).hasServer);
  const servers = new Set(callers.map(({ server }) => server));
  const named =
    [...servers].slice(0, 5).join(', ') + (servers.size > 5 ? ` and ${servers.size - 5} more` : '');
  const open = gate.ledger.live().filter(({ state }) => isOpen(state) && state !== 'dispatched').length;
  return [
    'Until you start it again, every call that goes through Holdpoint will be refused, even those that your rules allow.',
    servers.size > 0 && `Connected now: ${named}.`,
    open > 0 &&
      `${countOf(open, 'request')} will be kept, but cannot be decided or run, and may expire meanwhile.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function leave(): void {
  leaving = true;
  app.quit();
}

/** The person means it, so agents do not bring the app back. */
function leaveForGood({ home }: Services): void {
  forbidRelaunch(home);
  leave();
}

export async function askToQuit({ services, window }: DesktopParts): Promise<void> {
  if (asking) return;
  asking = true;
  const options = {
    type: 'question' as const,
    title: 'Holdpoint',
    message: 'Quit Holdpoint?',
    detail: consequences(services),
    buttons: ['Keep running', 'Quit'],
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  };
  // On macOS a dialog with no window stops the main process, and with it every call.
  if (process.platform === 'darwin' || window.current) window.open();
  const parent = window.current;
  const { response } = await answerTo(
    parent ? dialog.showMessageBox(parent, options) : dialog.showMessageBox(options),
  );
  asking = false;
  if (response === 1) leaveForGood(services);
}

/** Closes the app cleanly, however it is told to end. */
export function handleQuitting(parts: DesktopParts, close: () => Promise<void>): void {
  // The tray outlives the window.
  app.on('window-all-closed', () => {});
  // Ctrl+C is the person. The others are the system, after which an agent may start the app again.
  process
    .on('SIGINT', () => leaveForGood(parts.services))
    .on('SIGTERM', leave)
    .on('SIGHUP', leave);
  if (process.platform === 'darwin') {
    powerMonitor.on('shutdown', leave);
    // The Dock's own Quit.
    app.on('before-quit', (event) => {
      if (leaving) return;
      event.preventDefault();
      void askToQuit(parts);
    });
  }
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    setTimeout(() => app.exit(), CLOSE_MS);
    closing ??= close().finally(() => app.exit());
  });
}

export function isLeaving(): boolean {
  return leaving;
}
