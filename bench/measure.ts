import { statisticsOf } from '@core/gpu/statistics';

/** A figure beside its baseline from the same run. */
export interface Row {
  what: string;
  measured: string;
  baseline: string;
  ratio: number;
  /** Absent for a figure that is only reported. */
  goal?: { least: number } | { most: number };
}

export type Benchmark = () => AsyncIterable<Row> | Iterable<Row>;

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function median(samples: number[]): number {
  return statisticsOf(samples)?.median ?? NaN;
}

/** The median seconds of each job. They take turns, so that a change in the machine's load meets them all. */
export async function race(rounds: number, ...jobs: ((round: number) => unknown)[]): Promise<number[]> {
  const samples = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, job] of jobs.entries()) samples[index].push(await secondsOf(() => job(round)));
  return samples.map(median);
}

/** A time means nothing if the result was wrong. */
export function demand(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`A result is wrong: ${what}`);
}
