import { EventEmitter } from 'node:events';
import { seatsAsked } from '../approvers/seating';
import { summarise } from '../cautions/summary';
import type { RequestSummary } from '../contract/operations/requests';
import { OWNER } from '../contract/requests';
import type { Services } from '../reviewer/services';

/** The pending requests that the owner can still decide, oldest first. */
export class Waiting extends EventEmitter<{ change: [] }> {
  requests: RequestSummary[] = [];
  #reads = 0;

  constructor(private readonly services: Services) {
    super();
  }

  start(): void {
    this.services.gate.ledger.on('written', () => this.#read());
    this.#read();
  }

  #read(): void {
    const read = ++this.#reads;
    const { gate, config } = this.services;
    const pending = gate.ledger
      .live()
      .filter((request) => seatsAsked(config.current, request).includes(OWNER));
    const summaries = pending.map(async (request) => {
      const summary = await summarise(this.services, request);
      // A count that comes in time starts a newer read.
      await gate.priorStore.countedOrLate(request.id);
      return summary;
    });
    Promise.all(summaries).then(
      (requests) => {
        if (read !== this.#reads) return;
        this.requests = requests;
        this.emit('change');
      },
      // A store that cannot be read raises its own alert.
      () => {},
    );
  }
}
