import { expect, test } from 'vitest';
import { Authorship } from '../../src-main/gate/intake/authorship';
import { FactFinder } from '../../src-main/gate/intake/fact-finder';
import { callOf } from '../support/policy';

test.for([[{}], [[{}]], [[{ copies: 1 }]]])(
  'an approved call ends if the second look answers %j',
  async ([answers]) => {
    const shown = { ...callOf('run_command', { command: 'git reset --hard' }), facts: {} };
    const finder = new FactFinder({ callOf: async () => shown }, new Authorship());
    expect(await finder.changeSince({}, { look: async () => answers })).toMatch(
      /could not be looked at again/,
    );
  },
);
