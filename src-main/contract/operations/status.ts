import { z } from 'zod';
import type { Caller } from '../calls';
import type { Alert } from '../changes';
import { operation } from './operation';

/** An agent is one client in one project, whichever servers it calls and whichever of its names it gives. */
const agent = z.object({ client: z.string(), project: z.string().nullable() });

export type Agent = z.infer<typeof agent>;

export interface ListedAgent extends Agent {
  stopped: boolean;
  /** Those that it is connected to. */
  servers: string[];
  /** Whether its hook has called lately. */
  hook: boolean;
}

export interface Status {
  version: string;
  seat: string;
  desktop: boolean;
  home: string;
  dashboard: string;
  blocked: boolean;
  stopped: Agent[];
  agents: ListedAgent[];
  connections: Caller[];
  alerts: Alert[];
  hasPassphrase: boolean;
}

export const statusOperations = {
  'status.get': operation(z.object({}), 'seat').gives<Status>(),
  'alerts.dismiss': operation(z.object({ key: z.string() })).gives(),
  /** "Block everything": rejects what is open and denies every call until it is lifted. */
  'gate.block': operation(z.object({ blocked: z.boolean() })).gives(),
  /** "Stop this agent": the same, for one agent. */
  'gate.stopAgent': operation(agent.extend({ stopped: z.boolean() })).gives(),
};
