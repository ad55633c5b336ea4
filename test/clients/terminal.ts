// Runs a client's interactive screen under tmux, on a server of the test's own.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { shellWord } from '../../src-main/syntax/shell-quoting';
import { eventually } from '../support/scratch';

const START_MS = 120_000;

export async function openTerminal(scratch, command, env) {
  const options = {
    env: { ...scratch.env, ...env, LANG: 'C.UTF-8', SHELL: '/bin/bash' },
    cwd: scratch.project,
  };
  const server = ['-S', join(scratch.dir, 'tmux'), '-f', '/dev/null', '-u'];
  const tmux = async (...args) => (await promisify(execFile)('tmux', [...server, ...args], options)).stdout;
  // The shell stays, so that the screen can still be read if the client exits.
  const line = `${command.map(shellWord).join(' ')}; read`;
  const shell = Number(await tmux('new-session', '-dP', '-F', '#{pane_pid}', '-x', '160', '-y', '60', line));
  scratch.onDispose(async () => {
    // A client that is only hung up on goes on writing to the scratch home while that is removed.
    process.kill(-shell, 'SIGKILL');
    await tmux('kill-server').catch(() => {});
  });
  const screen = () => tmux('capture-pane', '-p');
  return {
    screen,
    press: (...keys) => tmux('send-keys', ...keys),
    shows: (pattern) =>
      eventually(async () => pattern.test(await screen()), String(pattern), START_MS).catch(async (error) => {
        throw new Error(`${error.message} on this screen:\n${await screen()}`);
      }),
  };
}
