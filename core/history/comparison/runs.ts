// Compares two runs case by case, from their summaries alone.
import { groupBy } from '../../collections';
import { deviceKeyOf } from '../../gpu/adapter';
import { describeShortfall } from '../../judge/run-verdict';
import { isBad } from '../../verdict';
import { formatCount } from '../../wording';
import { adapterFacts, type Fact } from '../../present/facts';
import { isEditOf, type KeptCase, labelOfRun, type Run } from '../history';
import { blindSpotsOf, hasRetested, isBlindTo } from '../blind-spots';
import { type Change, CHANGE_LABELS, CHANGES } from './changes';
import { acceptedBy, isExcusedBy, newFailuresOf } from './failures';
import { type Pair, pairsOf } from './pairs';
import { comparePoints, describePoint, haveOtherValues, leadingPointOf, type PointChange } from './sweeps';
import { compareTimes, describeMeasure, describeTimeChange, thresholdFor, type TimeChange } from './times';

const NEW_FAILURES: Change[] = ['broke', 'found'];
/** These changes mean something even between two different tests. */
const MEASURED: Change[] = ['slower', 'faster', 'values'];
/** These changes have no earlier verdict on the test, so they do not say that it fails. */
const WITHOUT_PAST: Change[] = ['unrelated', 'added', 'unreached', 'unpaired'];

export interface CaseChange {
  id: string;
  change: Change;
  isRegression: boolean;
  before?: KeptCase;
  after?: KeptCase;
  /** Of a sweep, this is the time of its leading value. */
  time?: TimeChange;
  /** The values of a benchmark's sweep, if either case has one. */
  points?: PointChange[];
  /** The id of the earlier case, if that is another test. */
  otherId?: string;
  /** What one of the runs did not check. */
  note?: string;
}

export interface RunComparison {
  before: Omit<Run, 'cases'>;
  after: Omit<Run, 'cases'>;
  /** The cases are in the order of `CHANGES`. */
  cases: CaseChange[];
  regressions: number;
  /** There is one for each run that was cut short. */
  shortfalls: Fact[];
  /** Whether the later run was cut short, so that it may have missed a regression. */
  isUnfinished: boolean;
}

/** Cases are paired by identity, unless `pairs` are given. */
export function compareRuns(
  earlier: Run,
  later: Run,
  threshold = thresholdFor(earlier, later),
  pairs?: Pair[],
): RunComparison {
  const { cases: oldCases, ...before } = earlier;
  const { cases: newCases, ...after } = later;
  // A new driver that is slower is a regression. Another GPU that is slower is not.
  const isOneAdapter = deviceKeyOf(before.adapter.name) === deviceKeyOf(after.adapter.name);
  const cases = (pairs ?? pairsOf(earlier, later))
    .map((pair) => judged(pair, threshold, isOneAdapter))
    .sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change));
  const sides = [
    ['Before', before.planned, oldCases],
    ['After', after.planned, newCases],
  ] as const;
  const shortfalls = sides.flatMap(([side, planned, { length }]): Fact[] => {
    const shortfall = describeShortfall(planned, length);
    return shortfall ? [[side, shortfall]] : [];
  });
  const regressions = cases.filter(({ isRegression }) => isRegression).length;
  const isUnfinished = shortfalls.some(([side]) => side === 'After');
  return { before, after, cases, regressions, shortfalls, isUnfinished };
}

function judged(pair: Pair, threshold: number, isOneAdapter: boolean): CaseChange {
  const { id, old, current, areDifferent, isExempt } = pair;
  const [from, to] = [old, current].map((entry) => (isBad(entry?.verdict) ? undefined : entry?.measure));
  const isSwept = old && current && (old.points ?? current.points);
  const points = isSwept && comparePoints(old.points, current.points, threshold);
  const time = points ? leadingPointOf(points)?.time : from && to && compareTimes(from, to, threshold);
  const own = changeOf(old, current, time);
  const change = pair.change ?? (areDifferent && !MEASURED.includes(own) ? 'unrelated' : own);
  const hasFailed = NEW_FAILURES.includes(change === 'unrelated' ? own : change);
  const isRegression = (hasFailed && !isExempt) || (change === 'slower' && isOneAdapter);
  const otherId = areDifferent ? old?.id : undefined;
  const note = old && current && (noteOn(change, old, current) ?? noteOnStandIns(old, current));
  return { id, change, isRegression, before: old, after: current, time, points, otherId, note };
}

function noteOn(change: Change, before: KeptCase, after: KeptCase): string | undefined {
  if (change === 'found') return `The earlier run did not ${blindSpotsOf(before, after).join(', nor ')}.`;
  if (change === 'accepted') return `Still there, and now accepted: ${acceptedBy(after, before).join(', ')}.`;
  if (change === 'unaccepted') return `The earlier run accepted ${acceptedBy(before, after).join(', ')}.`;
  const added = change === 'broke' ? newFailuresOf(before, after) : [];
  if (added.length > 0) return `It failed before, and now also with ${added.join(', ')}.`;
  if (change !== 'unchecked') return undefined;
  const missed = blindSpotsOf(after, before).join(', nor ');
  return `The later run ${missed ? `did not ${missed}` : 'was not checked in full'}, so the failure may remain.`;
}

function noteOnStandIns(before: KeptCase, after: KeptCase): string | undefined {
  if (!before.isStandIn && !after.isStandIn) return undefined;
  const runs =
    before.isStandIn && after.isStandIn ? 'both runs' : `the ${after.isStandIn ? 'later' : 'earlier'} run`;
  return `In ${runs}, the GPU could not run it, so the reference did.`;
}

export function changeOf(before?: KeptCase, after?: KeptCase, time?: TimeChange): Change {
  if (!before || !after) return before ? 'removed' : 'added';
  if (isBad(after.verdict) && !isBad(before.verdict)) {
    if (isExcusedBy(before, after)) return 'unaccepted';
    return isBlindTo(before, after) ? 'found' : 'broke';
  }
  if (isBad(before.verdict) && !isBad(after.verdict)) {
    if (acceptedBy(after, before).length > 0) return 'accepted';
    return hasRetested(after, before) ? 'fixed' : 'unchecked';
  }
  if (newFailuresOf(before, after).length > 0) return 'broke';
  if (after.isStandIn && !before.isStandIn) return 'standIn';
  if (time?.finding === 'slower' || time?.finding === 'faster') return time.finding;
  if (before.verdict !== after.verdict) return 'verdict';
  if (wroteOtherValues(before, after)) return 'values';
  if (before.kernelHash === after.kernelHash) return 'same';
  return isEditOf(before, after) ? 'kernel' : 'size';
}

function wroteOtherValues(before: KeptCase, after: KeptCase): boolean {
  if (!before.points && !after.points) return haveOtherValues(before, after);
  const olds = new Map(before.points?.map((point) => [point.label, point]));
  return after.points?.some((point) => haveOtherValues(olds.get(point.label), point)) ?? false;
}

/** A healthy case that only one run kept or reached is no news. */
export function isNews({ change, before, after }: CaseChange): boolean {
  const isOneSided = change === 'unpaired' || change === 'unreached';
  return isOneSided ? isBad((after ?? before)?.verdict) : change !== 'same';
}

/**
 * Once two captures part, most later dispatches differ. This keeps the first of each kernel for each change,
 * and the first of the tests that one error stands for.
 */
export function withoutRepeats(cases: CaseChange[]): CaseChange[] {
  const groups = groupBy(cases, (entry) => {
    const dispatch = (entry.after ?? entry.before)?.dispatch;
    return dispatch
      ? [entry.change, dispatch.kernel, ...dispatch.findings.map(({ kind }) => kind)].join()
      : (entry.after ?? entry);
  });
  return Array.from(groups.values(), ([first]) => first);
}

export function titleOfComparison({ before, after }: RunComparison): string {
  return [...new Set([before, after].map(labelOfRun))].join(' → ');
}

export function labelOfCase({ id, otherId }: CaseChange): string {
  return otherId ? `${otherId} → ${id}` : id;
}

/** The text reads like `2 broke, 1 faster, 3 added (1 failing), 510 unchanged`. */
export function describeChanges({ cases }: RunComparison): string {
  const counts = CHANGES.flatMap((kind) => {
    const own = cases.filter(({ change }) => change === kind);
    const failing = WITHOUT_PAST.includes(kind) ? own.filter(({ after }) => isBad(after?.verdict)) : [];
    const remark = failing.length > 0 ? ` (${formatCount(failing.length)} failing)` : '';
    const side = kind === 'unreached' && own.every(({ after }) => after) ? ' before' : '';
    return own.length > 0 ? `${formatCount(own.length)} ${CHANGE_LABELS[kind]}${side}${remark}` : [];
  });
  return counts.join(', ') || 'No cases';
}

export function describeTimes({ before, after, time, points }: CaseChange): string | undefined {
  const leading = points && leadingPointOf(points);
  if (leading) return describePoint(leading);
  if (!before?.measure || !after?.measure || !time) return undefined;
  return `${describeMeasure(before.measure)} → ${describeMeasure(after.measure)}: ${describeTimeChange(time)}`;
}

/** Lists which run was cut short, and then what differs between the two machines. */
export function changedFacts({ before, after, shortfalls }: RunComparison): Fact[] {
  const [old, current] = [before, after].map(({ adapter }) => new Map(adapterFacts(adapter)));
  const changed = [...new Set([...old.keys(), ...current.keys()])].flatMap((name): Fact[] => {
    const [from = '', to = ''] = [old.get(name), current.get(name)];
    if (from === to) return [];
    return [
      [name, name === 'Features' ? describeGainsAndLosses(from, to) : `${from || 'none'} → ${to || 'none'}`],
    ];
  });
  return [...shortfalls, ...changed];
}

function describeGainsAndLosses(...lists: [from: string, to: string]): string {
  const [from, to] = lists.map((list) => list.split(', ').filter(Boolean));
  const only = (own: string[], other: string[], sign: string): string[] =>
    own.filter((name) => !other.includes(name)).map((name) => sign + name);
  return [...only(to, from, '+'), ...only(from, to, '−')].join(', ');
}
