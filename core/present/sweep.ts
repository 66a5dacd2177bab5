import { byUrgency, isBad } from '../verdict';
import type { Sweep } from '../record/record';

type Point = Sweep['points'][number];

function medianOf({ timing }: Point): number {
  return timing?.total.statistics?.median ?? Number.MAX_VALUE;
}

/** The fastest point that gave a right result. There is none if the points did different amounts of work. */
export function fastestOf({ points, isUneven }: Sweep): Point | undefined {
  const timed = points.filter(({ verdict, timing }) => timing?.total.statistics && !isBad(verdict));
  return isUneven ? undefined : timed.sort((a, b) => medianOf(a) - medianOf(b)).at(0);
}

/** The value whose output and times the result has: the fastest, unless one went wrong. */
export function shownPointOf(points: Point[]): Point {
  return points.toSorted((a, b) => byUrgency(a, b) || medianOf(a) - medianOf(b))[0];
}

/** Names a point with what is swept, as in `TILE=8`. */
export function labelOfValue({ override }: Sweep, { value }: Point): string {
  return `${override}=${value}`;
}

/** Labels a point, as in `64 (fastest)`, `32 (fail)` or `128`. */
export function labelOfPoint(sweep: Sweep, point: Point): string {
  const remark = point === fastestOf(sweep) ? 'fastest' : isBad(point.verdict) && point.verdict;
  return remark ? `${point.value} (${remark})` : String(point.value);
}
