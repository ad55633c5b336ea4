// The thread on which Git is asked whether it has some vanished files.
import { parentPort, workerData } from 'node:worker_threads';
import type { OnlyCopy } from '../contract/facts';
import { locateHome } from '../system/home';
import { Aftermath } from './aftermath';

export interface AftermathJob {
  home: string;
  save: string;
  missing: OnlyCopy[];
}

const { home, save, missing } = workerData as AftermathJob;
void Promise.resolve(Aftermath.of(locateHome(home), save)?.nowhereElse(missing) ?? []).then((gone) =>
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port has no origin
  parentPort!.postMessage(gone),
);
