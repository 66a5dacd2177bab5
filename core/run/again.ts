// Makes the plan for running a stored run again.
import type { AdapterInfo } from '../gpu/adapter';
import type { Setup } from '../kernel/setup';
import { refuse } from '../problem';
import { variantOf } from '../record/identity';
import type { RunHeader } from '../record/record';
import { type Job, movedTo } from '../record/request';
import { isReference } from '../reference/adapter';
import { SUBGROUP_SIZES } from '../trace/lane-map';
import type { RunPlan } from './perform-run';

/** A run whose missing cases cannot be made again is as unfinished the second time as the first. */
export function planToRepeat(
  { title, options, planned, capture, adapter }: RunHeader,
  stored: Job[],
  place: 'gpu' | 'reference',
  wantedSize?: Setup['subgroupSize'],
): RunPlan {
  const leftBehind = place === 'gpu' ? referenceSizeOf(adapter) : undefined;
  const jobs = stored.map((job) => ({
    ...resized(job, leftBehind, wantedSize),
    request: movedTo(place, job.request),
  }));
  const { request, kernel } = jobs.at(0) ?? refuse('This run has no cases.');
  const [subgroupSize, ...otherSizes] = new Set(jobs.map((job) => job.kernel.setup.subgroupSize));
  const plannedCases =
    request.task === 'catalog'
      ? { ids: jobs.map(({ id }) => id), request, ...(otherSizes.length === 0 && { subgroupSize }) }
      : undefined;
  return {
    // Neither the program nor its other calls run again, so a pass says nothing of those.
    title: capture ? `kept dispatches of ${title}` : title,
    request,
    setup: kernel.setup,
    jobs,
    plannedCases,
    shard: options?.shard,
    planned,
    isRerun: true,
    isPartial: options?.isPartial,
  };
}

/** Gives the one size that a run on the reference was asked for, if any. */
export function referenceSizeOf(adapter: AdapterInfo): Setup['subgroupSize'] {
  const { min, max } = adapter.subgroupSizes ?? {};
  return SUBGROUP_SIZES.find((size) => isReference(adapter) && size === min && size === max);
}

/** A check keeps its sizes, and so does a case that was fitted to one or whose id names one. */
function resized(job: Job, leftBehind: Setup['subgroupSize'], wanted: Setup['subgroupSize']): Job {
  const { id, kernel, request } = job;
  if (request.task === 'catalog' || request.task === 'check' || /[?&]subgroupSize=/.test(variantOf(id)))
    return job;
  const { subgroupSize: stored, ...unsized } = kernel.setup;
  const subgroupSize = wanted ?? (stored === leftBehind ? undefined : stored);
  return subgroupSize === stored
    ? job
    : { ...job, kernel: { ...kernel, setup: { ...unsized, ...(subgroupSize && { subgroupSize }) } } };
}
