import { setFlagsFromString } from "node:v8";

/** Node.js 20 has other flags for this, and complains of these. */
const LEAST_NODE = 22;

/**
 * Has V8 optimise a function after hundreds of calls, not thousands. Most of a server's code runs once for each request,
 * and would otherwise still be compiling, on a core that requests need, long after it has started.
 */
export function optimiseEarly(): void {
  if (Number.parseInt(process.versions.node, 10) < LEAST_NODE) return;
  setFlagsFromString("--invocation-count-for-turbofan=300");
  setFlagsFromString("--minimum-invocations-after-ic-update=100");
  // The middle tier then has no time to pay off, and its threads would keep 20 MB for good.
  setFlagsFromString("--no-maglev");
}
