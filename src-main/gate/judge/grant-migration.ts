// Format 1 bound a grant to the sentence on its card. This binds each to the targets that its maker was shown.
import type { Call } from '../../contract/calls';
import type { Grant, Lift, Target } from '../../contract/policy';
import { builtInRules } from '../../policy/built-ins';
import { Subject } from '../../policy/subject';
import { parseExactObject } from '../../syntax/exact-json';
import { shellLine } from '../../syntax/shell';
import type { Foundation } from '../foundation';

interface SentenceLift {
  rule: string;
  key: string;
}

const PROGRAM_FOR = {
  'writes to': 'tee',
  removes: 'rm',
  moves: 'mv -t /tmp',
  'deletes everything at': 'rm -r',
};
const FILE_SENTENCE =
  /It (writes to|removes|moves|deletes everything at) “([^”]*)”(?: in “([^”]*)”)?, (?!which is on another)/g;
const TOUCH_SENTENCE = /It touches (.*?), which /g;
const COMMAND_SENTENCE = /(?<=: |\. )“([^”]*)” /g;

const quotedPath = (path: string): string => shellLine([path]).replace(/^'~\//, "~/'");

/** Commands that do what a sentence named in full. What it cut short or masked, its maker was not shown. */
function commandsIn(sentences: string): string[] {
  const files = Array.from(sentences.matchAll(FILE_SENTENCE), ([, verb, path, folder]) => {
    const command = `${PROGRAM_FOR[verb as keyof typeof PROGRAM_FOR]} ${quotedPath(path!)}`;
    return folder ? `cd ${quotedPath(folder)} && ${command}` : command;
  });
  const touched = Array.from(sentences.matchAll(TOUCH_SENTENCE), ([, path]) => `cat ${quotedPath(path!)}`);
  const commands = Array.from(sentences.matchAll(COMMAND_SENTENCE), ([, command]) => command!);
  return [...files, ...touched, ...commands].filter((command) => !/[…•]/.test(command));
}

function targetsOf(rule: string, call: Call, home: string): Target[] {
  const builtIn = builtInRules.find(({ name }) => `built-in:${name}` === rule);
  try {
    return builtIn?.check(new Subject(call, home)).map(({ target }) => target) ?? [];
  } catch {
    return [];
  }
}

/** For a grant whose request has been pruned, the sentence is all that is left. */
function targetsSaid({ rule, key }: SentenceLift, { caller }: Grant, home: string): Target[] {
  const count = /It acts on ([\d,]+) items/.exec(key)?.[1];
  if (count) return [{ kind: 'items', count: Number(count.replaceAll(',', '')) }];
  const verbs = /It runs ([A-Z, ]+), which/.exec(key)?.[1]?.toLowerCase().split(', ');
  if (verbs) return verbs.map((statement) => ({ kind: 'sql', statement }));
  return commandsIn(key).flatMap((command) =>
    targetsOf(rule, { caller, tool: 'Bash', definition: undefined, args: { command }, text: '' }, home),
  );
}

async function callOf({ store }: Foundation, { request, caller, tool }: Grant): Promise<Call | undefined> {
  const payload = (name: 'edited' | 'proposed' | 'definition'): Promise<string | undefined> =>
    store.requests.payload(request, name);
  const [text, definition] = [
    (await payload('edited')) ?? (await payload('proposed')),
    await payload('definition'),
  ];
  if (text === undefined) return undefined;
  return {
    caller,
    tool,
    definition: definition && JSON.parse(definition),
    args: parseExactObject(text),
    text,
  };
}

export async function migrateGrants(foundation: Foundation): Promise<void> {
  const grants = foundation.store.documents.collection<Grant>('grants');
  const home = foundation.home.dir;
  for (const [id, grant] of grants.entries()) {
    if (grant.lifts.every((lift) => 'targets' in lift)) continue;
    const call = await callOf(foundation, grant);
    const lifts = (grant.lifts as unknown as SentenceLift[]).map((lift): Lift => {
      const { rule, key } = lift;
      if (!/^[a-z-]+: /.test(key)) {
        const when = key.startsWith('[')
          ? ((JSON.parse(key) as (string | null)[])[1] ?? undefined)
          : undefined;
        return { rule, targets: [{ kind: 'rule', when }] };
      }
      return { rule, targets: call ? targetsOf(rule, call, home) : targetsSaid(lift, grant, home) };
    });
    await grants.set(id, { ...grant, lifts });
  }
}
