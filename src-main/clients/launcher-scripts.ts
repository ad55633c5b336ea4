import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../syntax/shell-quoting';
import type { Home } from '../system/home';

/** A way to run the command: Node, or Electron as Node, and the script. */
export interface Program {
  runtime: string;
  cli: string;
}

const PURPOSE = 'Written by Holdpoint. Agent clients start their servers and hooks through it.';

/** These are meant for the server, and the packaged app drops them. The command puts them back. */
const KEPT = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];

/** A shell cannot see inside an asar archive. */
const onDisk = (cli: string): string => cli.replace(/(?<=\.asar)[\\/].*/, '');

function gone(home: Home): string {
  return (
    'holdpoint: Holdpoint is no longer installed. Install it or Node again and run this command with ' +
    `setup --undo, or copy your configs back from ${join(home.dir, 'setup')}`
  );
}

// Both end with 2, which every client takes from a hook as "block". Neither ever runs a server by itself.

export function shellScript(programs: Program[], home: Home): string {
  const attempts = programs.map(({ runtime, cli }) => {
    const [program, script] = [shellWord(runtime), shellWord(cli)];
    const present = runtime.startsWith('/') ? `[ -x ${program} ]` : `command -v ${program} >/dev/null`;
    return `${present} && [ -f ${shellWord(onDisk(cli))} ] &&\n  exec ${program} ${script} --home ${shellWord(home.dir)} "$@"`;
  });
  return [
    // dash drops variables with names such as `api-key`. With -p, bash reads no start-up file.
    existsSync('/bin/bash') ? '#!/bin/bash -p' : '#!/bin/sh',
    `# ${PURPOSE}`,
    ...KEPT.map((name) => `export HOLDPOINT_KEPT_${name}="$${name}"`),
    'unset NODE_OPTIONS',
    'export ELECTRON_RUN_AS_NODE=1',
    ...attempts,
    `echo ${shellWord(gone(home))} >&2`,
    'exit 2',
    '',
  ].join('\n');
}

export function batchScript(programs: Program[], home: Home): string {
  // cmd reads a batch file in the console's code page. The user's own folder, which is where other letters
  // usually are, comes through whole as a variable.
  const spell = (text: string): string =>
    text.replaceAll('%', '%%').replaceAll(process.env.USERPROFILE ?? '\0', '%USERPROFILE%');
  const attempts = programs.flatMap(({ runtime, cli }, index) => [
    runtime === 'node'
      ? `where /q node || goto skip${index}`
      : `if not exist "${spell(runtime)}" goto skip${index}`,
    `if not exist "${spell(onDisk(cli))}" goto skip${index}`,
    `"${spell(runtime)}" "${spell(cli)}" --home "${spell(home.dir)}" %*`,
    'exit /b %errorlevel%',
    `:skip${index}`,
  ]);
  const start = [
    '@echo off',
    `rem ${PURPOSE}`,
    'setlocal',
    ...KEPT.map((name) => `set "HOLDPOINT_KEPT_${name}=%${name}%"`),
    'set NODE_OPTIONS=',
    'set ELECTRON_RUN_AS_NODE=1',
  ];
  return [...start, ...attempts, `echo "${spell(gone(home))}" 1>&2`, 'exit /b 2', ''].join('\r\n');
}
