// The reviewer's work on saves. It reads and hashes whole files and waits for Git, so it runs off the gate's thread.
import type { OutputOf } from '../contract/operations';
import type { RestorePreview, SavesFilter } from '../contract/operations/saves';
import type { BranchPlan, FileSide, RestoreRequest, RestoreResult } from '../contract/saves';
import { holdsCredentials } from '../effects/paths/credentials';
import { maskText } from '../evidence/masks';
import { browse } from '../saves/browse';
import { Saves } from '../saves/saves';
import { Vault } from '../saves/vault';
import type { Home } from '../system/home';

const masked = (branch: BranchPlan): BranchPlan => ({ ...branch, subject: maskText(branch.subject) });

export class SavesJobs extends Saves {
  readonly #dir: string;

  constructor(home: Home) {
    super(home);
    this.#dir = home.saves;
  }

  browse(filter: SavesFilter): Promise<OutputOf<'saves.list'>> {
    return browse(Vault.existing(this.#dir), filter);
  }

  async differences(request: RestoreRequest): Promise<OutputOf<'saves.plan'>> {
    const { save, files: all, branches } = await this.plan(request);
    const files = all.filter(({ action }) => action !== 'same' && action !== 'keep');
    return { save, files, branches: branches.map(masked), unchanged: all.length - files.length };
  }

  async preview(request: RestoreRequest, path: string): Promise<RestorePreview> {
    const sides = await this.sides(request, path);
    const withheld = holdsCredentials(path);
    const shown = ({ text, ...side }: FileSide): FileSide =>
      withheld || text === undefined ? side : { ...side, text: maskText(text) };
    const [saved, now] = [shown(sides.saved), sides.now && shown(sides.now)];
    const onlySecretsDiffer = !withheld && saved.text === now?.text && sides.saved.text !== sides.now?.text;
    return { saved, now, withheld, onlySecretsDiffer };
  }

  override async restore(request: RestoreRequest): Promise<RestoreResult> {
    const result = await super.restore(request);
    return { ...result, branches: result.branches.map(masked) };
  }
}
