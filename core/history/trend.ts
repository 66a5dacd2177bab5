// Words the runs of a trend, for the terminal, the window and reports alike.
import { groupBy } from '../collections';
import { isBad } from '../verdict';
import { runBefore, workOf } from './baseline';
import { describeSizes } from './blind-spots';
import { isEditOf, type RunListing, type TrendPoint } from './history';
import type { Scope } from './scope';

export const WORK_LABELS: Record<Scope['work'], string> = {
  run: 'run',
  catalog: 'run',
  trace: 'trace',
  repeat: 'repeats',
  check: 'check',
  profile: 'profile',
  bench: 'benchmark',
};

export interface TrendRow extends TrendPoint {
  /** The same device's run before it, of the same kind. */
  earlier?: TrendPoint;
  /** What it did, as in `check, every subgroup size`. */
  work: string;
  mark?: 'rerun' | 'edited copy' | 'edited';
}

export function trendRowsOf(points: TrendPoint[]): TrendRow[] {
  const byDevice = groupBy(points, ({ device }) => device);
  return points.map((point) => {
    const earlier = runBefore(point, byDevice.get(point.device) ?? []);
    // A sweep that went wrong has the time of a value that did.
    const measure = point.points && isBad(point.verdict) ? undefined : point.measure;
    return { ...point, measure, earlier, work: describeWork(point), mark: markOf(point, earlier) };
  });
}

/** Names what a run did, unless that is a plain run or its title says so. */
export function untitledWorkOf({ work }: RunListing): string | undefined {
  return work === 'bench' || work === 'trace' || work === 'repeat' ? WORK_LABELS[work] : undefined;
}

function describeWork(point: TrendPoint): string {
  const { scope, measure, points, isStandIn } = point;
  const failing = scope?.values?.failing.join(', ');
  // The time of a sweep is that of one of its values.
  const shown = measure && points?.find((value) => value.measure?.nanoseconds === measure.nanoseconds);
  return [
    WORK_LABELS[workOf(point)],
    isStandIn && 'reference only',
    failing ? `fails with ${failing}` : shown?.label,
    scope?.sizes && describeSizes(scope.sizes.tried),
  ]
    .filter(Boolean)
    .join(', ');
}

function markOf(point: TrendPoint, earlier: TrendPoint | undefined): TrendRow['mark'] {
  if (point.isEdited) return 'edited copy';
  if (point.isRerun) return 'rerun';
  return earlier && !earlier.isEdited && isEditOf(earlier, point) ? 'edited' : undefined;
}
