import { existsSync } from 'node:fs';
import { coverageOf } from '../../clients/coverage';
import { Journal } from '../../clients/journal';
import { installLauncher } from '../../clients/launcher';
import { runSetup } from '../../clients/setup';
import type { Survey } from '../../clients/survey';
import { CLIENTS } from '../../clients/table';
import { CLIENT_IDS, type ClientId } from '../../contract/clients';
import { countOf } from '../../contract/counts';
import {
  type ClientCoverage,
  type ServerCoverage,
  type SetupRequest,
  setupRequest,
  type SetupResult,
} from '../../contract/operations/setup';
import { isGateRunning } from '../../system/gate-running';
import { type Home, isNewHome } from '../../system/home';
import { agrees, DIFF_STYLES, plain, styled } from './output';
import { registryHere, surveyHere } from './site';

export interface SetupOptions {
  client?: ClientId[];
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
  hooks?: boolean;
  claudePrompts?: boolean;
  clientPrompts: boolean;
  tracked?: boolean;
  json?: boolean;
}

const TRACKED =
  'Its file is under version control. With --tracked it is changed anyway, and gets a path on this machine.';

const needsTracked = ({ state, wanting }: ServerCoverage): boolean =>
  !wanting && (state === 'unprotected' || state === 'stale');

function protectRequest(clients: ClientCoverage[], options: SetupOptions): SetupRequest {
  const servers = clients.flatMap((client) => client.servers);
  return {
    action: 'protect',
    servers: servers.filter((server) => options.tracked || !needsTracked(server)).map(({ id }) => id),
    quiet: !options.clientPrompts,
    hooks: clients
      .filter(({ hook, hookOutdated }) => hook && (options.hooks || hookOutdated))
      .map(({ id }) => id),
    forwardPrompts: options.claudePrompts,
  };
}

/** Offers the two choices that a flag would otherwise make. */
async function offer(clients: ClientCoverage[], options: SetupOptions): Promise<SetupOptions> {
  const titles = (chosen: ClientCoverage[]): string =>
    new Intl.ListFormat('en').format(chosen.map(({ title }) => title));
  const hookable = clients.filter(({ hook }) => hook === 'absent');
  const asking = clients.filter(
    ({ promptByHand, servers }) => !promptByHand && servers.some(({ state }) => state === 'unprotected'),
  );
  return {
    ...options,
    hooks:
      options.hooks ||
      (hookable.length > 0 && (await agrees(`Also gate the shell and file tools of ${titles(hookable)}?`))),
    clientPrompts:
      options.clientPrompts &&
      !(
        asking.length > 0 &&
        (await agrees(
          `Turn off the prompts of ${titles(asking)} for protected servers, so that you are asked once?`,
        ))
      ),
  };
}

function printChanges({ changes, registered }: SetupResult): void {
  for (const { client, file, diff, warning } of changes) {
    console.log(`${styled('bold', CLIENTS[client].title)}  ${plain(file)}`);
    for (const line of diff.split('\n')) console.log(styled(DIFF_STYLES[line[0]!] ?? 'reset', line));
    if (warning) console.log(styled('yellow', `Warning: ${warning}`));
    console.log();
  }
  for (const { name, url, as, aliases = [] } of registered) {
    console.log(plain(`Registers "${name}" in config.yaml: ${url}`));
    if (as) console.log(plain(`  In rules it is "${as}".`));
    for (const alias of aliases) {
      console.log(plain(`  Ask and deny rules and limits for "${alias}" hold for it too.`));
    }
  }
}

function printExceptions({ skipped, failures }: SetupResult): void {
  for (const { client, name, reason } of skipped) {
    console.log(styled('yellow', `Left alone: ${CLIENTS[client].title}'s "${name}". ${reason}`));
  }
  for (const { file, reason } of failures) {
    console.error(plain(`holdpoint: ${file} was not changed: ${reason}.`));
  }
}

async function printOutcome(
  { home }: Survey,
  { changes, registered }: SetupResult,
  undo: boolean,
): Promise<void> {
  const clients = new Intl.ListFormat('en').format(
    new Set(changes.map(({ client }) => CLIENTS[client].title)),
  );
  console.log(
    plain(`Changed ${countOf(changes.length, 'file')}. Backups are in ${new Journal(home).folder}.`),
  );
  console.log(`Restart ${clients} for this to take effect.`);
  if (!undo && !existsSync(home.autostart) && !(await isGateRunning(home))) {
    console.log('Start Holdpoint too, with holdpoint or holdpoint serve. Calls are refused until then.');
  }
  if (registered.length > 0 && isNewHome(home)) {
    console.log('The desktop app will show you config.yaml. Remote servers connect once you accept it.');
  }
}

/** Returns the exit code. */
export async function setup(home: Home, given: SetupOptions): Promise<number> {
  const survey = await surveyHere(home);
  const chosen = given.client ?? [...CLIENT_IDS];
  const registry = (): ReturnType<typeof registryHere> => registryHere(home);
  const coverage = given.undo
    ? undefined
    : await coverageOf({ ...survey, clients: given.client ?? survey.clients }, (await registry()).servers);
  const clients = coverage?.clients ?? [];
  const interactive = process.stdin.isTTY && !given.yes && !given.dryRun && !given.json;
  const options = interactive ? await offer(clients, given) : given;
  const request = coverage
    ? protectRequest(clients, options)
    : setupRequest.parse({ action: 'undo', clients: chosen });

  async function run(apply: boolean): Promise<SetupResult> {
    const result = await runSetup(survey, request, registry, apply);
    for (const { id, servers } of options.tracked ? [] : clients) {
      const passed = servers.filter(needsTracked);
      result.skipped.push(...passed.map(({ name }) => ({ client: id, name, reason: TRACKED })));
    }
    for (const { file, reason } of survey.unreadable.filter((found) => chosen.includes(found.file.client))) {
      if (!result.failures.some((failure) => failure.file === file.path)) {
        result.failures.push({ client: file.client, file: file.path, reason });
      }
    }
    return result;
  }

  let applied = Boolean(options.yes && !options.dryRun);
  let result = await run(applied);
  if (!options.json) printChanges(result);
  const waiting = !applied && !options.dryRun && result.changes.length > 0;
  if (waiting && interactive && (await agrees('Make these changes?'))) {
    [result, applied] = [await run(true), true];
  }
  // The launcher itself may be all that needs repair.
  if (!waiting && !applied && !options.dryRun && !options.undo && survey.records.length > 0) {
    await installLauncher(home);
  }

  if (options.json) console.log(JSON.stringify({ applied, ...result }, null, 2));
  else {
    printExceptions(result);
    if (result.changes.length > 0 && applied) await printOutcome(survey, result, !coverage);
    else if (result.changes.length === 0) console.log(nothingToDo(clients, options));
  }
  if (waiting && !applied) {
    console.error(`Nothing was changed.${interactive ? '' : ' Add --yes to make these changes.'}`);
  }
  return result.failures.length > 0 || (waiting && !applied) ? 1 : 0;
}

function nothingToDo(clients: ClientCoverage[], { undo }: SetupOptions): string {
  if (undo) return 'Nothing to undo.';
  return clients.some(({ servers }) => servers.length > 0)
    ? 'Nothing to change.'
    : "Found no MCP servers in the clients' configs.";
}
