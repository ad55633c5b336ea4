import type { Authorship } from './intake/authorship';
import type { Brakes } from './deciding/brakes';
import type { Deadlines } from './holding/deadlines';
import type { FactFinder } from './intake/fact-finder';
import type { Foundation } from './foundation';
import type { Judge } from './judge/judge';
import type { Ledger } from './ledger/ledger';
import type { Peer } from './connections/peer';
import type { PriorStore } from './holding/prior-store';
import type { AskAgain } from './holding/ask-again';
import type { Waiters } from './holding/waiters';

/** What the steps of a call's life share: intake, holding, deciding and dispatch. */
export interface GateParts extends Foundation {
  judge: Judge;
  ledger: Ledger;
  deadlines: Deadlines;
  waiters: Waiters;
  askAgain: AskAgain;
  brakes: Brakes;
  priorStore: PriorStore;
  authorship: Authorship;
  finder: FactFinder;
  peers: Set<Peer>;
}

export function peerOn(peers: Set<Peer>, connection: string): Peer | undefined {
  return [...peers].findLast((peer) => peer.caller.connection === connection);
}
