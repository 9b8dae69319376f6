import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { StatementError } from "../../engine/errors/statement-error.ts";

const FREE_FAILURES = 3;
const FIRST_DELAY_MS = 125;
const MAX_DELAY_MS = 1000;
const FAILURES_KEPT_MS = 60_000;
const MAX_REMEMBERED = 10_000;
const MAX_WAITING_FOR_LOGIN = 8;
const MAX_WAITING_FOR_ADDRESS = 256;

/**
 * Rations the slow password check. Failures delay only the next guess at that login from that address, so nobody is ever
 * locked out. Addresses take turns at a single hash, so none can starve the others or fill the machine.
 */
export class Throttle {
  readonly #failures = new LRUCache<string, number>({ max: MAX_REMEMBERED, ttl: FAILURES_KEPT_MS });
  readonly #byLogin = new Lines(MAX_WAITING_FOR_LOGIN);
  readonly #byAddress = new Lines(MAX_WAITING_FOR_ADDRESS);
  readonly #overall = new Lines(Number.POSITIVE_INFINITY);
  readonly #pause: (ms: number) => Promise<unknown>;

  constructor(pause: (ms: number) => Promise<unknown> = sleep) {
    this.#pause = pause;
  }

  check(address: string, name: string, verify: () => Promise<boolean>): Promise<boolean> {
    const line = `${address} ${name.toLowerCase()}`;
    return this.#byLogin.join(line, async () => {
      if (await this.#byAddress.join(address, () => this.#overall.join("", verify))) return true;
      const failures = (this.#failures.get(line) ?? 0) + 1;
      this.#failures.set(line, failures);
      if (failures > FREE_FAILURES) {
        await this.#pause(Math.min(FIRST_DELAY_MS * 2 ** (failures - FREE_FAILURES - 1), MAX_DELAY_MS));
      }
      return false;
    });
  }
}

/** Named lines, in each of which work is done one piece at a time. */
class Lines {
  readonly #maxLength: number;
  readonly #lines = new Map<string, { length: number; last: Promise<unknown> }>();

  constructor(maxLength: number) {
    this.#maxLength = maxLength;
  }

  async join<T>(name: string, work: () => Promise<T>): Promise<T> {
    const line = this.#lines.get(name) ?? { length: 0, last: Promise.resolve() };
    if (line.length >= this.#maxLength) {
      throw new StatementError("too_many_login_failures", {
        message: "Too many passwords from this address are waiting to be checked.",
        hint: "Try again in a moment, or use a token.",
      });
    }
    const turn = line.last.then(work);
    line.last = Promise.allSettled([turn]);
    line.length += 1;
    this.#lines.set(name, line);
    try {
      return await turn;
    } finally {
      line.length -= 1;
      if (line.length === 0) this.#lines.delete(name);
    }
  }
}
