import { whyUnsaved } from '../../contract/saves';
import { isChange } from '../../effects/effect';
import { isOthersWork } from '../../effects/stakes/stake';
import { unsavedOf } from '../../effects/stakes/unsaved';
import { type BuiltInRule, shown } from './rule';

export const unsavedLoss: BuiltInRule = {
  name: 'unsaved-loss',
  title: 'Losses that cannot be saved',
  description:
    "Destroying what would pass once it is saved, such as the agent's own work, when it cannot be.",
  check({ call: { saved }, reading }) {
    if (!saved || saved.unsaved.count === 0) return [];
    const { stakes, effects, territory } = reading;
    // Other rules ask about other people's work, saved or not.
    const lost = stakes.filter(({ loss }) => !isOthersWork(loss)).flatMap((stake) => unsavedOf(stake, saved));
    const overwritten = effects
      .filter(isChange)
      .filter((effect) => !effect.step && effect.kind === 'write' && effect.how === 'replace')
      .flatMap((effect) => territory.landings(effect, effect.path).map(({ place }) => place));
    const tooLarge = saved.unsaved.first.filter(
      ({ path, why }) => why === 'file-limit' && overwritten.includes(path),
    );
    return [...lost, ...tooLarge].map((unsaved) => {
      const place = territory.fromProject(unsaved.path);
      return {
        reason: `What it destroys in ${shown(place)} cannot be saved first: ${whyUnsaved(unsaved)}.`,
        target: { kind: 'path', act: 'delete', place },
      };
    });
  },
};
