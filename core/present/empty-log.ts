import { enablePrints } from '../instrument/print-comments';
import type { CaseResult } from '../record/record';
import type { Sources } from '../wgsl/source';

/** Says why a kernel with prints or asserts has logged no row. `result` is the run of these sources, if there is one. */
export function describeEmptyLog(sources: Sources, result: CaseResult | undefined): string | undefined {
  const { comments } = enablePrints(sources);
  if (comments.length === 0) return undefined;
  if (result?.prints)
    return comments.some(({ kind }) => kind === 'print')
      ? 'No invocation reached a print with its condition true.'
      : 'No assert failed.';
  if (result && !result.output)
    return 'The kernel did not run to its end, so there is no log. Problems says why.';
  return result?.verdict === 'error'
    ? 'There is no log. Problems says why.'
    : 'Run the kernel to fill the log.';
}
