// Saves what a call could destroy. This runs beside the agent, in the hook or in `wrap`, and is loaded only then.
import { dirname } from 'node:path';
import { messageOf } from '../contract/refusal';
import type { SaveOrder, SaveOutcome, Unsaved } from '../contract/saves';
import { isUnder } from '../syntax/paths';
import type { Home } from '../system/home';
import { Capture } from './capture';
import { codeOf } from './disk';
import { Room } from './room';
import { realFolder, Selection } from './selection';
import { isSweepDue, sweep } from './sweep';
import { Vault } from './vault';

function nothingSaved(
  { roots, named, remotes }: SaveOrder,
  why: Unsaved['why'],
  detail?: string,
): SaveOutcome {
  const places = [...roots, ...named.map(({ path, glob }) => (glob ? dirname(path) : path))];
  const first = [...new Set([...places, ...remotes.map(({ folder }) => folder)])].map((path) => ({
    path,
    why,
    detail,
  }));
  return { unsaved: { first, count: first.length } };
}

/** It never rejects: what could not be saved is in the outcome. The save is on disk once it resolves. */
export async function save(home: Home, order: SaveOrder): Promise<SaveOutcome> {
  const { roots, named, limits } = order;
  const project = order.project && (realFolder(order.project) ?? order.project);
  try {
    const vault = await Vault.open(home.saves);
    if (project && vault.leftOut.some((folder) => isUnder(project, folder))) {
      return nothingSaved(order, 'off');
    }
    const outcome = await vault.turns.adding(() => {
      const series = JSON.stringify([project, roots.length > 0 ? roots : named.map(({ path }) => path)]);
      const capture = new Capture(vault, new Room(vault.dir, limits), series);
      const selection = new Selection(realFolder(home.dir) ?? home.dir);
      for (const root of roots) selection.addRoot(root);
      for (const question of named) selection.addNamed(question);
      return capture.save(selection, { ...order, project });
    });
    // If it fails, the next save tries again.
    if (isSweepDue(vault, limits)) await sweep(vault, { limits, spared: outcome.id }).catch(() => {});
    return outcome;
  } catch (error) {
    return codeOf(error) === 'ENOSPC'
      ? nothingSaved(order, 'disk')
      : nothingSaved(order, 'failed', messageOf(error));
  }
}
