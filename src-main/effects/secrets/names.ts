import { wordsOf } from '../../syntax/words';

/** Some part of every name that `isNamedSecret` knows. */
export const NAME_HINT =
  'pass|pwd?(?![a-z]{2})|psk|cv[vc]|secret|token|key|auth|cookie|cred|sig|salt|pepper|mnemonic|phrase|session|sessid|bearer|pin(?![a-z])|otp|(?:recovery|backup|access)[ _-]?code';

const PASSWORD =
  /(?:pass(?:words?|wd|phrase|code)|client ?secret|(?:seed|recovery) ?phrase|(?:^| )(?:(?:db|ssh|smtp|ftp|admin|root|user|key|store|bind|require)?(?:pass|pwd?)|masterauth|psk|cvv|cvc|mnemonic))(?= |\d|$)/g;
const CREDENTIAL =
  /(?:secret(?: ?key base)?|token|(?:access|api|auth) ?tokens|authorization|cookie|credentials?|sess(?:ion)? ?id|(?:recovery|backup|access) ?codes?|(?:^| )(?:auth|sig|creds|salt|pepper|bearer|pin|t?otp)|(?:api|app|auth|access|account|client|private|secret|shared|signing|encryption|licen[sc]e|master|subscription) ?keys?)(?= |\d|$)/g;
/** Words after a secret's name that only say which one it is. */
const WHICH_ONE =
  /^(?: ?(?:\d+|v\d|prod(?:uction)?|stag(?:e|ing)|dev(?:elopment)?|test|qa|live|local|old|new|primary|secondary|value|string|data|plain|raw|b64|base64|hex))*$/;
/** Words after it that make the value a fact about the secret. */
const ABOUT =
  / (?:files?|path|dir|url|uri|endpoint|host|port|names?|ids?|arn|ref|type|kind|mode|method|length|len|size|count|limit|min|max|policy|rules?|expir\w+|ttl|timeout|age|days|at|date|field|input|label|hint|prompt|placeholder|message|error|required?|enabled?|reset|changed?|stdin|env|var|command|cmd|args|header|prefix|format|address|amount|symbol|user(?:name)?|email|provider|algorithm|encryption|authentication|version|status|rate|through|manager|strength|regex|pattern)\b/;
/** `STRIPE_KEY` is a secret and `SORT_KEY` is not, so here the value must look made up too. */
const KEY_VARIABLE = /^[A-Z\d_]+_KEY(?:_[A-Z\d]+)?$/;
const MADE_UP = /^(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[\w+/=!@#%^*-]{12,500}$/;
/** Tokens that only mark a place. */
const BOOKMARK =
  /(?:page|paging|pagination|next|continuation|cursor|sync|progress|idempotency|resume) ?token$/;
/** A setting, a ticker or an address: what the call acts on, which the reviewer needs to see. */
const NOT_A_CREDENTIAL =
  /^(?:[A-Za-z]{0,7}|\d{1,3}|0x[\da-fA-F]{40}|same-origin|required|optional|disabled|[\d.]+\.\d+)$/;
/** Stands for a secret kept elsewhere. */
const REFERENCE =
  /^(?:<[a-z][a-z _-]{2,40}>|\$\{?[A-Z_][A-Z\d_]*\}?|\$\{[\w:.-]{1,100}\}|\$?\{\{[ \w.-]+\}\}|(?:~|\.{1,2})?(?:\/[a-z_.][\w.-]*){2,16})$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const isReference = (value: string): boolean => REFERENCE.test(value);
export const isUuid = (value: string): boolean => UUID.test(value);

/** The words that follow the last match. Undefined if there is none. */
function wordsAfter(pattern: RegExp, words: string): string | undefined {
  let end = -1;
  pattern.lastIndex = 0;
  while (pattern.test(words)) end = pattern.lastIndex;
  return end < 0 ? undefined : words.slice(end);
}

/** What a value must be like to be a secret under this name. Undefined if none is. */
function testFor(name: string): ((value: string) => boolean) | undefined {
  const words = wordsOf(name);
  const password = wordsAfter(PASSWORD, words);
  if (password !== undefined && !ABOUT.test(password)) {
    if (WHICH_ONE.test(password)) return () => true;
    return (value) => !NOT_A_CREDENTIAL.test(value) && (/pass\w/.test(words) || MADE_UP.test(value));
  }
  const credential = BOOKMARK.test(words) ? undefined : wordsAfter(CREDENTIAL, words);
  if (credential !== undefined && !ABOUT.test(credential)) {
    // An agent's own session has a UUID, which people search for.
    if (/session ?id$/.test(words)) return (value) => MADE_UP.test(value) && !isUuid(value);
    return (value) => !NOT_A_CREDENTIAL.test(value) && (WHICH_ONE.test(credential) || MADE_UP.test(value));
  }
  return KEY_VARIABLE.test(name) && !ABOUT.test(words.slice(words.lastIndexOf(' key')))
    ? (value) => MADE_UP.test(value)
    : undefined;
}

const HINT = new RegExp(NAME_HINT, 'i');

/** Whether some value would be a secret under this name. */
export function isSecretName(name: string): boolean {
  return HINT.test(name) && testFor(name) !== undefined;
}

/** Whether a value is a secret, going by the name of its property, variable, header or flag. */
export function isNamedSecret(name: string, value: string): boolean {
  return value !== '' && HINT.test(name) && (testFor(name)?.(value) ?? false) && !isReference(value);
}
