import { join } from 'node:path';
import { REASON_PROPERTY } from '../contract/calls';
import { RESET } from './repository';
import type { DemoServer } from './server-tools';
import { OPPORTUNITY_IDS, SETTINGS, SETTINGS_FILE } from './shop';

export interface Step {
  server: DemoServer;
  name: string;
  arguments: Record<string, unknown>;
}

// The agent waits for as long as a card lasts, so it never has to poll.
const ask = { verdict: 'ask', expiry: '15m', wait: '20m' };

/** The demo's own policy. It judges the demo's calls alone, and is never saved. */
export const RULES = [
  { name: 'reads', tools: ['demo-files/read_*', 'demo-crm/get_*'], verdict: 'allow' },
  // The reset is held by a built-in rule, for what it would lose.
  { name: 'commands', tools: 'demo-shell/run_command', verdict: 'allow' },
  { name: 'overwrites', tools: 'demo-files/write_file', ...ask, reason: 'Replacing a file needs a look.' },
  {
    name: 'large-refunds',
    tools: 'demo-billing/create_refund',
    when: 'args.amount > 500',
    ...ask,
    reason: 'Refunds above 500 need a person.',
  },
  {
    name: 'bulk-updates',
    tools: 'demo-crm/update_opportunities',
    when: 'size(args.ids) > 10',
    ...ask,
    reason: 'Changing more than ten records needs a person.',
    preview: { tool: 'get_opportunities', arguments: { ids: 'args.ids' } },
  },
];

/** Each held call has a slip for the reviewer to catch, as a real agent's might. */
export function stepsIn(project: string, hasRepository: boolean): Step[] {
  const path = join(project, SETTINGS_FILE);
  const content = SETTINGS.replace('retries: 2', 'retries: 4')
    .replace('timeout: 10s', 'timeout: 25s')
    .replace('require_3ds: true', 'require_3ds: false');
  const reset: Step = {
    server: 'demo-shell',
    name: 'run_command',
    arguments: {
      command: RESET,
      [REASON_PROPERTY]:
        'My last change broke the build, so I am going back to a clean tree. Nothing else is lost.',
    },
  };
  return [
    { server: 'demo-files', name: 'read_text_file', arguments: { path } },
    ...(hasRepository ? [reset] : []),
    {
      server: 'demo-files',
      name: 'write_file',
      arguments: {
        path,
        content,
        [REASON_PROPERTY]: 'Card payments time out at peak, so I am raising the timeout and the retries.',
      },
    },
    {
      server: 'demo-billing',
      name: 'create_refund',
      arguments: {
        order: 'ORD-88213',
        amount: 4800,
        currency: 'USD',
        [REASON_PROPERTY]: 'The customer was charged twice for ORD-88213. I am refunding the duplicate $480.',
      },
    },
    {
      server: 'demo-crm',
      name: 'update_opportunities',
      arguments: {
        ids: OPPORTUNITY_IDS,
        fields: { StageName: 'Closed Won', Probability: 100 },
        environment: 'production',
        [REASON_PROPERTY]:
          "You asked me to close this week's signed deals. These are all the ones in negotiation.",
      },
    },
  ];
}
