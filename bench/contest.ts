import type { Contender, Purpose, Reading } from "./contenders/contender.ts";
import { DIALOGS } from "./contenders/parley.ts";
import { type Scale, takeTurns } from "./measure.ts";
import { type Rig, settle } from "./rig.ts";
import { BATCHED_RECEIVES, BATCHED_SENDS, type Sending, Traffic } from "./traffic.ts";

/** The share of a round that is first run untimed, to open connections and dialogs. */
const WARM_UP = 0.1;
/** Before a contender's first round that is repeated for this long, since V8 compiles hot code only after thousands of calls. */
const FIRST_WARM_UP_MS = 5000;

export interface Workload<Name extends string> {
  readonly purpose?: Purpose;
  readonly keys?: number;
  readonly total: number;
  run(traffic: Traffic, total: number, rig: Rig): Promise<Record<Name, number>>;
  /** For a workload too slow to warm anything up. */
  warmUp?(traffic: Traffic, total: number, rig: Rig): Promise<unknown>;
}

/** Gives each contender a new queue each round. Gives each of the workload's numbers, by contender. */
export async function contest<Name extends string>(
  rig: Rig,
  scale: Scale,
  contenders: readonly Contender[],
  workload: Workload<Name> | ((contender: Contender) => Workload<Name>),
): Promise<(name: Name) => Record<string, number>> {
  const warm = new Set<Contender>();
  const medians = await takeTurns(scale, contenders, async (contender) => {
    const {
      purpose = "throughput",
      keys = DIALOGS,
      total,
      run,
      warmUp,
    } = typeof workload === "function" ? workload(contender) : workload;
    await settle(rig);
    const traffic = new Traffic(await contender.open(rig, purpose, keys));
    try {
      const untilMs = performance.now() + (warm.has(contender) ? 0 : scale.of(FIRST_WARM_UP_MS));
      warm.add(contender);
      while (performance.now() < untilMs) await (warmUp ?? run)(traffic, Math.ceil(scale.of(total) * WARM_UP * 2), rig);
      await run(traffic, Math.ceil(scale.of(total) * WARM_UP), rig);
      const result = await run(traffic, scale.of(total), rig);
      await traffic.verify();
      return result;
    } catch (cause) {
      throw new Error(`${contender.name} failed its round.`, { cause });
    } finally {
      await traffic.queue.close?.();
    }
  });
  return (name) => Object.fromEntries(contenders.map((each, at) => [each.name, medians[at]?.[name] ?? Number.NaN]));
}

export function sends(sending: Sending, total: number): Workload<"rate"> {
  return {
    total,
    async run(traffic, total, rig) {
      const rate = await traffic.send(sending, total);
      await analyze(rig);
      await traffic.receive(BATCHED_RECEIVES);
      return { rate };
    },
  };
}

export function receives(reading: Reading, total: number): Workload<"rate"> {
  return {
    total,
    async run(traffic, total, rig) {
      await traffic.send(BATCHED_SENDS, total);
      await analyze(rig);
      return { rate: await traffic.receive(reading) };
    },
  };
}

/** Autovacuum has no time to notice a round's backlog, and nobody should lose to a plan made for an empty table. */
export async function analyze({ postgres }: Rig): Promise<void> {
  const { rows } = await postgres.query(`
    SELECT string_agg(relid::regclass::text, ', ') AS tables FROM pg_stat_user_tables
    WHERE pg_relation_size(relid) > 65536`);
  if (rows[0].tables) await postgres.query(`ANALYZE ${rows[0].tables}`);
}
