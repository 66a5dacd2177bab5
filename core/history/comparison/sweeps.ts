// Compares two benchmarks value by value. Their fastest values need not be the same one, and hide the rest.
import { labelOfValue, shownPointOf } from '../../present/sweep';
import type { CaseResult } from '../../record/record';
import type { MeasuredPoint } from '../history';
import { compareTimes, describeMeasure, describeTimeChange, type TimeChange } from './times';

const FINDINGS: TimeChange['finding'][] = ['slower', 'faster', 'noise', 'unknown'];

export interface PointChange {
  label: string;
  before?: MeasuredPoint;
  after?: MeasuredPoint;
  time?: TimeChange;
}

export function comparePoints(
  olds: MeasuredPoint[] = [],
  currents: MeasuredPoint[] = [],
  threshold: number,
): PointChange[] {
  const labels = new Set([...currents, ...olds].map(({ label }) => label));
  return Array.from(labels, (label) => {
    const [before, after] = [olds, currents].map((points) => points.find((point) => point.label === label));
    const time = before?.measure && after?.measure && compareTimes(before.measure, after.measure, threshold);
    return { label, before, after, time };
  });
}

/** Picks the value that speaks for the sweep: the one that slowed most, or else the one that gained most. */
export function leadingPointOf(points: PointChange[]): PointChange | undefined {
  const timed = points.flatMap(({ time, ...point }) => (time ? { ...point, time } : []));
  const rankOf = ({ finding }: TimeChange): number => FINDINGS.indexOf(finding);
  const sizeOf = ({ ratio = 1 }: TimeChange): number => Math.max(ratio, 1 / ratio);
  return timed.sort((a, b) => rankOf(a.time) - rankOf(b.time) || sizeOf(b.time) - sizeOf(a.time)).at(0);
}

/** Whether two cases, or two values of a sweep, are known to have written different bits. */
export function haveOtherValues(before?: { valuesHash?: string }, after?: { valuesHash?: string }): boolean {
  return Boolean(before?.valuesHash && after?.valuesHash && before.valuesHash !== after.valuesHash);
}

export function describePoint({ label, before, after, time }: PointChange): string {
  if (!before || !after) return `${label}: only in the ${before ? 'earlier' : 'later'} run`;
  const [from, to] = [before, after].map(({ measure, verdict }) =>
    measure ? describeMeasure(measure) : verdict,
  );
  const remarks = [time && describeTimeChange(time), haveOtherValues(before, after) && 'changed values'];
  return [`${label}: ${from} → ${to}`, remarks.filter(Boolean).join(', ')].filter(Boolean).join(': ');
}

/** A sweep keeps the buffers of one value, which this names. */
function keptPointOf({ sweep }: Pick<CaseResult, 'sweep'>): string | undefined {
  return sweep && labelOfValue(sweep, shownPointOf(sweep.points));
}

export function describeSameValues(result: Pick<CaseResult, 'sweep'>): string {
  const kept = keptPointOf(result);
  return `The values${kept ? ` with ${kept}` : ''} are the same, bit for bit.`;
}

/** Says why two results' buffers cannot be compared, if they are of different values of a sweep. */
export function describeOtherPoints(...results: Pick<CaseResult, 'sweep'>[]): string | undefined {
  const [before, after] = results.map(keptPointOf);
  if (before === after) return undefined;
  const [from, to] = [before, after].map((label) => label ?? 'no sweep');
  return `The buffers that were kept are of ${from} before and of ${to} after, so they are not compared.`;
}
