// Makes the plan for running a stored run again.
import { refuse } from '../problem';
import type { RunHeader } from '../record/record';
import { type Job, movedTo } from '../record/request';
import type { RunPlan } from './perform-run';

/** A run whose missing cases cannot be made again is as unfinished the second time as the first. */
export function planToRepeat(
  { title, options, planned, capture }: RunHeader,
  stored: Job[],
  place: 'gpu' | 'reference',
): RunPlan {
  const jobs = stored.map((job) => ({ ...job, request: movedTo(place, job.request) }));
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
