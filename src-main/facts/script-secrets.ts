// A script's text goes to the gate and is stored with a request, so its credentials are taken out first.
import { secretSpans } from '../effects/secret-spans';

/** What could be a command or a variable stays, since it has to be judged. */
const MAY_RUN = /[$`;|&<>()]/;
const STAND_IN = 'hidden';

/** Quotes and lines stay where they are. */
export function withoutSecrets(text: string): string {
  let result = '';
  let at = 0;
  for (const [start, end] of secretSpans(text)) {
    const secret = text.slice(start, end);
    if (start < at || MAY_RUN.test(secret)) continue;
    result += text.slice(at, start) + secret.replace(/[^\s'"\\]+/g, STAND_IN);
    at = end;
  }
  return result + text.slice(at);
}
