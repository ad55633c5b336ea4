// The thread on which one job on the saves is done.
import { parentPort, workerData } from 'node:worker_threads';
import { type Answer, answerOf } from '../contract/bridge';
import { locateHome } from '../system/home';
import { SavesJobs } from './saves-jobs';

export interface SavesJob {
  home: string;
  name: keyof SavesJobs;
  args: unknown[];
}

const { home, name, args } = workerData as SavesJob;
const jobs = new SavesJobs(locateHome(home));
void answerOf(() => Reflect.apply(jobs[name], jobs, args)).then((answer: Answer) =>
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port has no origin
  parentPort!.postMessage(answer),
);
