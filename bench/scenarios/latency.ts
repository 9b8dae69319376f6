import { setTimeout as sleep } from "node:timers/promises";
import { parley } from "../contenders/parley.ts";
import { loadPeers } from "../contenders/peers.ts";
import { contest } from "../contest.ts";
import { atMost, type Figure, sideBySide } from "../figure.ts";
import { median, percentile, type Scale } from "../measure.ts";
import type { Rig } from "../rig.ts";
import { type Reader, receiveRate, SINGLE_SENDS, type Traffic } from "../traffic.ts";

/** The 99th percentile is then the twentieth slowest. The fifth of 500 would tell only whom the machine had interrupted. */
const SAMPLES = 2000;
const READER = { readers: 1, top: 1, waits: true };
const START_MS = 200;
/** Lets the reader finish one message and be waiting again before the next is sent. */
const PAUSE_MS = 5;
const WARM_UP_PAUSE_MS = 1;

export async function* latency(rig: Rig, scale: Scale): AsyncGenerator<Figure> {
  const contenders = [parley, ...(await loadPeers())];
  const results = await contest(rig, scale, contenders, {
    purpose: "latency",
    total: SAMPLES,
    run: (traffic, total) => sample(traffic, total, PAUSE_MS),
    warmUp,
  });
  for (const name of ["median", "99th percentile"] as const) {
    const ms = results(name);
    yield {
      ...sideBySide(`SEND to a waiting reader, ${name}`, ms, " ms"),
      targets: [atMost(1, "Graphile Worker's", ms.Parley, ms["Graphile Worker"])],
      aim: atMost(0.5, "Graphile Worker's", ms.Parley, ms["Graphile Worker"]),
    };
  }
}

/** Under load no reader ever waits, so that alone would leave the code for waking one to be compiled among the samples. */
async function warmUp(traffic: Traffic, total: number): Promise<void> {
  await traffic.send(SINGLE_SENDS, total * 5);
  await traffic.receive({ ...READER, readers: 8 });
  await sample(traffic, total * 15, WARM_UP_PAUSE_MS);
}

/** From the call that sends until the reader's code has the body, one message at a time. */
async function sample(
  traffic: Traffic,
  total: number,
  pauseMs: number,
): Promise<Record<"median" | "99th percentile", number>> {
  const samples: number[] = [];
  let arrive = (_at: number): void => {};
  const sendAll = async (): Promise<void> => {
    await sleep(START_MS);
    while (samples.length < total) {
      const arrival = new Promise<number>((resolve) => {
        arrive = resolve;
      });
      const start = performance.now();
      await traffic.sendOnce({ clients: 1, batch: 1 }, 0);
      samples.push((await arrival) - start);
      await sleep(pauseMs);
    }
  };
  const read: Reader = (handle, stop) => traffic.queue.read(READER, handle, stop);
  const handle = (body: string): void => {
    arrive(performance.now());
    traffic.ledger.receive(body);
  };
  await Promise.all([receiveRate(read, handle, total), sendAll()]);
  return { median: median(samples), "99th percentile": percentile(samples, 0.99) };
}
