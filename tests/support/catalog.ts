import type { RunOptions } from '@core/backend/backend';
import type { Gpus } from '@core/backend/choice';
import type { CatalogCase } from '@core/catalog/suite';
import type { Kernel } from '@core/kernel/kernel';
import type { CaseResult } from '@core/record/record';
import { runCases } from '@core/run/catalog/run-catalog';
import { gpu } from './gpu';

export const lanes = gpu.adapter.subgroupSizes!.min;

export async function runAll(
  cases: CatalogCase[],
  options?: RunOptions,
  gpus: Gpus = { standard: async () => gpu },
) {
  const results: CaseResult[] = [];
  for await (const batch of runCases(gpus, cases, options)) results.push(...batch);
  return results;
}

export const withKernel = (entry: CatalogCase, change: (kernel: Kernel) => Kernel): CatalogCase => ({
  ...entry,
  kernel: () => change(entry.kernel()),
});

/** Empty if all have one of the verdicts, and otherwise what a reader of the failure needs. */
export const otherThan = (results: CaseResult[], ...verdicts: string[]) =>
  results.filter(({ verdict }) => !verdicts.includes(verdict)).map(({ id, summary }) => `${id}: ${summary}`);
