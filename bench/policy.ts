// What a large policy adds to an allowed call through `holdpoint wrap`, beside a policy of one rule.
import { CLI, Scratch } from '../test/support/scratch';
import { startTrayApp } from './support/app';
import { ECHO_SERVER, SMALL_ARGUMENTS } from './support/workload';
import { lineClient } from './support/line-client';
import { medianMs, report, sideBySide } from './support/measure';

const CONDITIONS = [
  (n) => `args.format == "format-${n}"`,
  (n) => `args.format in ["a-${n}", "b-${n}"]`,
  (n) => `args.text.contains("${n}")`,
  (n) => `args.text.startsWith("${n}")`,
  (n) => `size(args.format) > ${n + 100}`,
];

/** Each policy ends with the rule that allows the call. No other rule matches it. */
const POLICIES = [
  { title: '50 rules on one tool', size: 50, tools: () => 'bench/echo' },
  {
    title: '1,000 rules over 200 tools',
    size: 1000,
    tools: (n) => (n % 200 === 0 ? 'bench/echo' : `server-${n % 20}/tool_${n % 200}*`),
  },
];

const scratches = [];

async function clientUnder(rules) {
  const scratch = new Scratch();
  scratches.push(scratch);
  const all = [...rules, { name: 'bench', tools: 'bench/echo', verdict: 'allow' }];
  await startTrayApp(scratch, JSON.stringify({ rules: all }));
  const command = [process.execPath, CLI, 'wrap', '--name', 'bench', '--', ...ECHO_SERVER];
  const client = lineClient(command, { env: scratch.env, cwd: scratch.project });
  scratch.onDispose(() => client.close());
  await client.open();
  return client;
}

try {
  for (const { title, size, tools } of POLICIES) {
    const rules = Array.from({ length: size - 1 }, (_, n) => ({
      name: `rule-${n}`,
      tools: tools(n),
      when: CONDITIONS[n % CONDITIONS.length](n),
      verdict: 'ask',
    }));
    // Both start afresh, so that neither is the warmer.
    const clients = { 'one rule': await clientUnder([]), holdpoint: await clientUnder(rules) };
    const latency = await sideBySide(
      clients,
      75,
      async (client) => 1000 * (await medianMs(150, () => client.call('echo', SMALL_ARGUMENTS))),
    );
    report(title, 'µs', latency, { against: 'one rule', atMost: 1.2 });
  }
} finally {
  for (const scratch of scratches) await scratch.dispose();
}
