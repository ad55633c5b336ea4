import type { Caller } from '../../contract/calls';
import type { Agent } from '../../contract/operations/status';
import type { Reviewer } from '../../contract/requests';
import type { DenyVerdict } from '../../contract/verdict';
import type { Collection } from '../../store/documents';
import type { Foundation } from '../foundation';
import { agentKey, sameAgent } from '../identity';
import type { Ledger } from '../ledger/ledger';
import { isWaiting } from '../ledger/lifecycle';

interface Applied {
  blocked: boolean;
  stopped: Agent[];
}

/** "Block everything" and "stop this agent". They outrank every rule, and last until they are lifted. */
export class Brakes {
  readonly #stored: Collection<Applied>;

  constructor(
    private readonly foundation: Pick<Foundation, 'clock' | 'changes' | 'store'>,
    private readonly ledger: Ledger,
  ) {
    this.#stored = foundation.store.documents.collection('brakes');
  }

  get applied(): Applied {
    const { blocked = false, stopped = [] } = this.#stored.get('applied') ?? {};
    // One agent may have been stopped under each of its names.
    return { blocked, stopped: [...new Map(stopped.map((agent) => [agentKey(agent), agent])).values()] };
  }

  against(caller: Caller): DenyVerdict | undefined {
    const applied = this.#stored.get('applied');
    if (applied?.blocked) {
      return {
        outcome: 'auto_denied',
        rule: 'block-everything',
        reason: 'The user has blocked every call. Stop, and wait for them.',
      };
    }
    if (!applied?.stopped.some((agent) => sameAgent(agent, caller))) return undefined;
    return {
      outcome: 'auto_denied',
      rule: 'stop-agent',
      reason: 'The user has stopped this agent. Stop, and wait for them.',
    };
  }

  block(blocked: boolean, reviewer: Reviewer): Promise<void> {
    return this.#change(reviewer, blocked ? 'gate.blocked' : 'gate.unblocked', {}, () => ({ blocked }));
  }

  stop({ client, project }: Agent, stopped: boolean, reviewer: Reviewer): Promise<void> {
    const agent = { client, project };
    return this.#change(reviewer, stopped ? 'agent.stopped' : 'agent.resumed', agent, () => {
      const others = this.applied.stopped.filter((other) => !sameAgent(other, agent));
      return { stopped: stopped ? [...others, agent] : others };
    });
  }

  #change(
    reviewer: Reviewer,
    kind: string,
    about: Partial<Agent>,
    change: () => Partial<Applied>,
  ): Promise<void> {
    const { clock, changes } = this.foundation;
    const actor = reviewer.seat;
    return this.ledger.exclusive(async () => {
      await this.#stored.set('applied', { ...this.applied, ...change() }, { kind, actor, ...about });
      changes.changed('status');
      for (const request of this.ledger.live()) {
        const note = isWaiting(request.state) && this.against(request.caller)?.reason;
        if (!note) continue;
        const decision = { seat: actor, via: reviewer.via, at: clock.wall(), note };
        if (request.state === 'pending') {
          await this.ledger.move(request, 'rejected', { actor, patch: { decision } });
        } else await this.ledger.move(request, 'cancelled', { actor, patch: { ending: note } });
      }
    });
  }
}
