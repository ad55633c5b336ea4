/** A server's command line that goes through Holdpoint. */
export interface GateCommand {
  /** The word that starts Holdpoint. */
  program: string;
  verb: 'wrap' | 'connect';
  /** The server's name at the gate. */
  name: string | undefined;
  /** The server's own command line. Empty for `connect`. */
  inner: string[];
}

const PROGRAM = /(^|[\\/])(holdpoint(\.cmd|\.exe|@[\w.-]+)?|(main|spare)[\\/]cli\.cjs)$/i;
/** What may come before it: `node cli.cjs`, `npx -y holdpoint` or `cmd /c holdpoint`. */
const RUNNER = /(^|[\\/])(node|npx|cmd)(\.exe|\.cmd)?$|^(-y|--yes|\/c)$/i;

/** Recognises both what setup writes and what a person would. */
export function gateCommandIn(words: string[]): GateCommand | undefined {
  const [program = '', ...rest] = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !RUNNER.test(word)),
    ),
  );
  if (!PROGRAM.test(program)) return undefined;
  const split = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const options = rest.slice(0, split).flatMap((word) => /^(--\w+)=(.*)$/.exec(word)?.slice(1) ?? word);
  const [verb, ...own] = options.filter(
    (word, index) => word !== '--home' && options[index - 1] !== '--home',
  );
  if (verb === 'connect') return { program, verb, name: own[0], inner: [] };
  if (verb !== 'wrap') return undefined;
  const name = own.find((_word, index) => own[index - 1] === '--name');
  return { program, verb, name, inner: rest.slice(split + 1) };
}

/** A server's own command line, out from behind any `wrap`. */
export function unwrapped(words: string[]): string[] {
  const gate = gateCommandIn(words);
  return gate?.verb === 'wrap' ? unwrapped(gate.inner) : words;
}

/** A client's name for a server, less what the gate does not allow in one. */
export function gateName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}_@ .:+-]/gu, '-').replace(/^[ .:+-]+/, '');
  return Array.from(plain).slice(0, 90).join('') || 'server';
}
