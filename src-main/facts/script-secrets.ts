// A script's text goes to the gate and is stored with a request, so its credentials are taken out first.
import { replaceSpans, secretSpans } from '../effects/secret-spans';

/** What could be a command or a variable stays, since it has to be judged. */
const MAY_RUN = /[$`;|&<>()]/;
const STAND_IN = 'hidden';

/** Quotes and lines stay where they are. */
export function withoutSecrets(text: string): string {
  return replaceSpans(text, secretSpans(text), (secret) =>
    MAY_RUN.test(secret) ? secret : secret.replace(/[^\s'"\\]+/g, STAND_IN),
  );
}
