import { traitsOf } from '../../contract/caller-traits';
import type { Caller } from '../../contract/calls';
import { clientOf } from '../../contract/client-names';
import { MAX_CONNECTIONS } from '../../contract/limits';
import type { Agent, ListedAgent } from '../../contract/operations/status';
import { isOpen } from '../../contract/requests';
import type { Brakes } from '../deciding/brakes';
import type { Foundation } from '../foundation';
import { agentKey } from '../identity';
import type { Ledger } from '../ledger/ledger';
import type { Peer } from './peer';

/** A hook connects for one call at a time, so nothing says when its agent has gone. */
const HOOK_MEMORY_MS = 60 * 60 * 1000;

interface AgentsParts extends Pick<Foundation, 'clock' | 'changes'> {
  ledger: Ledger;
  brakes: Brakes;
  peers: ReadonlySet<Peer>;
}

/** The agents that a person might want to stop or resume. */
export class Agents {
  /** The last call of each hook's agent, oldest first. */
  readonly #hooks = new Map<string, { caller: Caller; at: number }>();

  constructor(private readonly parts: AgentsParts) {}

  hookCalled(caller: Caller): void {
    const { clock, changes } = this.parts;
    const [key, at] = [`${caller.client} ${caller.project}`, clock.wall()];
    const wasListed = at - (this.#hooks.get(key)?.at ?? -Infinity) < HOOK_MEMORY_MS;
    this.#hooks.delete(key);
    this.#hooks.set(key, { caller, at });
    if (this.#hooks.size > MAX_CONNECTIONS) this.#hooks.delete(this.#hooks.keys().next().value!);
    if (!wasListed) changes.changed('status');
  }

  /** The connected relays, and then the hooks that have called lately. */
  callers(): Caller[] {
    const since = this.parts.clock.wall() - HOOK_MEMORY_MS;
    return [
      ...Array.from(this.parts.peers, (peer) => peer.caller).filter(
        (caller) => traitsOf(caller).staysConnected,
      ),
      ...[...this.#hooks.values()].filter(({ at }) => at > since).map(({ caller }) => caller),
    ];
  }

  /** Each agent that is there, has a request open or is stopped, once. */
  list(): ListedAgent[] {
    const { brakes, ledger } = this.parts;
    const callers = this.callers();
    const { stopped } = brakes.applied;
    const waiting = ledger.live().flatMap(({ state, caller }) => (isOpen(state) ? caller : []));
    const listed = new Map<string, ListedAgent>();
    const entryOf = (agent: Agent): ListedAgent => {
      const key = agentKey(agent);
      const { client, project } = agent;
      const entry = listed.get(key) ?? {
        client: clientOf(client),
        project,
        stopped: false,
        servers: [],
        hook: false,
      };
      listed.set(key, entry);
      return entry;
    };
    for (const caller of callers) {
      const entry = entryOf(caller);
      if (traitsOf(caller).usesClientTools) entry.hook = true;
      else if (!entry.servers.includes(caller.server)) entry.servers.push(caller.server);
    }
    waiting.forEach(entryOf);
    for (const agent of stopped) entryOf(agent).stopped = true;
    return [...listed.values()];
  }
}
