// A message leaves the machine and is kept by others, so it says no more of a call than the log does.
import type { Call } from '../contract/calls';
import type { RequestSummary } from '../contract/operations/requests';
import { type Brief, briefOf } from '../evidence/brief';
import { maskForLog } from '../evidence/masks';
import { withoutFileContent } from '../store/logged-calls';

export function outgoing({ text, complete }: Brief, name?: string): Brief {
  const masked = maskForLog(text, name);
  return { text: masked, complete: complete && masked === text };
}

export function outgoingSummary(request: RequestSummary, call: Call): RequestSummary {
  const args = withoutFileContent(call);
  const { text, complete } = outgoing(briefOf(args));
  const lead = maskForLog(request.lead);
  return { ...request, lead, brief: text, briefIsComplete: complete && args === call.args };
}
