// Words the runs of a trend, for the terminal, the window and reports alike.
import { groupBy } from '../collections';
import { runBefore } from './baseline';
import { describeSizes } from './blind-spots';
import { isEditOf, type TrendPoint } from './history';
import type { Scope } from './scope';

const WORK_LABELS: Record<Scope['work'], string> = {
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
    return { ...point, earlier, work: describeWork(point), mark: markOf(point, earlier) };
  });
}

export function describeWork({ scope, measure, points }: TrendPoint): string {
  const work = WORK_LABELS[scope?.work ?? (measure?.spread ? 'bench' : 'run')];
  // The time of a sweep is that of one of its values.
  const shown = measure && points?.find((point) => point.measure?.nanoseconds === measure.nanoseconds);
  return [work, shown?.label, scope?.sizes && describeSizes(scope.sizes.tried)].filter(Boolean).join(', ');
}

function markOf(point: TrendPoint, earlier: TrendPoint | undefined): TrendRow['mark'] {
  if (point.isEdited) return 'edited copy';
  if (point.isRerun) return 'rerun';
  return earlier && !earlier.isEdited && isEditOf(earlier, point) ? 'edited' : undefined;
}
