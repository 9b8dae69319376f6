const BODY_BYTES = 256;

export interface Message {
  /** Which dialog, or which key. */
  readonly key: number;
  readonly body: string;
}

const FILLING = "m".repeat(BODY_BYTES);

/** Not by `padEnd`, which takes a good part of a client's time at these rates. */
function bodyOf(id: number, key: number): string {
  const label = `${id} ${key} `;
  return label + FILLING.slice(label.length);
}

/** For messages that are counted but not told apart. */
export const BODY = bodyOf(0, 0);

/** Makes each message, and throws if one comes back changed, twice, or ahead of an earlier one with its key. */
export class Ledger {
  /** 1 by id. In a Set of millions each look misses the cache, which would count against a backlog. */
  #isOutstanding = new Uint8Array(1024);
  readonly #latestByKey: Map<number, number> | undefined;
  #issued = 0;
  #received = 0;

  constructor(isOrdered: boolean) {
    this.#latestByKey = isOrdered ? new Map() : undefined;
  }

  get outstanding(): number {
    return this.#issued - this.#received;
  }

  get received(): number {
    return this.#received;
  }

  issue(key: number): Message {
    this.#issued += 1;
    if (this.#issued === this.#isOutstanding.length) {
      const doubled = new Uint8Array(this.#issued * 2);
      doubled.set(this.#isOutstanding);
      this.#isOutstanding = doubled;
    }
    this.#isOutstanding[this.#issued] = 1;
    return { key, body: bodyOf(this.#issued, key) };
  }

  receive(body: string): void {
    const [id, key] = [Number.parseInt(body, 10), Number.parseInt(body.slice(body.indexOf(" ")), 10)];
    if (body !== bodyOf(id, key)) throw new Error(`A body came back changed: ${body}`);
    if (!this.#isOutstanding[id]) throw new Error(`Message ${id} came twice, or was never sent.`);
    this.#isOutstanding[id] = 0;
    this.#received += 1;
    if (id < (this.#latestByKey?.get(key) ?? 0)) throw new Error(`Message ${id} of key ${key} was overtaken.`);
    this.#latestByKey?.set(key, id);
  }
}
