import type { CaseResult } from './record';

/** Elements a second, by case id. */
export type Rates = Record<string, number>;

export function isThroughputCase(id: string): boolean {
  return id.startsWith('scan/throughput?');
}

/** A time means nothing if the output was wrong. */
export function ratesOf(results: CaseResult[]): Rates {
  return Object.fromEntries(
    results.flatMap(({ id, verdict, timing }) =>
      verdict === 'pass' && timing?.elementsPerSecond ? [[id, timing.elementsPerSecond]] : [],
    ),
  );
}
