import type { Merged, Merger } from "../postgres/group-commit.ts";
import { byteStrings, callOf, fixed, type Query, type TextRow } from "../postgres/query.ts";
import type { Finding, Findings } from "./findings.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";

/** A SEND whose operands have been worked out. Those with equal labels can go in one call. */
export interface Parcel {
  readonly label: Label;
  /** The dialog's handle, or a one-way message's key. */
  readonly address: string | null;
  readonly body: Buffer | null;
}

export type Parcels = readonly [Parcel, ...Parcel[]];

/** A function of migrations/functions/broker/bulk, and its last arguments. */
export type Label = readonly [verb: keyof typeof CALLS, ...shared: (string | number | null | undefined)[]];

const CALLS = { run_sends: `SELECT ${callOf("run_sends", 14)}`, run_sends_to: `SELECT ${callOf("run_sends_to", 12)}` };

export function isSameLabel(one: Label, other: Label): boolean {
  return one.every((value, index) => value === other[index]);
}

/** The call that sends parcels of one label. */
export class Shipment {
  readonly finding: Finding;
  readonly #parcels: Parcels;
  readonly #hasBody: boolean;

  constructor(findings: Findings, parcels: Parcels) {
    this.#parcels = parcels;
    this.#hasBody = parcels.some(({ body }) => body !== null && body.length > 0);
    this.finding = findings.of([this.#hasBody, ...parcels[0].label]);
  }

  query(isAllOrNone: boolean): Query {
    const [verb, ...shared] = this.#parcels[0].label;
    const addresses = this.#parcels.map(({ address }) => address);
    const own = verb === "run_sends" ? [isAllOrNone, ...byDialog(addresses)] : [addresses];
    const bodies = byteStrings(this.#parcels.map(({ body }) => body));
    return fixed(CALLS[verb], ...own, bodies, this.finding.facts.known, this.#hasBody, ...shared);
  }

  /** The outcome's `left` lists the parcels that need the ordinary verb. */
  outcomeOf(rows: readonly TextRow[]): Outcome {
    const outcome = outcomeOf(rows);
    this.finding.learn(outcome);
    return outcome;
  }
}

/** The arguments p_handles, p_counts, p_turns and p_offsets, which PostgreSQL could work out only by sorting the bodies. */
function byDialog(handles: readonly (string | null)[]): [(string | null)[], number[], number[], number[]] {
  const dialogs = new Map<string | null, { readonly turn: number; sent: number }>();
  const turns: number[] = [];
  const offsets: number[] = [];
  for (const handle of handles) {
    const dialog = dialogs.get(handle) ?? { turn: dialogs.size + 1, sent: 0 };
    if (dialog.sent === 0) dialogs.set(handle, dialog);
    turns.push(dialog.turn);
    offsets.push(dialog.sent++);
  }
  return [[...dialogs.keys()], [...dialogs.values()].map(({ sent }) => sent), turns, offsets];
}

/** No row is an empty outcome. */
const SENT: TextRow[] = [];

/** Merges different sessions' SENDs. The first that is sent is told the outcome of all, and so wakes their readers. */
export class ParcelMerger implements Merger<Parcel> {
  readonly #findings: Findings;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  isAlike(one: Parcel, other: Parcel): boolean {
    return isSameLabel(one.label, other.label);
  }

  /** Even one parcel goes faster in bulk than by its verb, unless it is handed back. */
  merge(parcels: Parcels): Merged | undefined {
    const shipment = new Shipment(this.#findings, parcels);
    const { finding } = shipment;
    if (parcels.length === 1 && finding.isResting) return void finding.noteLongWay();
    return {
      query: shipment.query(false),
      split(rows) {
        const left = new Set(shipment.outcomeOf(rows).left);
        finding.noteShortcut(left.size < parcels.length);
        const first = parcels.findIndex((_parcel, index) => !left.has(index + 1));
        return parcels.map((_parcel, index) => (left.has(index + 1) ? undefined : index === first ? rows : SENT));
      },
    };
  }
}
