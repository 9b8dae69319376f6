import { LRUCache } from "lru-cache";
import type { Outcome } from "./outcome.ts";

const LONGEST_REST = 64;
const MAX_FINDINGS = 5000;
const MAX_KEY_CHARACTERS = 2_000_000;

/**
 * What a verb last found in the catalog for one caller and one set of names. Handing it back lets the next call take a
 * shortcut. The server does not look inside it, and PostgreSQL believes it only while the catalog is unchanged.
 */
export class Finding {
  /** The part of an outcome that holds for as long as its `known` does. */
  facts: Pick<Outcome, "known" | "target" | "queue" | "poisonAction"> = {};
  /** Where the last such SEND that ran alone arrived, and so where the next one probably will. */
  lastQueue: number | undefined;
  #restAfterMiss = 0;
  #rest = 0;

  /** A shortcut that leads nowhere costs a round trip, so one that keeps missing is tried ever less often. */
  get isResting(): boolean {
    return this.#rest > 0;
  }

  /** Takes in an outcome, which has `known` if the verb has learnt anything. */
  learn({ known, target }: Outcome): void {
    if (known) this.facts = { known, target };
  }

  noteShortcut(hasWorked: boolean): void {
    this.#rest = hasWorked ? 0 : this.#restAfterMiss;
    this.#restAfterMiss = hasWorked ? 0 : Math.min(this.#restAfterMiss * 2 + 1, LONGEST_REST);
  }

  noteLongWay(): void {
    if (this.#rest > 0) this.#rest -= 1;
  }
}

export class Findings {
  readonly #findings = new LRUCache<string, Finding>({
    max: MAX_FINDINGS,
    maxSize: MAX_KEY_CHARACTERS,
    sizeCalculation: (_finding, key) => key.length,
    memoMethod: () => new Finding(),
  });

  /** `question` must hold all that the answer depends on, the caller included. */
  of(question: readonly (string | number | boolean | null | undefined)[]): Finding {
    return this.#findings.memo(JSON.stringify(question));
  }
}
