import type { Handler, Queue, Reading } from "./contenders/contender.ts";
import { Ledger } from "./ledger.ts";
import { elapsedMs, inParallel, times } from "./measure.ts";

const STALL_MS = 30_000;

export interface Sending {
  /** Each has keys of its own, so a queue's keys must divide among them. */
  readonly clients: number;
  readonly batch: number;
  /** Whether a request keeps to one key. Otherwise it is spread over the client's keys. */
  readonly hasOneKey?: boolean;
}

export const SINGLE_SENDS: Sending = { clients: 32, batch: 1 };
export const BATCHED_SENDS: Sending = { clients: 4, batch: 100 };
export const SINGLE_RECEIVES: Reading = { readers: 8, top: 1 };
export const BATCHED_RECEIVES: Reading = { readers: 4, top: 100 };

/** Load on one queue, with every message accounted for. Rates are messages a second. */
export class Traffic {
  readonly queue: Queue;
  readonly ledger: Ledger;
  readonly #turns: number[] = [];

  constructor(queue: Queue) {
    this.queue = queue;
    this.ledger = new Ledger(queue.isOrdered);
  }

  /** One request. The client takes its keys in turn. */
  sendOnce({ clients, batch, hasOneKey }: Sending, client: number): Promise<unknown> {
    const turn = this.#turns[client] ?? 0;
    this.#turns[client] = turn + (hasOneKey ? 1 : batch);
    const keyAt = (index: number): number => (client + (turn + index) * clients) % this.queue.keys;
    return this.queue.send(times(batch, (index) => this.ledger.issue(keyAt(hasOneKey ? 0 : index))));
  }

  async send(sending: Sending, total: number): Promise<number> {
    let unsent = total;
    const ms = await elapsedMs(() =>
      inParallel(sending.clients, async (client) => {
        while (unsent > 0) {
          const batch = Math.min(sending.batch, unsent);
          unsent -= batch;
          await this.sendOnce({ ...sending, batch }, client);
        }
      }),
    );
    return (total / ms) * 1000;
  }

  receive(reading: Reading, total = this.ledger.outstanding, limitMs?: number): Promise<number> {
    const read: Reader = (handle, stop) => this.queue.read(reading, handle, stop);
    return receiveRate(read, (body) => this.ledger.receive(body), total, limitMs);
  }

  /** Throws unless the queue holds just what was sent and not received. */
  async verify(): Promise<void> {
    const [found, expected] = [await this.queue.depth(), this.ledger.outstanding];
    if (found !== expected) throw new Error(`${found} messages are queued, where ${expected} should be.`);
  }
}

export type Reader = (handle: Handler, stop: AbortSignal) => Promise<void>;

/** Reads until `total` have been handed over, or `limitMs` is up. The readers' last commits are awaited but not timed. */
export async function receiveRate(read: Reader, handle: Handler, total: number, limitMs?: number): Promise<number> {
  const stop = new AbortController();
  const start = performance.now();
  let received = 0;
  let rate: number | undefined;
  const finish = (): void => {
    rate ??= (received / (performance.now() - start)) * 1000;
    stop.abort();
  };

  let receivedBefore = 0;
  const watchdog = setInterval(() => {
    if (received === receivedBefore) stop.abort();
    receivedBefore = received;
  }, STALL_MS);
  const limit = limitMs === undefined ? undefined : setTimeout(finish, limitMs);
  // Kept here, since a job queue would take a handler's error as a reason to retry.
  let failure: unknown;
  try {
    await read((body) => {
      try {
        handle(body);
      } catch (error) {
        failure ??= error;
        stop.abort();
      }
      received += 1;
      if (received === total) finish();
    }, stop.signal);
  } finally {
    stop.abort();
    clearInterval(watchdog);
    clearTimeout(limit);
  }
  if (failure) throw failure;
  if (rate === undefined) throw new Error(`Only ${received} of ${total} messages turned up.`);
  return rate;
}
