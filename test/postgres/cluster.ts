// A cluster for the test file that imports this, reached only through a socket in its own folder.
// Needs PostgreSQL 15 or later: the one that `pg_config` names, or the programs in POSTGRES_BIN.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';

export const BIN =
  process.env.POSTGRES_BIN ?? execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
// PostgreSQL refuses to run as root.
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
export const folder = mkdtempSync(join(tmpdir(), 'holdpoint-postgres-'));
const data = join(folder, 'data');

const run = (program, ...args) =>
  spawnSync(join(BIN, program), args, { ...USER, cwd: folder, env: {}, encoding: 'utf8' });
export const psql = (...commands) =>
  run(
    'psql',
    '-XAt',
    '-h',
    folder,
    '-U',
    'postgres',
    '-v',
    'ON_ERROR_STOP=1',
    ...commands.map((sql) => `-c${sql}`),
  );
export const succeeds = ({ status, stderr }) => expect(status, stderr).toBe(0);

beforeAll(() => {
  if (USER.uid) chmodSync(folder, 0o777);
  succeeds(run('initdb', '-D', data, '-U', 'postgres', '-E', 'UTF8', '--no-sync'));
  const options = `-k ${folder} -c listen_addresses= -c unix_socket_permissions=0700`;
  succeeds(run('pg_ctl', 'start', '-D', data, '-l', 'log', '-o', options));
});

afterAll(() => {
  run('pg_ctl', 'stop', '-D', data, '-m', 'immediate');
  rmSync(folder, { recursive: true });
});
