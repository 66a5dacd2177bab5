// A run passes only if all that it set out to do was done.
import { overallVerdict, totalOf, type Verdict, type VerdictCounts } from '../verdict';
import { plural } from '../wording';
import type { RunHeader } from './record';

/** Says so if a run was cancelled, crashed or is still under way. */
export function describeShortfall(planned: number | undefined, finished: number): string | undefined {
  return planned && finished < planned ? `Unfinished: ${finished} of ${plural(planned, 'case')}` : undefined;
}

export function verdictOfRun(
  counts: VerdictCounts,
  { planned = 0, capture }: Pick<RunHeader, 'planned' | 'capture'>,
): Verdict {
  const verdict = overallVerdict(counts);
  if (verdict === 'error' || verdict === 'fail') return verdict;
  if (!capture) return totalOf(counts) < planned ? 'unchecked' : verdict;
  if (capture.hasFailed || (capture.isFinished && totalOf(counts) === 0)) return 'error';
  const { budget, unreadable, unsent } = capture.omitted;
  return budget || unreadable || unsent || counts.unchecked || !capture.isFinished ? 'unchecked' : verdict;
}
