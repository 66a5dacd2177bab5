import { z } from '../schema';
import { convergenceSchema, judgeConvergence } from './convergence/judge';
import { foldSchema, judgeFold } from './fold';
import type { Evidence, Opinion } from './oracle';
import { judgeValues, valuesSchema } from './values';

export const expectationSchema = z.discriminatedUnion('oracle', [
  valuesSchema,
  foldSchema,
  convergenceSchema,
]);
export type Expectation = z.infer<typeof expectationSchema>;

export function consultOracle(expectation: Expectation, evidence: Evidence): Opinion {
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
  }
}
