import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import type { Call } from '../contract/calls';
import { type EditErrors, editErrors, ifQuick } from './schema-errors';
import type { SchemaJob } from './schema-worker';

const TIME_LIMIT_S = 60;

/** Each check holds two copies of a call that may be huge. */
const oneAtATime = new Mutex();

async function onAnotherThread(job: SchemaJob): Promise<EditErrors> {
  const worker = new Worker(join(import.meta.dirname, 'schema-worker.cjs'), { workerData: job });
  const signal = AbortSignal.timeout(TIME_LIMIT_S * 1000);
  try {
    return (await once(worker, 'message', { signal }))[0] as EditErrors;
  } catch (error) {
    throw signal.aborted ? new Error(`The check took more than ${TIME_LIMIT_S} seconds.`) : error;
  } finally {
    void worker.terminate();
  }
}

/** Checks an edited call against its tool's schema, to the end. Rejects if that cannot be done. */
export async function checkEditedCall(before: Call, after: Call): Promise<EditErrors> {
  const schema = before.definition?.inputSchema;
  if (!schema) return { added: [], all: [] };
  return (
    ifQuick(() => editErrors(schema, () => before.args, after.args)) ??
    oneAtATime.runExclusive(() => onAnotherThread({ schema, before: before.text, after: after.text }))
  );
}
