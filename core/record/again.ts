import type { Agenda, RunHeader, RunIntent } from './record';
import type { Job, RunRequest } from './request';

/** A run whose missing cases cannot be made again is as unfinished the second time as the first. */
export function intentToRepeat(
  { options, planned = 0, subject }: RunHeader,
  jobs: Job[],
): RunIntent & { request: RunRequest; agenda?: Agenda } {
  const [{ request }] = jobs;
  const [subgroupSize, ...otherSizes] = new Set(jobs.map(({ kernel }) => kernel.setup.subgroupSize));
  const agenda =
    request.task === 'catalog'
      ? { ids: jobs.map(({ id }) => id), request, ...(otherSizes.length === 0 && { subgroupSize }) }
      : undefined;
  return { request, agenda, subject, shard: options?.shard, planned: Math.max(planned, jobs.length) };
}
