import { setTimeout as sleep } from "node:timers/promises";
import { StatementError } from "../errors/statement-error.ts";
import type { Limiter } from "../limits/limiter.ts";
import type { Connection } from "./connection.ts";
import type { Connector } from "./connector.ts";
import { lastRows, type Query, type TextRow } from "./query.ts";
import { MINIMUM_POOL_SIZE } from "./requirements.ts";

/**
 * How long a borrower may keep a connection, which decides how much of the pool its kind may fill.
 *
 * - `brief`: never waits for a lock. SENDs, RECEIVEs and background work; may use every connection.
 * - `statement`: one statement of a user's, which may be slow.
 * - `transaction`: until a user decides to end it.
 */
export type Use = "brief" | "statement" | "transaction";

/** Requests and background work keep to opposite ends of the idle connections, so that each finds its own plans there. */
type End = "warm" | "cold";

/** However steadily its line moves, nobody waits longer than this for a connection. */
const LONGEST_WAIT_MS = 30_000;
const CANCEL_REPEAT_MS = 200;

interface Borrower {
  readonly use: Use;
  readonly ticket: number;
  readonly admit: () => void;
}

export class Pool {
  readonly #connector: Connector;
  readonly #limiter: Limiter;
  readonly #size: number;
  readonly #maxTransactions: number;
  /** Each kind of use leaves this many connections to the kinds that are quicker than it. */
  readonly #reserve: number;
  readonly #idle: Connection[] = [];
  readonly #lent = new Map<Connection, Use>();
  /** Those that have been taken over, until one of their two borrowers lets go. */
  readonly #shared = new Set<Connection>();
  readonly #inUse: Record<Use, number> = { brief: 0, statement: 0, transaction: 0 };
  readonly #waiting: Record<Use, Set<Borrower>> = { brief: new Set(), statement: new Set(), transaction: new Set() };
  /** When each line last moved. */
  readonly #movedAtMs: Record<Use, number> = { brief: 0, statement: 0, transaction: 0 };
  #nextTicket = 0;
  #isClosed = false;

  constructor(connector: Connector, size: number, limiter: Limiter) {
    this.#limiter = limiter;
    this.#connector = connector;
    this.#size = Math.max(size, MINIMUM_POOL_SIZE);
    this.#reserve = Math.max(1, Math.floor(this.#size / 8));
    this.#maxTransactions = Math.min(this.#size - 2 * this.#reserve, limiter.limits.maxTransactions ?? this.#size);
  }

  /** For the metrics. */
  get usage(): { readonly size: number; readonly inUse: Readonly<Record<Use, number>>; readonly waiting: number } {
    const waiting = Object.values(this.#waiting).reduce((sum, line) => sum + line.size, 0);
    return { size: this.#size, inUse: this.#inUse, waiting };
  }

  get isInUse(): boolean {
    return this.#lent.size > 0;
  }

  get isContended(): boolean {
    const { brief, statement, transaction } = this.#waiting;
    return brief.size + statement.size + transaction.size > 0;
  }

  /** Runs one query of Parley's own, which commits by itself. */
  async query(query: Query): Promise<TextRow[]> {
    return lastRows(await this.borrow("brief", undefined, (connection) => connection.run([query]), "cold"));
  }

  async borrow<T>(
    use: Use,
    signal: AbortSignal | undefined,
    work: (connection: Connection) => Promise<T>,
    end: End = "warm",
  ): Promise<T> {
    const connection = await this.acquire(use, signal, end);
    try {
      return await work(connection);
    } finally {
      this.release(connection, end);
    }
  }

  /** False when long-lived borrowers have filled their share, so that `acquire` could wait for a user. */
  hasRoomForTransaction(): boolean {
    return this.#inUse.transaction < this.#maxTransactions;
  }

  async acquire(use: Use, signal?: AbortSignal, end: End = "warm"): Promise<Connection> {
    if (this.#isClosed) throw new StatementError("server_stopping", { message: "The server is stopping." });
    signal?.throwIfAborted();
    if (this.#admits(use)) this.#inUse[use] += 1;
    else await this.#waitForTurn(use, signal);
    try {
      let connection: Connection | undefined;
      do connection = end === "warm" ? this.#idle.pop() : this.#idle.shift();
      while (connection?.isLost);
      connection ??= await this.#connector.open();
      this.#lent.set(connection, use);
      return connection;
    } catch (error) {
      this.#vacate(use);
      throw error;
    }
  }

  /** Lends a transaction a connection on which a brief borrower's last round trip is still running, if nobody waits for one. */
  takeOver(connection: Connection): boolean {
    const isBrief = this.#lent.get(connection) === "brief" && !connection.isPooled && !connection.isLost;
    if (!isBrief || this.isContended || !this.#hasShareFor("transaction")) return false;
    this.#lent.set(connection, "transaction");
    this.#shared.add(connection);
    this.#inUse.brief -= 1;
    this.#inUse.transaction += 1;
    return true;
  }

  release(connection: Connection, end: End = "warm"): void {
    const use = this.#lent.get(connection);
    if (use === undefined || this.#shared.delete(connection)) return;
    this.#lent.delete(connection);
    if (this.#isClosed) void connection.close();
    else if (!connection.isLost) this.#idle[end === "warm" ? "push" : "unshift"](connection);
    this.#vacate(use);
  }

  /** Awaits work that is running on `connection`, cancelling it in PostgreSQL when `signal` fires or its rows overflow. */
  async interruptibly<T>(connection: Connection, signal: AbortSignal, work: Promise<T>): Promise<T> {
    let cancelling: Promise<void> | undefined;
    const cancel = (): void => {
      cancelling ??= this.#cancel(connection, work);
    };
    connection.onOverflow = cancel;
    if (signal.aborted) cancel();
    else signal.addEventListener("abort", cancel, { once: true });
    try {
      return await work;
    } catch (error) {
      throw signal.aborted && error instanceof StatementError && error.is("cancelled") ? signal.reason : error;
    } finally {
      signal.removeEventListener("abort", cancel);
      connection.onOverflow = undefined;
      // A cancel still on its way must not hit the connection's next statement.
      if (cancelling) await cancelling;
    }
  }

  /** What broke one connection has probably broken the idle ones, and each would fail a request to show it. */
  dropIdle(): void {
    for (const connection of this.#idle.splice(0)) void connection.close();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#idle.splice(0), ...this.#lent.keys()].map((connection) => connection.close()));
  }

  /** Repeats, because PostgreSQL ignores a cancel that arrives between two statements. */
  async #cancel(connection: Connection, work: Promise<unknown>): Promise<void> {
    const ended = Promise.allSettled([work]);
    do {
      await connection.cancel();
    } while (!(await Promise.race([ended, sleep(CANCEL_REPEAT_MS)])));
  }

  #admits(use: Use): boolean {
    const { brief, statement, transaction } = this.#inUse;
    return brief + statement + transaction < this.#size && this.#hasShareFor(use);
  }

  #hasShareFor(use: Use): boolean {
    const { statement, transaction } = this.#inUse;
    if (use === "brief") return true;
    if (statement + transaction >= this.#size - this.#reserve) return false;
    return use === "statement" || this.hasRoomForTransaction();
  }

  #vacate(use: Use): void {
    this.#inUse[use] -= 1;
    if (!this.isContended) return;
    let next: Borrower | undefined;
    for (const queue of Object.values(this.#waiting)) {
      const [first] = queue;
      if (first && this.#admits(first.use) && first.ticket < (next?.ticket ?? Number.POSITIVE_INFINITY)) next = first;
    }
    next?.admit();
  }

  /** A line that moves is a busy server, and one that stands is an overloaded one. Brief users never hold it up. */
  #waitForTurn(use: Use, signal: AbortSignal | undefined): Promise<void> {
    const { maxWaiters, poolWaitSeconds } = this.#limiter.limits;
    if (use !== "brief" && this.#waiting[use].size >= maxWaiters) throw this.#exhausted();
    const patienceMs = Math.max(poolWaitSeconds * 1000, use === "brief" ? LONGEST_WAIT_MS : 0);
    const deadlineMs = performance.now() + Math.max(patienceMs, LONGEST_WAIT_MS);
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        this.#waiting[use].delete(borrower);
      };
      const giveUp = (): void => {
        leave();
        reject(signal?.aborted ? signal.reason : this.#exhausted());
      };
      const admit = (): void => {
        leave();
        this.#inUse[use] += 1;
        this.#movedAtMs[use] = performance.now();
        resolve();
      };
      const reconsider = (): void => {
        // With room in its own share, it waits only for those ahead of it, of whatever kind.
        const movedAtMs = this.#hasShareFor(use) ? Math.max(...Object.values(this.#movedAtMs)) : this.#movedAtMs[use];
        const leftMs = Math.min(movedAtMs + patienceMs, deadlineMs) - performance.now();
        if (leftMs > 0) timer = setTimeout(reconsider, leftMs);
        else giveUp();
      };
      const borrower: Borrower = { use, ticket: this.#nextTicket++, admit };
      let timer = setTimeout(reconsider, patienceMs);
      signal?.addEventListener("abort", giveUp, { once: true });
      this.#waiting[use].add(borrower);
    });
  }

  #exhausted(): StatementError {
    return new StatementError("too_many_transactions", {
      message: `No PostgreSQL connection came free: ${this.#inUse.transaction} of at most ${this.#maxTransactions} transactions are open, and ${this.#inUse.statement} other statements are running.`,
      hint: "Try again shortly, end transactions sooner, or raise PARLEY_POOL_SIZE and PARLEY_MAX_TRANSACTIONS.",
    });
  }
}
