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
  readonly #outstanding = new Set<number>();
  readonly #latestByKey: Map<number, number> | undefined;
  #issued = 0;

  constructor(isOrdered: boolean) {
    this.#latestByKey = isOrdered ? new Map() : undefined;
  }

  get outstanding(): number {
    return this.#outstanding.size;
  }

  get received(): number {
    return this.#issued - this.outstanding;
  }

  issue(key: number): Message {
    this.#issued += 1;
    this.#outstanding.add(this.#issued);
    return { key, body: bodyOf(this.#issued, key) };
  }

  receive(body: string): void {
    const [id, key] = [Number.parseInt(body, 10), Number.parseInt(body.slice(body.indexOf(" ")), 10)];
    if (body !== bodyOf(id, key)) throw new Error(`A body came back changed: ${body}`);
    if (!this.#outstanding.delete(id)) throw new Error(`Message ${id} came twice, or was never sent.`);
    if (id < (this.#latestByKey?.get(key) ?? 0)) throw new Error(`Message ${id} of key ${key} was overtaken.`);
    this.#latestByKey?.set(key, id);
  }
}
