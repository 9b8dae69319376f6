import type { Contender } from "../contenders/contender.ts";
import { byKey, createQueue, parley } from "../contenders/parley.ts";
import { loadPeers } from "../contenders/peers.ts";
import { analyze, contest, type Workload } from "../contest.ts";
import { amount, atLeast, count, type Figure, sideBySide } from "../figure.ts";
import type { Scale } from "../measure.ts";
import type { Rig } from "../rig.ts";
import { BATCHED_SENDS } from "../traffic.ts";
import { fasterPeer } from "./throughput.ts";

const KEYS = 10_000;
const PER_KEY = 3;
const READING = { readers: 8, top: 100, waits: true };
/** As docs/performance.md advises. Graphile Worker ignores both, and fetches 500 at a time. */
const ACROSS = { readers: 2, top: 250, waits: true };
/** A contender that has not finished by then is rated on what it has done. */
const LIMIT_MS = 10_000;

const oneKeyAtATime: Contender = {
  name: "Parley",
  open: async (rig, _purpose, keys) => byKey(rig, await createQueue(rig), keys, false),
};

/**
 * From the first send until the last message is done, with senders and readers at work together. Everyone sends in
 * batches, and no batch has a key twice, since pg-boss orders by the time of the insert.
 */
export async function* ordered(rig: Rig, scale: Scale): AsyncGenerator<Figure> {
  const keys = scale.of(KEYS);
  const workload = (contender: Contender): Workload<"rate"> => ({
    purpose: "order",
    keys,
    total: KEYS * PER_KEY,
    async run(traffic, total) {
      const limitMs = (LIMIT_MS * total) / (keys * PER_KEY);
      const [rate] = await Promise.all([
        traffic.receive(contender === parley ? ACROSS : READING, traffic.ledger.outstanding + total, limitMs),
        traffic.send(BATCHED_SENDS, total).then(() => analyze(rig)),
      ]);
      return { rate };
    },
  });
  const rates = (await contest(rig, scale, [parley, ...(await loadPeers())], workload))("rate");
  yield {
    ...sideBySide(`Ordered by key, ${count(keys)} keys, send to done`, rates),
    targets: [atLeast(3, "the faster peer", rates.Parley, fasterPeer(rates))],
    aim: atLeast(10, "the faster peer", rates.Parley, fasterPeer(rates)),
  };
  const plain = (await contest(rig, { ...scale, rounds: Math.min(scale.rounds, 3) }, [oneKeyAtATime], workload))(
    "rate",
  );
  yield { name: "The same without ACROSS GROUPS", value: amount(plain.Parley ?? Number.NaN, "/s") };
}
