import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { configSchema } from '../config/schema';
import { Refusal } from '../contract/refusal';
import type { HeldRequest, Reviewer } from '../contract/requests';
import type { Foundation } from '../gate/foundation';
import type { Gate } from '../gate/gate';
import type { Judge } from '../gate/judge/judge';
import { DEMO_CLIENT, DemoAgent } from './agent';
import { createRepository } from './repository';
import { RULES, stepsIn } from './script';
import { SCRATCH_PREFIX, SETTINGS, SETTINGS_FILE } from './shop';

interface Stage extends Foundation {
  gate: Gate;
  judge: Judge;
}

let running = false;

function createProject(): string {
  const project = join(realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX))), 'storefront');
  mkdirSync(project);
  writeFileSync(join(project, SETTINGS_FILE), SETTINGS);
  return project;
}

/** A demo that ended with the app leaves cards that no agent is waiting on. */
async function withdrawLeftovers(gate: Gate, reviewer: Reviewer): Promise<void> {
  const isLeftover = ({ caller }: HeldRequest): boolean =>
    caller.client === DEMO_CLIENT && basename(dirname(caller.project ?? '')).startsWith(SCRATCH_PREFIX);
  // Those that have ended already refuse, which is as good.
  await Promise.allSettled(
    gate.ledger
      .live()
      .filter(isLeftover)
      .map(({ id }) => gate.decisions.withdraw(id, reviewer)),
  );
}

/** Resolves once a call has been answered or held, so that the cards arrive in the script's order. */
async function answeredOrHeld(gate: Gate, project: string, answer: Promise<unknown>): Promise<void> {
  let onHeld!: (request: HeldRequest) => void;
  const held = new Promise<void>((resolve) => {
    onHeld = ({ caller }) => caller.project === project && resolve();
  });
  gate.intake.on('held', onHeld);
  await Promise.race([answer, held]).finally(() => gate.intake.off('held', onHeld));
}

/** Plays the script through the real gate. It cleans up by itself once every call has its answer. */
export async function startDemo({ home, gate, judge }: Stage, reviewer: Reviewer): Promise<void> {
  if (running) throw new Refusal('conflict', 'The demo is already running. Decide its requests first.');
  if (gate.brakes.applied.blocked) {
    throw new Refusal('conflict', 'Everything is blocked, so the demo cannot run.');
  }
  const { rules } = configSchema.parse({ rules: RULES });
  const project = createProject();
  const agent = new DemoAgent(home, project);
  const endRehearsal = judge.rehearse(project, rules);
  const answers: Promise<unknown>[] = [];
  running = true;
  try {
    await withdrawLeftovers(gate, reviewer);
    const steps = stepsIn(project, await createRepository(project));
    await agent.connect(new Set(steps.map((step) => step.server)));
    for (const step of steps) {
      const answer = agent.call(step);
      answers.push(answer);
      await answeredOrHeld(gate, project, answer);
    }
  } finally {
    void Promise.allSettled(answers).then(async () => {
      running = false;
      await agent.leave();
      endRehearsal();
      // A server removes it as it leaves, but one that never started cannot.
      await rm(dirname(project), { recursive: true, force: true }).catch(() => {});
    });
  }
}
