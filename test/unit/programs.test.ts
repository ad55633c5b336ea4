// Runs the examples that stand beside each entry in the tables of programs.
import { describe, expect, test } from 'vitest';
import { isAct, isChange } from '../../src-main/effects/effect';
import { ENTRIES } from '../../src-main/effects/programs';
import { FILE_PROGRAMS } from '../../src-main/effects/programs/files';
import { Reading } from '../../src-main/effects/reading';

const caller = { kind: 'hook', server: 'claude-code', project: '/srv/app' };
const effectsOf = (command) => new Reading({ caller, tool: 'Bash', args: { command } }).effects;
const actsOf = (command) =>
  effectsOf(command)
    .filter((effect) => isAct(effect) && !effect.local)
    .map(({ kind, says }) => `${kind}: ${says}`);

describe.for(ENTRIES)('$programs $commands', ({ does, matches, ignores }) => {
  test(does.says, () => {
    expect([matches.length > 0, ignores.length > 0]).toEqual([true, true]);
    const act = `${does.kind}: ${does.says}`;
    for (const command of matches) expect(actsOf(command), command).toContain(act);
    for (const command of ignores) expect(actsOf(command), command).not.toContain(act);
  });
});

test.for(FILE_PROGRAMS)('$programs changes the files that its examples say', ({ examples }) => {
  const changesOf = (command) =>
    effectsOf(command)
      .filter(isChange)
      .map(({ kind, how = kind, path, recursive }) => `${how} ${path.text}${recursive ? '/**' : ''}`)
      .join(', ');
  expect(Object.fromEntries(Object.keys(examples).map((command) => [command, changesOf(command)]))).toEqual(
    examples,
  );
});
