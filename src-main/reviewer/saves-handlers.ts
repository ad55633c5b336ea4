import { once } from 'node:events';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex, Semaphore } from 'async-mutex';
import type { Answer } from '../contract/bridge';
import type { savesOperations } from '../contract/operations/saves';
import { Refusal } from '../contract/refusal';
import type { Handlers } from './handlers';
import type { SavesJobs } from './saves-jobs';
import type { SavesJob } from './saves-worker';
import type { Services } from './services';

const MAX_READERS = 3;

type Run = <Name extends keyof SavesJobs>(
  name: Name,
  ...args: Parameters<SavesJobs[Name]>
) => Promise<Awaited<ReturnType<SavesJobs[Name]>>>;

async function onAnotherThread<Result>(job: SavesJob): Promise<Result> {
  const worker = new Worker(join(import.meta.dirname, 'saves-worker.cjs'), { workerData: job });
  const [answer] = (await once(worker, 'message')) as [Answer];
  if (answer.ok) return answer.value as Result;
  throw answer.code === 'fault' ? new Error(answer.message) : new Refusal(answer.code, answer.message);
}

/** The app's own working directory means nothing to the person. */
function fullPath(typed: string): string {
  const path = typed.replace(/^~(?=$|[\\/])/, homedir);
  if (isAbsolute(path) && !path.includes('\0')) return path;
  throw new Refusal('invalid', 'Give the full path of the folder.');
}

export function savesHandlers({ home, config, changes, store }: Services): Handlers<typeof savesOperations> {
  const [readers, writer] = [new Semaphore(MAX_READERS), new Mutex()];
  const read: Run = (name, ...args) =>
    readers.runExclusive(() => onAnotherThread({ home: home.dir, name, args }));
  const write: Run = (name, ...args) =>
    writer
      .runExclusive<never>(() => onAnotherThread({ home: home.dir, name, args }))
      .finally(() => changes.changed('saves'));
  return {
    'saves.list': (filter) => read('browse', filter),
    'saves.plan': ({ id, to }) => read('differences', { id, to: to && fullPath(to) }),
    'saves.preview': ({ id, to, path }) => read('preview', { id, to: to && fullPath(to) }, path),
    'saves.restore': ({ id, to, only }) => write('restore', { id, to: to && fullPath(to), only }),
    async 'saves.settings'() {
      const { enabled, ...limits } = config.current.saves;
      return { ...(await read('usage')), enabled, limits };
    },
    async 'saves.delete'(which, { seat }) {
      const deleted = await write(
        'delete',
        'id' in which ? { ids: [which.id] } : 'all' in which ? {} : which,
      );
      store.audit.append({ kind: 'saves.deleted', actor: seat, detail: { ...which, deleted } });
      return { deleted };
    },
    async 'saves.leaveOut'({ project: typed, leftOut }, { seat }) {
      const project = fullPath(typed);
      await write('leaveOut', project, leftOut);
      store.audit.append({ kind: leftOut ? 'saves.stopped' : 'saves.resumed', actor: seat, project });
      return {};
    },
  };
}
