// Saves made in this process, and what is on a disk to compare them with.
import { hash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { savesSchema } from '../../src-main/config/saves-schema';
import { save } from '../../src-main/saves/save';
import { Saves } from '../../src-main/saves/saves';
import { locateHome } from '../../src-main/system/home';

export const LIMITS = { ...savesSchema.parse({}), minFree: 0 };

const shown = (bytes) => (bytes.length > 2000 ? hash('sha256', bytes) : bytes.toString('latin1'));

/** Every file and link under a folder, as its mode and bytes. */
export function treeOf(folder, skipped = ['.git'], prefix = '') {
  return Object.fromEntries(
    readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (skipped.includes(name)) return [];
      if (stats.isDirectory()) return Object.entries(treeOf(path, skipped, `${prefix}${name}/`));
      if (stats.isSymbolicLink()) return [[prefix + name, `link to ${readlinkSync(path)}`]];
      return [[prefix + name, `${(stats.mode & 0o777).toString(8)} ${shown(readFileSync(path))}`]];
    }),
  );
}

export function orderFor(project, { limits = {}, ...rest } = {}) {
  const limited = { ...LIMITS, ...limits };
  return { project, before: 'a test', roots: [project], named: [], remotes: [], limits: limited, ...rest };
}

export function naming(...paths) {
  const question = { kind: 'files', does: 'delete', glob: false, recursive: true, followsLink: false };
  return { roots: [], named: paths.map((path) => ({ ...question, path })) };
}

export function savesOf(scratch) {
  const home = locateHome(scratch.home);
  return Object.assign(new Saves(home), {
    /** Saves the whole project, unless the order says otherwise. */
    make: (order = {}) => save(home, orderFor(order.project ?? scratch.project, order)),
  });
}
