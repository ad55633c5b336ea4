import { Notification } from 'electron';
import { sharedIconPath } from '../icons';
import {
  answeredInTime,
  MAX_REMEMBERED_NOTICES,
  type Notice,
  type Notifier,
  type ShownNotice,
} from './notifier';

/** macOS and Windows notifications. Electron escapes the text, and ignores buttons where there are none. */
export class ElectronNotifier implements Notifier {
  /** A notification that has been garbage collected no longer reports clicks. */
  readonly #kept: Notification[] = [];

  async show(notice: Notice): Promise<ShownNotice> {
    if (!Notification.isSupported()) throw new Error('This system shows no notifications.');
    const { title, body, urgency, tag, buttons = [] } = notice;
    const notification = new Notification({
      id: tag,
      title,
      body,
      silent: urgency === 'low',
      icon: process.platform === 'win32' ? sharedIconPath() : undefined,
      actions: buttons.map(({ label }) => ({ type: 'button', text: label })),
    });
    if (this.#kept.push(notification) > MAX_REMEMBERED_NOTICES) this.#kept.shift();
    notification.on('click', () => notice.click());
    notification.on('close', () => notice.closed?.());
    // Older versions give the index as a second argument.
    notification.on('action', (event, index) => buttons[event.actionIndex ?? index]?.press());
    await answeredInTime(
      new Promise((resolve, reject) => {
        notification.once('show', resolve).once('failed', (_event, cause) => reject(new Error(cause)));
        notification.show();
      }),
    );
    return { withdraw: async () => notification.close() };
  }
}
