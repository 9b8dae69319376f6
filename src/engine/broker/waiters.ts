import type { GroupEntry } from "./outcome.ts";

/** A WAITFOR that has found nothing yet. It holds no connection. */
export class Waiter {
  /** Known once it has looked. */
  queueId: number | undefined;
  /** The group that its WHERE stands for; without one it takes any message of its queue. */
  group: string | undefined;
  readonly handle: string | undefined;
  /** It may take many groups at once, so news of several wakes it alone, and it passes the turn on. */
  readonly isAcrossGroups: boolean;
  /** Something happened since it last began to look, so that look's "nothing" is out of date. */
  isSignalled = false;
  /** The poll has seen messages that nobody announced. They may lie anywhere in the queue, and be enough for others too. */
  isPrompted = false;
  #wake: (() => void) | undefined;

  constructor(handle: string | undefined, isAcrossGroups: boolean) {
    this.handle = handle;
    this.isAcrossGroups = isAcrossGroups;
  }

  signal(isPrompt = false): void {
    this.isPrompted ||= isPrompt;
    this.isSignalled = true;
    this.#wake?.();
  }

  /** Ends on a signal, after `timeoutMs`, or when `abort` fires. */
  sleep(timeoutMs: number, abort: AbortSignal): Promise<void> {
    if (this.isSignalled || abort.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#wake = undefined;
        clearTimeout(timer);
        abort.removeEventListener("abort", wake);
        resolve();
      };
      const timer = Number.isFinite(timeoutMs) ? setTimeout(wake, timeoutMs) : undefined;
      abort.addEventListener("abort", wake);
      this.#wake = wake;
    });
  }
}

/** Groups are spelt with or without hyphens; see `GroupEntry`. */
function keyOf(group: string): string {
  return group.replaceAll("-", "");
}

interface QueueWaiters {
  /** Longest waiting first. */
  readonly forAny: Set<Waiter>;
  /** By `keyOf`. */
  readonly byGroup: Map<string, Set<Waiter>>;
}

/** A prompt always moves on, in case the first is stuck, as it is while it has no connection. */
function nextToWake(queue: QueueWaiters | undefined, isPrompt: boolean): Waiter | undefined {
  for (const waiter of queue?.forAny ?? [])
    if (!waiter.isSignalled || (!isPrompt && waiter.isAcrossGroups)) return waiter;
  return undefined;
}

/**
 * This server's waiting readers. An event wakes one reader, not all; one that finds an unannounced message, fails, or
 * leaves with a signal unused passes the turn on.
 */
export class Waiters {
  readonly #queues = new Map<number, QueueWaiters>();
  /**
   * A reader learns its queue's id only from its first look, so it cannot be registered under it beforehand. Instead
   * each queue's events are stamped, and the reader compares afterwards.
   */
  readonly #lastEvent = new Map<number, number>();
  #clock = 0;

  get now(): number {
    return this.#clock;
  }

  /** Registers a waiter, or moves it. `since` is the value of `now` from before its look. */
  place(waiter: Waiter, queueId: number, group: string | undefined, since: number): void {
    if (waiter.queueId === queueId && waiter.group === group) return;
    this.#remove(waiter);
    waiter.queueId = queueId;
    waiter.group = group;
    const queue = this.#queues.get(queueId) ?? { forAny: new Set(), byGroup: new Map() };
    this.#queues.set(queueId, queue);
    if (group === undefined) queue.forAny.add(waiter);
    else queue.byGroup.set(keyOf(group), (queue.byGroup.get(keyOf(group)) ?? new Set()).add(waiter));
    if (this.hasNews(queueId, since)) waiter.signal();
  }

  hasNews(queueId: number, since: number): boolean {
    return (this.#lastEvent.get(queueId) ?? 0) > since;
  }

  leave(waiter: Waiter, passesTurn: boolean): void {
    this.#remove(waiter);
    if (waiter.queueId === undefined || waiter.group !== undefined) return;
    const isPrompt = passesTurn || waiter.isPrompted;
    if (isPrompt || waiter.isSignalled) this.#wakeOne(waiter.queueId, isPrompt);
  }

  /** Each of these groups has a new message, or has come free. One that is listed twice wakes one reader. */
  wake(groups: readonly GroupEntry[]): void {
    this.#clock += 1;
    let served: Set<string> | undefined;
    for (const { 0: queueId, 2: group } of groups) {
      this.#lastEvent.set(queueId, this.#clock);
      const queue = this.#queues.get(queueId);
      if (!queue) continue;
      if (queue.byGroup.size > 0) for (const waiter of queue.byGroup.get(keyOf(group)) ?? []) waiter.signal();
      const next = nextToWake(queue, false);
      if (!next || (next.isSignalled && next.isPrompted) || served?.has(group)) continue;
      served ??= new Set();
      served.add(group);
      next.signal(next.isSignalled);
    }
  }

  /** One waiter for each distinct wait, which is all that a poll needs to ask about. */
  representatives(withFiltered: boolean): Waiter[] {
    return [...this.#queues.values()].flatMap(({ forAny, byGroup }) => {
      const [first] = forAny;
      return [
        ...(first ? [first] : []),
        ...[...(withFiltered ? byGroup.values() : [])].flatMap((waiters) => [...waiters]),
      ];
    });
  }

  /** A poll has found that this representative's wait might end. */
  prompt(waiter: Waiter): void {
    if (waiter.queueId === undefined) return;
    this.#lastEvent.set(waiter.queueId, ++this.#clock);
    waiter.isPrompted = true;
    if (waiter.group !== undefined) waiter.signal();
    else this.#wakeOne(waiter.queueId, true);
  }

  /** Those that would take any message of the queue. */
  countForAny(queueId: number): number {
    return this.#queues.get(queueId)?.forAny.size ?? 0;
  }

  count(queueId: number): number {
    const filtered = [...(this.#queues.get(queueId)?.byGroup.values() ?? [])];
    return filtered.reduce((count, waiters) => count + waiters.size, this.countForAny(queueId));
  }

  #wakeOne(queueId: number, isPrompt: boolean): void {
    const next = nextToWake(this.#queues.get(queueId), isPrompt);
    next?.signal(isPrompt || next.isSignalled);
  }

  #remove(waiter: Waiter): void {
    const { queueId, group } = waiter;
    const queue = queueId === undefined ? undefined : this.#queues.get(queueId);
    if (!queue || queueId === undefined) return;
    if (group === undefined) queue.forAny.delete(waiter);
    else {
      const others = queue.byGroup.get(keyOf(group));
      if (others?.delete(waiter) && others.size === 0) queue.byGroup.delete(keyOf(group));
    }
    if (queue.forAny.size === 0 && queue.byGroup.size === 0) this.#queues.delete(queueId);
  }
}
