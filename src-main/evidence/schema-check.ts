import { Mutex } from 'async-mutex';
import type { Call } from '../contract/calls';
import { onAnotherThread } from '../system/another-thread';
import { type EditErrors, editErrors, ifQuick } from './schema-errors';
import type { SchemaJob } from './schema-worker';

const TIME_LIMIT_S = 60;

/** Each check holds two copies of a call that may be huge. */
const oneAtATime = new Mutex();

/** Checks an edited call against its tool's schema, to the end. Rejects if that cannot be done. */
export async function checkEditedCall(before: Call, after: Call): Promise<EditErrors> {
  const schema = before.definition?.inputSchema;
  if (!schema) return { added: [], all: [] };
  const job: SchemaJob = { schema, before: before.text, after: after.text };
  return (
    ifQuick(() => editErrors(schema, () => before.args, after.args)) ??
    oneAtATime.runExclusive(() => onAnotherThread<EditErrors>('schema-worker', job, TIME_LIMIT_S))
  );
}
