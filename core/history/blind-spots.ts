// Tells whether one run of a test could have found the failure of another.
import { nameSizes, SUBGROUP_SIZES } from '../trace/lane-map';
import type { Axis } from './axes';
import type { KeptCase } from './history';
import type { Failure } from './scope';

/** Each completes "It did not check for …". */
export const FAILURE_LABELS: Record<Failure, string> = {
  values: 'unexpected values',
  asserts: 'failed asserts',
  reference: 'differences from the reference',
  faults: 'races and other faults',
  repeats: 'failures in repeated runs',
  host: "the host's mistakes",
};

/** Without a scope, a case is taken to have looked for everything. */
type Scoped = Pick<KeptCase, 'scope' | 'isStandIn'>;

/** The failing values of one axis that another run did not try. */
interface Untried {
  /** This completes "It did not try …". */
  label: string;
  /** Whether the other run tried none of the failing values. */
  isAll: boolean;
}

/** Says how `other` could have missed a failure of `failing`. Each phrase completes "It did not …". */
export function blindSpotsOf(other: Scoped, failing: Scoped): string[] {
  return [
    ...overlookedBy(other, failing).map((failure) => `check for ${FAILURE_LABELS[failure]}`),
    ...untriedBy(other, failing).map(({ label }) => `try ${label}`),
    ...(missedTheGpu(other, failing) ? ['run on the GPU'] : []),
  ];
}

/** Whether `other` could have found none of the failures of `failing`. */
export function isBlindTo(other: Scoped, failing: Scoped): boolean {
  const { length } = overlookedBy(other, failing);
  const overlooksAll = length > 0 && length === failing.scope?.found.length;
  return overlooksAll || missedTheGpu(other, failing) || untriedBy(other, failing).some(({ isAll }) => isAll);
}

/** Whether `later` would have found every failure of `failing`, had it remained. */
export function hasRetested(
  later: Scoped & Pick<KeptCase, 'verdict' | 'coverage'>,
  failing: Scoped,
): boolean {
  const isWhole = later.verdict !== 'skip' && later.coverage?.complete !== false;
  return isWhole && blindSpotsOf(later, failing).length === 0;
}

export function describeSizes(sizes: number[]): string {
  return SUBGROUP_SIZES.every((size) => sizes.includes(size)) ? 'every subgroup size' : nameSizes(sizes);
}

/** A finding is the kernel's fault wherever it runs. A wrong value alone may be the GPU's. */
function missedTheGpu(other: Scoped, failing: Scoped): boolean {
  const { found = [], findings = [] } = failing.scope ?? {};
  return Boolean(other.isStandIn && !failing.isStandIn) && found.length > 0 && findings.length === 0;
}

function overlookedBy(other: Scoped, failing: Scoped): Failure[] {
  const found = failing.scope?.found ?? [];
  return found.filter((failure) => other.scope?.lookedFor.includes(failure) === false);
}

function untriedBy({ scope: other }: Scoped, { scope: failing }: Scoped): Untried[] {
  if (!other || !failing) return [];
  return [
    ...untriedAlong(failing.sizes, other.sizes?.tried ?? SUBGROUP_SIZES, describeSizes),
    ...untriedAlong(failing.orders, ['', ...(other.orders?.tried ?? [])]),
    ...untriedAlong(failing.values, other.values?.tried ?? []),
  ];
}

function untriedAlong<Value>(
  axis: Axis<Value> | undefined,
  tried: readonly Value[],
  describe = (values: Value[]): string => values.join(', '),
): Untried[] {
  const missed = axis?.failing.filter((value) => !tried.includes(value)) ?? [];
  return missed.length > 0
    ? [{ label: describe(missed), isAll: missed.length === axis?.failing.length }]
    : [];
}
