import { setTimeout as sleep } from "node:timers/promises";
import { createQueue, onDialogs } from "../contenders/parley.ts";
import { count, type Figure, share } from "../figure.ts";
import { inParallel, median, type Scale, takeTurns } from "../measure.ts";
import { type Rig, settle, withTwin } from "../rig.ts";
import { BATCHED_RECEIVES, SINGLE_RECEIVES, Traffic } from "../traffic.ts";

const SENDING = { clients: 8, batch: 1 };
/** Senders outrun readers, and pause at this depth. */
const MAX_DEPTH = 1000;
/** How much higher a late peak may be than an early one and still count as level. */
const LEVEL = 1.25;
const TABLE_BYTES = "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables";

/** Runs the load for a while, and gives its rate. */
type Lap = (ms: number) => Promise<number>;

/** After a minute of load under the open transaction, that server and an unloaded one take laps in turn. */
export async function* openTransaction(rig: Rig, scale: Scale): AsyncGenerator<Figure> {
  const [openMs, lapMs] = [scale.of(60_000), scale.of(2500)];
  const flowFor = (traffic: Traffic, ms: number): Promise<number> => underFlow(traffic, (lap) => lap(ms));
  for (const dialogs of [8, 1000]) {
    await settle(rig);
    const [unloaded, loaded] = await withTwin(async (twin) => {
      const sides = [await trafficOn(twin, dialogs), await trafficOn(rig, dialogs)] as const;
      for (const traffic of sides) await flowFor(traffic, 4 * lapMs);
      const other = await rig.postgres.connect();
      try {
        // With a transaction id and a snapshot, it keeps every row that dies from now on.
        await other.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()");
        await flowFor(sides[1], openMs);
        return await takeTurns(scale, sides, async (traffic) => ({ rate: await flowFor(traffic, lapMs) }));
      } finally {
        other.release(true);
      }
    });
    const name = `Send to done, a transaction open for ${count(openMs / 1000)} s, ${count(dialogs)} dialogs`;
    yield share(name, loaded?.rate ?? Number.NaN, unloaded?.rate ?? Number.NaN, 0.7);
  }
}

/** Sixty laps of ten seconds, with no VACUUM but PostgreSQL's and Parley's own. */
export async function* steady(rig: Rig, scale: Scale): AsyncGenerator<Figure> {
  const lapMs = scale.of(10_000);
  const laps = await underFlow(await trafficOn(rig, 1000), async (lap) => {
    await lap(lapMs);
    return inSequence(60, async () => ({
      rate: await lap(lapMs),
      server: rig.megabytes(),
      tables: Number((await rig.postgres.query(TABLE_BYTES)).rows[0].bytes) / 2 ** 20,
    }));
  });
  const rates = laps.map(({ rate }) => rate);
  yield share(
    "Send to done, the last tenth against the first",
    median(rates.slice(-6)),
    median(rates.slice(0, 6)),
    0.9,
  );
  yield level(
    "The server's memory",
    laps.map(({ server }) => server),
  );
  yield level(
    "Tables and indexes",
    laps.map(({ tables }) => tables),
  );
}

/** Peaks are compared, since both rise and fall with each collection or vacuum. */
function level(name: string, megabytes: readonly number[]): Figure {
  const half = megabytes.length / 2;
  const [early, late] = [Math.max(...megabytes.slice(0, half)), Math.max(...megabytes.slice(half))];
  return {
    name: `${name}, at the peak of each half`,
    value: `${count(early)} MB, then ${count(late)} MB`,
    targets: [{ text: `within ${LEVEL}×`, isMet: late <= early * LEVEL }],
  };
}

async function inSequence<T>(count: number, step: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await step());
  return results;
}

async function trafficOn(rig: Rig, dialogs: number): Promise<Traffic> {
  return new Traffic(await onDialogs(rig, await createQueue(rig), dialogs));
}

/** Keeps single SENDs and RECEIVEs going together for as long as `observe` takes. */
async function underFlow<T>(traffic: Traffic, observe: (lap: Lap) => Promise<T>): Promise<T> {
  const { ledger, queue } = traffic;
  const stop = new AbortController();
  const lap: Lap = async (ms) => {
    const [start, before] = [performance.now(), ledger.received];
    await sleep(ms, undefined, { signal: stop.signal });
    return ((ledger.received - before) / (performance.now() - start)) * 1000;
  };
  const work = [
    observe(lap),
    queue.read({ ...SINGLE_RECEIVES, waits: true }, (body) => ledger.receive(body), stop.signal),
    inParallel(SENDING.clients, async (client) => {
      while (!stop.signal.aborted)
        await (ledger.outstanding < MAX_DEPTH ? traffic.sendOnce(SENDING, client) : sleep(20));
    }),
  ] as const;
  await Promise.race(work).finally(() => stop.abort());
  const [result] = await Promise.all(work);
  if (ledger.outstanding > 0) await traffic.receive(BATCHED_RECEIVES);
  await traffic.verify();
  return result;
}
