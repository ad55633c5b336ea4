import { titleOf } from '../cautions/glance';
import type { Alert } from '../contract/changes';
import type { InputOf, OperationName } from '../contract/operations';
import type { RequestSummary } from '../contract/operations/requests';
import { OWNER, type Reviewer } from '../contract/requests';
import type { Invoke } from '../reviewer/service';
import { requestRoute } from './launch';
import type { Messenger } from './notifications/messenger';

/** Runs operations as the owner from a place with no room for an error. A refusal becomes a notification. */
export class Actions {
  constructor(
    private readonly invoke: Invoke,
    private readonly via: Reviewer['via'],
    private readonly messenger: Messenger,
  ) {}

  async run<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    about: Pick<Alert, 'title' | 'route'> = { title: 'Holdpoint' },
  ): Promise<void> {
    const answer = await this.invoke(name, input, { seat: OWNER, via: this.via });
    if (!answer.ok) this.messenger.tell({ ...about, body: answer.message });
  }

  /** Names the hash that was on show, so a request that has changed since is refused. */
  decide(request: RequestSummary, decision: 'approve' | 'reject'): Promise<void> {
    const { id, hash } = request;
    const about = { title: titleOf(request), route: requestRoute(id) };
    return this.run('requests.decide', { id, hash, decision }, about);
  }
}
