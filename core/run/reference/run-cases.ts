import type { CatalogCase } from '../../catalog/suite';
import type { CaseResult } from '../../record/record';
import { withoutBulk } from '../catalog/run-catalog';
import { type ReferenceRunOptions, runOnReference } from './run-on-reference';

/** Like `runCases`, on the reference. A litmus test runs for one iteration, and a benchmark is skipped. */
export async function* runCasesOnReference(
  cases: CatalogCase[],
  options: ReferenceRunOptions = {},
): AsyncGenerator<CaseResult[]> {
  for (const entry of cases) {
    const [{ id }, kernel] = [entry, entry.kernel()];
    if (kernel.setup.benchmark) {
      yield [
        { id, kernel, verdict: 'skip', summary: 'This case times a GPU.', problems: [], ranOn: 'reference' },
      ];
      continue;
    }
    const result = await runOnReference(id, kernel, options);
    // As on a GPU, the many passes of a sweep keep no buffers.
    yield [
      entry.family !== undefined && cases.length > 1 && result.verdict === 'pass'
        ? { ...result, output: undefined }
        : withoutBulk(result),
    ];
  }
}
