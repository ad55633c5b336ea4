import type { Notifier } from './notifier';

export async function systemNotifier(): Promise<Notifier> {
  if (process.platform === 'linux') return new (await import('./dbus-notifier')).DbusNotifier();
  return new (await import('./electron-notifier')).ElectronNotifier();
}
