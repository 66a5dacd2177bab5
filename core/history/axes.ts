// The conditions under which a case ran. A failure under one says nothing of a run that never tried it.
import { subgroupSizeFor } from '../backend/prepare';
import { describeOrdering, isReordered, type Ordering } from '../conditions';
import type { AdapterInfo } from '../gpu/adapter';
import { offeredSubgroupSizes } from '../gpu/subgroup-size';
import { labelOfValue } from '../present/sweep';
import { isError, unlessRefused } from '../problem';
import type { CaseResult } from '../record/record';
import { SUBGROUP_SIZES } from '../trace/lane-map';
import { isBad } from '../verdict';

export interface Axis<Value> {
  tried: Value[];
  failing: Value[];
}

export interface Axes {
  /** A kernel that uses no subgroups has none, as its result holds at every size. */
  sizes?: Axis<number>;
  /** The reference's orders of lanes and workgroups. The usual one is empty, and counts as tried by every run. */
  orders?: Axis<string>;
  /** The values of a benchmark's sweep, such as `TILE=8`. */
  values?: Axis<string>;
}

export function axesOf(result: CaseResult, adapter: AdapterInfo): Axes {
  return { sizes: sizesOf(result, adapter), orders: ordersOf(result), values: valuesOf(result) };
}

function sizesOf(result: CaseResult, adapter: AdapterInfo): Axis<number> | undefined {
  const tried = usesSubgroups(result) ? sizesTried(result, adapter) : [];
  if (tried.length === 0) return undefined;
  const { problems, verdict } = result;
  const cause = problems.find(({ kind, isCause }) => kind === 'subgroup-size-dependent' && isCause);
  const seenAt =
    cause?.subgroupSizes ?? problems.filter(isError).flatMap(({ subgroupSizes }) => subgroupSizes ?? tried);
  return { tried, failing: isBad(verdict) ? tried.filter((size) => seenAt.includes(size)) : [] };
}

/** A profile, a loop that ran away and a case of Lanescope 0.1.0 list no needs, so their text has to tell. */
function usesSubgroups({ needs, kernel, request, problems, coverage }: CaseResult): boolean {
  if (kernel.setup.subgroupSizeOverride !== undefined) return true;
  if (needs) return needs.some(({ name }) => name === 'subgroups');
  const isUnlisted =
    !coverage || request?.task === 'profile' || problems.some(({ kind }) => kind === 'runaway-loop');
  return isUnlisted && Object.values(kernel.sources).some((text) => /\benable[\w\s,]*\bsubgroups/.test(text));
}

/** It is empty where the adapter had a choice, and the output that tells its choice was not kept. */
function sizesTried(
  { kernel: { setup }, request, output, ranOn }: CaseResult,
  adapter: AdapterInfo,
): number[] {
  const { subgroupSize, subgroupSizes = SUBGROUP_SIZES } = setup;
  if (subgroupSize) return [subgroupSize];
  if (request?.task === 'check') return SUBGROUP_SIZES.filter((size) => subgroupSizes.includes(size));
  const seen = SUBGROUP_SIZES.filter((size) =>
    output?.passes.some(({ lanes }) => lanes?.subgroupSize === size),
  );
  if (seen.length > 0) return seen;
  if (ranOn === 'reference') return unlessRefused(() => [subgroupSizeFor(setup)]) ?? [];
  const offered = offeredSubgroupSizes(adapter);
  return offered.length === 1 ? offered : [];
}

function ordersOf({ request, problems, conditions: shown }: CaseResult): Axis<string> | undefined {
  const nameOf = (ordering: Ordering = {}): string => describeOrdering(ordering).join(' and ');
  const errors = problems.filter(isError);
  if (request?.task === 'check') {
    const failing = new Set(errors.map(({ conditions = shown }) => nameOf(conditions)));
    return { tried: [nameOf({ reverseWorkgroups: true })], failing: [...failing] };
  }
  if (!request || !isReordered(request)) return undefined;
  const tried = [nameOf(request)];
  return { tried, failing: errors.length > 0 ? tried : [] };
}

function valuesOf({ sweep }: CaseResult): Axis<string> | undefined {
  if (!sweep) return undefined;
  const { points } = sweep;
  const [tried, failing] = [points, points.filter(({ verdict }) => isBad(verdict))].map((some) =>
    some.map((point) => labelOfValue(sweep, point)),
  );
  return { tried, failing };
}
