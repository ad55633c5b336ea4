// `npm run soak [-- SEED]`: the seeded proofs of `npm test`, at full length.
import { randomInt } from 'node:crypto';
import { main, run, say } from './prepare/commands.js';
import { build, installNpmPackages } from './prepare/project.js';

const PROOFS = [
  'unit/exact-json',
  'unit/lines',
  'unit/damaged-configs',
  'integration/lifecycle-model',
  'integration/kills',
  'integration/faults',
  'integration/limits',
  'integration/saves-proofs',
];

await main(() => {
  const seed = process.argv[2] ?? String(randomInt(2 ** 30));
  if (!/^\d+$/.test(seed)) throw new Error('The seed must be a whole number.');
  installNpmPackages();
  build();
  say(`soaking with seed ${seed}. To repeat it: npm run soak -- ${seed}`);
  const files = PROOFS.map((name) => `test/${name}.test.ts`);
  run(
    process.execPath,
    ['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=600000', '--no-file-parallelism', ...files],
    {
      stdio: 'inherit',
      env: { ...process.env, SOAK_SEED: seed },
    },
  );
});
