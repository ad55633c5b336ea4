import type { AcceptedConfig } from '../config/accepted-config';
import type { Store } from '../store/store';
import type { Changes } from '../system/changes';
import type { Clock } from '../system/clock';
import type { Home } from '../system/home';

/** What every part from the gate up is built on. */
export interface Foundation {
  home: Home;
  clock: Clock;
  changes: Changes;
  store: Store;
  config: AcceptedConfig;
  /** The dashboard's address, with no trailing slash, as it is given to agents and approvers. */
  dashboardUrl(): string;
}

export function requestLink(foundation: Pick<Foundation, 'dashboardUrl'>, id: string): string {
  return `${foundation.dashboardUrl()}/#/requests/${id}`;
}
