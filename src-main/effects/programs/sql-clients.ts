// The SQL that a database's command-line client is given.
import { operands, optionValues } from '../shell/options';
import { documentsOf, type Step } from '../shell/step';
import { programsNamed } from './entry';

interface Client {
  programs: RegExp;
  /** The options that carry SQL, and those that name a file of it. */
  sql: string;
  files?: string;
  /** It is a database's client only if one of its words is this. */
  needs?: RegExp;
}

export interface GivenSql {
  texts: string[];
  /** It also runs SQL from a file, a pipe or a variable. */
  unseen: boolean;
  /** Set if the database is a file. */
  file?: string;
}

const CLIENTS: Client[] = [
  { programs: programsNamed('psql pgcli'), sql: '-c --command', files: '-f --file' },
  { programs: programsNamed('mysql mariadb mycli cockroach cqlsh'), sql: '-e --execute' },
  {
    programs: programsNamed('heroku wrangler'),
    sql: '-c --command',
    files: '--file',
    needs: /psql$|^--remote$/,
  },
  { programs: programsNamed('sqlcmd'), sql: '-Q -q', files: '-i' },
  { programs: programsNamed('clickhouse clickhouse-client snowsql'), sql: '-q --query' },
];
const OPENS_A_FILE = programsNamed('sqlite3 duckdb');
/** Such as `\dt` and `.schema`. */
const CLIENT_COMMAND = /^[ \t]*[\\.][a-z].*$/gm;

/** What reaches its standard input: the text where that is in the line, or undefined where it is not. */
function inputsOf(step: Step): (string | undefined)[] {
  const piped = step.command.pipedFrom.map(({ name, args, redirects }) =>
    /^(echo|printf)$/.test(name)
      ? args.at(-1)?.text
      : redirects.find(({ mode }) => mode === 'text')?.target.text,
  );
  return [
    ...documentsOf(step),
    ...step.files.flatMap(({ mode }) => (mode === 'read' ? [undefined] : [])),
    ...piped,
  ];
}

function given(texts: (string | undefined)[]): GivenSql {
  const isSeen = (text: string | undefined): text is string => text !== undefined && !text.startsWith('$');
  return {
    texts: texts
      .filter(isSeen)
      .map((text) => text.replace(CLIENT_COMMAND, ''))
      .filter((text) => text.trim() !== ''),
    unseen: !texts.every(isSeen),
  };
}

export function sqlGivenTo(step: Step): GivenSql | undefined {
  const { name, args } = step;
  if (OPENS_A_FILE.test(name)) {
    const [file = ':memory:', ...texts] = operands(args, '-separator');
    return file === ':memory:' ? undefined : { ...given([...texts, ...inputsOf(step)]), file };
  }
  const client = CLIENTS.find(
    ({ programs, needs }) => programs.test(name) && (!needs || args.some((arg) => needs.test(arg))),
  );
  if (!client) return undefined;
  const files = client.files ? optionValues(args, client.files) : [];
  return given([...optionValues(args, client.sql), ...inputsOf(step), ...files.map(() => undefined)]);
}
