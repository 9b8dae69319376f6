/** How much a scenario does: all of it, or just enough to show that it works. */
export interface Scale {
  readonly rounds: number;
  /** A number of messages, dialogs or milliseconds. */
  of(full: number): number;
}

export const FULL: Scale = { rounds: 3, of: (full) => full };
/** Contenders take their turns seconds apart, in which a shared machine's speed changes, so they need more rounds. */
export const SIDE_BY_SIDE: Scale = { ...FULL, rounds: 5 };
/** These differ by less than a shared machine's speed does from one round to the next. */
export const BESIDE_UNLOADED: Scale = { ...FULL, rounds: 7 };
export const QUICK: Scale = { rounds: 1, of: (full) => Math.min(Math.ceil(full / 25), 4000) };

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function percentile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * fraction)] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function inParallel(workers: number, work: (worker: number) => Promise<unknown>): Promise<void> {
  await Promise.all(times(workers, work));
}

/** Measures each subject once a round, with another going first each time. Gives the median of each of its numbers. */
export async function takeTurns<Subject, Name extends string>(
  { rounds }: Scale,
  subjects: readonly Subject[],
  measure: (subject: Subject) => Promise<Record<Name, number>>,
): Promise<Record<Name, number>[]> {
  const entries = subjects.map((subject) => ({ subject, results: [] as Record<Name, number>[] }));
  for (let round = 0; round < rounds; round += 1) {
    const first = round % entries.length;
    for (const { subject, results } of [...entries.slice(first), ...entries.slice(0, first)]) {
      results.push(await measure(subject));
    }
  }
  return entries.map(({ results }) => {
    const names = Object.keys(results[0] ?? {}) as Name[];
    const medians = names.map((name) => [name, median(results.map((result) => result[name]))]);
    return Object.fromEntries(medians);
  });
}
