import { fileNamedBy } from '../data/files';
import { isError, refuse } from '../problem';
import { z } from '../schema';
import { arithmeticSchema, judgeArithmetic } from './arithmetic';
import { convergenceSchema, judgeConvergence } from './convergence/judge';
import { copySchema, judgeCopy, judgeUnchanged, unchangedSchema } from './copy';
import { foldSchema, judgeFold } from './fold';
import { judgeLitmus, litmusSchema } from './litmus/judge';
import type { Evidence, Opinion } from './oracle';
import { judgeSameValues, judgeSorted, sameValuesSchema, sortedSchema } from './order';
import { judgeOtherKernel, otherKernelSchema } from './other-kernel';
import { busyPassSchema, judgeBusyPass } from './timing/judge';
import { judgeValues, valuesSchema } from './values';

export const expectationSchema = z.discriminatedUnion('oracle', [
  valuesSchema,
  foldSchema,
  copySchema,
  unchangedSchema,
  sortedSchema,
  sameValuesSchema,
  otherKernelSchema,
  convergenceSchema,
  arithmeticSchema,
  litmusSchema,
  busyPassSchema,
]);
export type Expectation = z.infer<typeof expectationSchema>;

/** These judge what the kernel recorded or how long it took, and need not name a value. */
const BEYOND_VALUES: Expectation['oracle'][] = ['convergence', 'litmus', 'busy-pass'];

/** An expectation that covers no value could never fail, so it is refused. */
export function consultOracle(expectation: Expectation, evidence: Evidence): Opinion {
  if (BEYOND_VALUES.includes(expectation.oracle)) return opinionOf(expectation, evidence);
  const comparison = evidence.compare(expectation.buffer);
  const earlier = comparison.statements;
  const opinion = opinionOf(expectation, evidence);
  // A generated setup may split a buffer in two ranges, of which one is empty.
  const isEmptyRange =
    ('count' in expectation && expectation.count === 0) ||
    ('from' in expectation && expectation.from === comparison.actual.length);
  if (
    opinion.remarks?.some(isError) ||
    comparison.statements > earlier ||
    (isEmptyRange && evidence.mayOthersCheck())
  )
    return opinion;
  const file = 'values' in expectation ? fileNamedBy(expectation.values) : undefined;
  const cause = file === undefined ? 'it covers no value' : `${file} is empty`;
  return refuse(`The expectation of ${expectation.buffer} can check nothing: ${cause}.`, {
    setupPath: evidence.setupPath,
  });
}

function opinionOf(expectation: Expectation, evidence: Evidence): Opinion {
  switch (expectation.oracle) {
    case undefined:
    case 'values':
      return judgeValues(expectation, evidence);
    case 'reduce':
    case 'inclusive-scan':
    case 'exclusive-scan':
      return judgeFold(expectation, evidence);
    case 'convergence':
      return judgeConvergence(expectation, evidence);
    case 'copy':
      return judgeCopy(expectation, evidence);
    case 'unchanged':
      return judgeUnchanged(expectation, evidence);
    case 'sorted':
      return judgeSorted(expectation, evidence);
    case 'same-values':
      return judgeSameValues(expectation, evidence);
    case 'kernel':
      return judgeOtherKernel(expectation, evidence);
    case 'arithmetic':
      return judgeArithmetic(expectation, evidence);
    case 'litmus':
      return judgeLitmus(expectation, evidence);
    case 'busy-pass':
      return judgeBusyPass(expectation, evidence);
  }
}
