import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { digestOf } from '../../src-main/clients/journal';
// What the first release left of one config, and in its home, after each of these histories.
import HISTORIES from '../fixtures/damaged-opencode.json';
import { configFile, launcherOf } from '../support/client-configs';
import { test } from '../support/test';

const ORIGINAL = Object.values(HISTORIES['set up'].journal)[0];
const COMMANDS = Object.fromEntries(
  Object.entries(JSON.parse(ORIGINAL).mcp).map(([name, { command }]) => [name, command]),
);
const ADDED = { e: ['node', 'e.js'], f: ['uvx', '--from', 'git', '--quiet', '--isolated', 'f', '--verbose'] };

function damagedBy(scratch, history) {
  const config = configFile(scratch, '.config/opencode/opencode.json');
  const here = (text) => text.replaceAll('$LAUNCHER', launcherOf(scratch)).replaceAll('$FILE', config.path);
  config.write(here(HISTORIES[history].config));
  const folder = join(scratch.home, 'setup', `opencode-${hash('sha256', config.path).slice(0, 12)}`);
  rmSync(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries(HISTORIES[history].journal)) {
    configFile(scratch, join(folder, name), here(text).replace('$DIGEST', digestOf(config.text())));
  }
  return config;
}

function edit(config, change) {
  const value = config.json();
  change(value.mcp);
  config.write(value);
}

const commandsOf = (config, wrapped = false) =>
  Object.fromEntries(
    Object.entries(config.json().mcp).map(([name, { command }]) => [
      name,
      wrapped ? command.slice(command.indexOf('--') + 1) : command,
    ]),
  );

async function setup(scratch, ...flags) {
  const { code, stdout } = await scratch.run(['setup', '--yes', '--json', '--client', 'opencode', ...flags]);
  expect(code, stdout).toBe(0);
  return JSON.parse(stdout);
}

async function faults(scratch) {
  const { findings } = JSON.parse((await scratch.run(['doctor', '--json'])).stdout);
  return findings.filter(({ level, client }) => level === 'fault' && client);
}
const broken = async (scratch) =>
  (await faults(scratch)).flatMap(({ problem }) => /"(\w+)" is broken/.exec(problem)?.[1] ?? []);

test.for(Object.keys(HISTORIES))(
  'a config that was %s is found damaged, and mended',
  async (history, { scratch }) => {
    const config = damagedBy(scratch, history);
    const more = history.endsWith('servers');
    const commands = { ...COMMANDS, ...(more && ADDED) };
    expect(await broken(scratch)).toEqual(more ? ['b', 'c', 'd', 'f'] : ['b', 'c', 'd']);
    await setup(scratch);
    expect(commandsOf(config, true)).toEqual(commands);
    expect(await faults(scratch)).toEqual([]);
    await setup(scratch, '--undo');
    expect(commandsOf(config)).toEqual(commands);
    if (history === 'set up') expect(config.text()).toBe(ORIGINAL);

    damagedBy(scratch, history);
    await setup(scratch, '--undo');
    expect(commandsOf(config)).toEqual(commands);
  },
);

test('mending keeps what the person has changed since', async ({ scratch }) => {
  const config = damagedBy(scratch, 'set up');
  edit(config, (servers) => {
    delete servers.a;
    servers.b.command.push('bunx', 'b');
    servers.renamed = { ...servers.c, enabled: false };
    delete servers.c;
    servers.d.command.splice(-1, 1, 'd:2', '--verbose');
    servers.d.environment = { MODE: 'live', MORE: 'x' };
    servers.e = { type: 'local', command: ADDED.e };
  });
  config.write(`${config.text()}// Mine.\n`);
  expect(await broken(scratch)).toEqual(['d', 'renamed']);
  await setup(scratch);
  await setup(scratch, '--undo');
  expect(JSON.parse(config.text().replace(/\/\/ Mine\.\n$/, '')).mcp).toEqual({
    b: { type: 'local', command: ['bunx', 'b'] },
    renamed: { type: 'local', command: COMMANDS.c, enabled: false },
    d: {
      type: 'local',
      command: [...COMMANDS.d.slice(0, -1), 'd:2', '--verbose'],
      environment: { MODE: 'live', MORE: 'x' },
    },
    e: { type: 'local', command: ADDED.e },
  });
  expect(config.text()).toContain('// Mine.');
});

test('a command that the person shortens is not taken for damage', async ({ scratch }) => {
  const config = configFile(scratch, '.config/opencode/opencode.json', {
    mcp: { a: { type: 'local', command: ['docker', 'run', '-i', '--rm', 'image', 'node', 'a.js'] } },
  });
  await setup(scratch);
  edit(config, ({ a }) => a.command.splice(5, 5));
  expect(await faults(scratch)).toEqual([]);
  expect((await setup(scratch)).changes).toEqual([]);
});

test('with no backup, a server that has no command is a fault, and setup says why it is left', async ({
  scratch,
}) => {
  damagedBy(scratch, 'set up');
  rmSync(join(scratch.home, 'setup'), { recursive: true });
  for (const flags of [[], ['--undo']]) {
    expect((await setup(scratch, ...flags)).skipped).toMatchObject([{ name: 'b' }, { name: 'c' }]);
  }
  expect(await broken(scratch)).toEqual(['b', 'c']);
});
