import { app, dialog, shell } from 'electron';
import { messageOf } from '../contract/refusal';
import { AlreadyRunning } from '../store/lock';
import { StoreUnusable } from '../store/unusable';
import type { Home } from '../system/home';
import { answerTo } from './dialogs';

function explain(error: unknown): { message: string; advice: string } {
  if (error instanceof AlreadyRunning) {
    return {
      message: 'Holdpoint is already running without the desktop app',
      advice:
        'Use the dashboard that `holdpoint serve` printed, or stop that command and start the app again.',
    };
  }
  return {
    message: error instanceof StoreUnusable ? 'Holdpoint cannot open its database' : 'Holdpoint cannot start',
    advice: 'Until it starts, every call that goes through Holdpoint is refused.',
  };
}

/** Says why the app cannot start, on the terminal and in a dialog, and exits. */
export async function failToStart(home: Home, error: unknown): Promise<void> {
  console.error(`holdpoint: ${messageOf(error)}`);
  const { message, advice } = explain(error);
  await app.whenReady();
  const { response } = await answerTo(
    dialog.showMessageBox({
      type: 'error',
      title: message,
      message,
      detail: `${messageOf(error)}\n\n${advice}`,
      buttons: ['Close', 'Show the folder'],
      cancelId: 0,
      noLink: true,
    }),
  );
  if (response === 1) await shell.openPath(home.dir);
  app.exit(1);
}
