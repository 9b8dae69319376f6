import { isKeyed } from "./key-handles.ts";
import type { GroupEntry } from "./outcome.ts";

export interface Listed {
  readonly entry: GroupEntry;
  /** When it was first added, in Unix milliseconds. */
  readonly since: number;
}

/**
 * A transaction's groups, each once and in the order first added. Most transactions add one batch and never ask
 * about it, so the latest is indexed only at need.
 */
export class GroupList {
  #indexed: Map<string, Listed> | undefined;
  #latest: readonly GroupEntry[] = [];
  #latestAt = 0;
  #keyCount = 0;

  add(entries: readonly GroupEntry[]): void {
    if (this.#latest.length > 0) this.#index();
    this.#latest = entries;
    this.#latestAt = Date.now();
  }

  delete(group: string): void {
    this.#index().delete(group);
  }

  get size(): number {
    return this.#index().size;
  }

  /** How many keys of one-way messages have been added. */
  get keyCount(): number {
    this.#index();
    return this.#keyCount;
  }

  list(): Listed[] {
    return [...this.#index().values()];
  }

  /** Those added since `size` was `mark`. */
  after(mark: number): GroupEntry[] {
    return this.list()
      .slice(mark)
      .map(({ entry }) => entry);
  }

  /** Quicker than `list`, but it may give a group twice. */
  entries(): readonly GroupEntry[] {
    return this.#indexed ? this.after(0) : this.#latest;
  }

  #index(): Map<string, Listed> {
    this.#indexed ??= new Map();
    for (const entry of this.#latest) {
      const group = entry[2];
      if (this.#indexed.has(group)) continue;
      if (isKeyed(group)) this.#keyCount += 1;
      this.#indexed.set(group, { entry, since: this.#latestAt });
    }
    this.#latest = [];
    return this.#indexed;
  }
}
