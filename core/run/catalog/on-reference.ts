// Catalog cases on the reference. A litmus test runs for one iteration, and a benchmark is skipped.
import type { RunOptions } from '../../backend/backend';
import { referenceBackend } from '../../backend/reference-backend';
import type { CatalogCase } from '../../catalog/suite';
import { withChecks } from '../../judge/with-checks';
import { withoutBulk } from '../../record/bulk';
import type { CaseResult } from '../../record/record';
import type { Conditions } from '../../reference/execute';
import { runKernel } from '../run-kernel';

export async function* runCasesOnReference(
  cases: CatalogCase[],
  conditions: Omit<Conditions, 'subgroupSize'> = {},
  options: RunOptions = {},
): AsyncGenerator<CaseResult[]> {
  for (const entry of cases) {
    const result = await runCaseOnReference(entry, conditions, options);
    // As on a GPU, the many passes of a family keep no buffers.
    const isOneOfMany = entry.family !== undefined && cases.length > 1 && result.verdict === 'pass';
    yield [isOneOfMany ? { ...result, output: undefined } : withoutBulk(result)];
  }
}

export async function runCaseOnReference(
  entry: CatalogCase,
  conditions: Omit<Conditions, 'subgroupSize'>,
  options: RunOptions,
): Promise<CaseResult> {
  const [{ id }, kernel] = [entry, entry.kernel()];
  if (kernel.setup.benchmark)
    return {
      id,
      kernel,
      verdict: 'skip',
      summary: 'This case times a GPU.',
      problems: [],
      ranOn: 'reference',
    };
  const result = await runKernel(referenceBackend(conditions), id, kernel, options);
  return withChecks(result, conditions, { ...options, noCheck: true });
}
