import type { Authorship } from './authorship';
import type { Brakes } from './brakes';
import type { Deadlines } from './deadlines';
import type { FactFinder } from './fact-finder';
import type { Foundation } from './foundation';
import type { Judge } from './judge/judge';
import type { Ledger } from './ledger';
import type { Peer } from './peer';
import type { Priors } from './priors';
import type { Reissues } from './reissues';
import type { Waiters } from './waiters';

/** What the steps of a call's life share: intake, holding, deciding and dispatch. */
export interface GateParts extends Foundation {
  judge: Judge;
  ledger: Ledger;
  deadlines: Deadlines;
  waiters: Waiters;
  reissues: Reissues;
  brakes: Brakes;
  priors: Priors;
  authorship: Authorship;
  finder: FactFinder;
  peers: Set<Peer>;
}

export function peerOn(peers: Set<Peer>, connection: string): Peer | undefined {
  return [...peers].findLast((peer) => peer.caller.connection === connection);
}
