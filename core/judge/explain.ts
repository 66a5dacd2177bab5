// Sorts the values in which a GPU differs from the reference by the rule of WGSL that covers each, if any does.
import { Scalars } from '../data/scalars';
import { isSamePlace, type Place } from '../problem';
import type { ExcuseKind, ChoiceKind } from '../problem-kinds';
import { LazyMap } from '../lazy-map';
import type { TaintSource, SourceKind } from '../analysis/taint/sources';
import { checkOf, UNDEFINED_KINDS } from '../analysis/checks/table';
import { type Difference, differingScalars, isDifferent, isWithin } from './agreement';
import { describeLines, isAbout } from './causes';
import type { DifferenceAnalysis } from './difference-analysis';

export interface Excuse extends Difference {
  kind: ExcuseKind;
  /** Why the values may differ, as a clause. */
  reason: string;
  place?: Place;
  /** The fault or the GPU's choice that taints them. */
  source?: TaintSource;
}

export interface Explanation {
  excuses: Excuse[];
  /** Values that a choice reaches, which nothing has shown to be right or wrong. */
  undecided: Excuse[];
  unexplained: Difference[];
}

/** Why each choice of a GPU may change a value. Of several that taint one value, the first here is named. */
const CHOICE_REASONS: Record<ChoiceKind, (text: string) => string> = {
  'float-decision': (text) => `the float error that WGSL allows is enough to change ${text}`,
  'lane-mapping': () => 'they depend on which invocations share a subgroup, and that was not recorded',
  'atomic-order': (text) =>
    `they depend on the order in which invocations reach ${text}, which a GPU may choose`,
  'subgroup-numbering': () => 'they depend on subgroup_id, and a GPU may number its subgroups in any order',
  grouping: (text) =>
    `${text} runs where control flow has diverged, and there WGSL does not say which lanes take part`,
};
const CHOICES = Object.keys(CHOICE_REASONS) as ChoiceKind[];

/** A difference is covered by a taint source, or else by a finite or an infinite bound on its float error. */
type Cover = TaintSource | 'bounded' | 'unbounded' | undefined;

export async function explain(analysis: DifferenceAnalysis, differences: Difference[]): Promise<Explanation> {
  const explanation: Explanation = { excuses: [], undecided: [], unexplained: [] };
  for (const difference of differences) {
    for (const [cover, scalars] of await coversOf(analysis, difference)) {
      const part = { ...difference, scalars };
      if (!cover) explanation.unexplained.push(part);
      else if (typeof cover === 'string') explanation.excuses.push(floatExcuse(part, cover));
      else {
        const named = excuseBy(cover, part, (await analysis.checked()).sourceLog.sources);
        const excuse = amongRivals(named, await rivalsOf(analysis, cover, part));
        const open = await unprovenOf(analysis, excuse);
        const proven = { ...excuse, scalars: scalars.filter((scalar) => !open.has(scalar)) };
        explanation.excuses.push(...[proven].filter(isDifferent));
        explanation.undecided.push(...[{ ...excuse, scalars: [...open] }].filter(isDifferent));
      }
    }
  }
  return explanation;
}

async function coversOf(
  analysis: DifferenceAnalysis,
  { buffer, actual, expected, scalars }: Difference,
): Promise<Map<Cover, number[]>> {
  const bounds = await analysis.bounds();
  const boundOf = (scalar: number): number => bounds.boundAt(buffer, expected.offsetAt(scalar));
  const isBounded = (scalar: number): boolean => {
    const openBits = bounds.openBitsAt(buffer, expected.offsetAt(scalar));
    if (openBits) return ((actual.get(scalar) ^ expected.get(scalar)) & ~openBits) === 0;
    return boundOf(scalar) < Infinity && isWithin(boundOf(scalar), actual.get(scalar), expected.get(scalar));
  };
  // Most differences are of this kind, and need no further run.
  if (scalars.every(isBounded)) return new Map([['bounded', scalars]]);

  const taint = await analysis.taint();
  const covers = new LazyMap<Cover, number[]>(() => []);
  for (const scalar of scalars) {
    const sources = taint.sourcesAt(buffer, expected.offsetAt(scalar));
    const firstOf = (kinds: SourceKind[]): TaintSource | undefined =>
      kinds.map((kind) => sources.find((source) => source.kind === kind)).find(Boolean);
    // A value that may be anything under the reference's own choices is legal whatever the GPU chose.
    const open =
      boundOf(scalar) === Infinity ? (firstOf(['float-decision']) ?? 'unbounded') : firstOf(CHOICES);
    const cover = firstOf(UNDEFINED_KINDS) ?? (isBounded(scalar) ? 'bounded' : open);
    covers.get(cover).push(scalar);
  }
  return covers;
}

function floatExcuse(difference: Difference, cover: 'bounded' | 'unbounded'): Excuse {
  const reason =
    cover === 'bounded'
      ? 'they are within the float error that WGSL allows the operations that made them'
      : 'WGSL puts no bound on the float error of the operations that made them';
  return { ...difference, kind: 'float-error', reason };
}

function excuseBy(source: TaintSource, difference: Difference, all: TaintSource[]): Excuse {
  const { kind, site } = source;
  // A compare-exchange of floats is decided by the order of its rivals, far more than by their rounding.
  const isContended =
    kind === 'float-decision' &&
    all.some((other) => other.kind === 'atomic-order' && isSamePlace(other.site.place, site.place));
  const fault = checkOf(kind)?.undefinedValue;
  const text = `\`${site.text}\``;
  return {
    ...difference,
    kind: fault?.excuse ?? (kind as ChoiceKind),
    reason: fault
      ? `they depend on ${text}, which ${fault.reason}`
      : CHOICE_REASONS[isContended ? 'atomic-order' : (kind as ChoiceKind)](text),
    place: site.place,
    source,
  };
}

/** The other sources that taint the same values. Taint cannot tell which of them made the difference. */
async function rivalsOf(
  analysis: DifferenceAnalysis,
  named: TaintSource,
  { buffer, expected, scalars }: Difference,
): Promise<TaintSource[]> {
  const taint = await analysis.taint();
  const sources = new Set<TaintSource>();
  for (const scalar of scalars)
    for (const source of taint.sourcesAt(buffer, expected.offsetAt(scalar))) sources.add(source);
  // The two accesses of one race are one cause.
  const own = (await analysis.checked()).findings.filter((finding) => isAbout(finding, named));
  return [...sources].filter((source) => !own.some((finding) => isAbout(finding, source)));
}

function amongRivals(excuse: Excuse, rivals: TaintSource[]): Excuse {
  const lines = describeLines([excuse.place, ...rivals.map(({ site }) => site.place)]);
  return lines
    ? { ...excuse, reason: `of the possible causes on ${lines}, one is that ${excuse.reason}` }
    : excuse;
}

/** After a fault any value is legal, and a float's error is proved by its bound. Other choices allow only some. */
async function unprovenOf(
  analysis: DifferenceAnalysis,
  { kind, buffer, actual, expected, scalars }: Excuse,
): Promise<Set<number>> {
  if (kind === 'undefined-result' || kind === 'non-finite' || kind === 'float-decision') return new Set();
  const other = (await analysis.regrouped()).run?.memory.get(buffer);
  if (kind !== 'grouping' || !other) return new Set(scalars);
  const differing = new Set(differingScalars(actual, new Scalars(expected.layout, other)));
  return new Set(scalars.filter((scalar) => differing.has(scalar)));
}
