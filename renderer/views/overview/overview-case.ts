import { type CaseSummary, countVerdicts, type OverviewCase, type VerdictCounts } from '@core';

export function countsOf(cases: (OverviewCase | undefined)[]): VerdictCounts {
  return countVerdicts(cases.filter((entry): entry is CaseSummary => entry?.verdict !== undefined));
}
