// Which of a test's runs its row shows, and how far that can be trusted.
import type { TrendPoint } from '@core/history/history';
import { isBad } from '@core/verdict';

export interface RowResult extends Omit<TrendPoint, 'adapter' | 'device'> {
  /** Whether the run had the sources, the settings and the data that the test has now. */
  isCurrent: boolean;
}

export type Caveat = 'edited since' | 'not checked';

const isChecked = ({ scope }: RowResult): boolean => scope?.lookedFor.includes('faults') ?? false;

/**
 * Picks the latest run of the test as it stands, or else its latest. What a check has failed stays failed until
 * another check. `runs` has the newest first.
 */
export function rowResultOf(runs: RowResult[]): RowResult {
  const current = runs.filter(({ isCurrent }) => isCurrent);
  const [latest = runs[0]] = current;
  const checked = current.find(isChecked);
  return checked && isBad(checked.verdict) && !isBad(latest.verdict) ? checked : latest;
}

/** A verdict with a caveat is drawn without its colour. */
export function caveatOf(result: RowResult): Caveat | undefined {
  if (!result.isCurrent) return 'edited since';
  return ['pass', 'allowed'].includes(result.verdict) && !isChecked(result) ? 'not checked' : undefined;
}
