import type { CaseSummary } from '@core/run/record';
import { countVerdicts, type VerdictCounts } from '@core/verdict';

/** A case that has not run has only its id. */
export type OverviewCase = Pick<CaseSummary, 'id'> & Partial<CaseSummary>;

export function countsOf(cases: (OverviewCase | undefined)[]): VerdictCounts {
  return countVerdicts(cases.filter((entry): entry is CaseSummary => entry?.verdict !== undefined));
}
