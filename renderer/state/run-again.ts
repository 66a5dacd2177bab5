// Runs a stored run again from the store alone: where it ran, or where the status bar says.
import { orderingOf } from '@core/conditions';
import type { Run } from '@core/history/history';
import type { Job } from '@core/record/request';
import { isReference, planToRepeat, referenceSizeOf } from '@core/surface/window';
import type { SUBGROUP_SIZES } from '@core/trace/lane-map';
import { call } from '../host/api';
import { useCatalog } from './catalog';
import { useHistory } from './history';
import { useOverview } from './overview';
import { useRunner } from './runner';
import { useSession } from './session';

export interface Target {
  place: 'gpu' | 'reference';
  /** The reference's size. Without it, each setup has its own. */
  subgroupSize?: (typeof SUBGROUP_SIZES)[number];
}

/** Where Run again takes a run: to the reference if it ran there, and else to this machine's GPU. */
export function ownTargetOf({ adapter }: Run): Target {
  if (!isReference(adapter)) return { place: useSession().whyNoAdapter ? 'reference' : 'gpu' };
  return { place: 'reference', subgroupSize: referenceSizeOf(adapter) };
}

/** The status bar's choice, if that would run it elsewhere. A check always goes to the reference. */
export function otherTargetOf(run: Run): Target | undefined {
  if (run.cases.at(0)?.scope?.work === 'check') return undefined;
  const { device: place, patch } = useSession();
  const own = ownTargetOf(run);
  // The catalog's cases were fitted to their sizes.
  const subgroupSize = run.options?.isCatalog ? undefined : patch.subgroupSize;
  const isResized = subgroupSize !== undefined && subgroupSize !== own.subgroupSize;
  return place !== own.place || isResized ? { place, subgroupSize } : undefined;
}

export function describeTarget({ place, subgroupSize }: Target): string {
  if (place === 'gpu') return useSession().adapter?.name ?? 'the GPU';
  return subgroupSize ? `the reference at size ${subgroupSize}` : 'the reference';
}

/** It ends by showing the two runs side by side. */
export async function runAgain(run: string, elsewhere?: Target): Promise<void> {
  const runner = useRunner();
  const history = useHistory();
  const [original, stored] = await Promise.all([call('readRun', { run }), call('readJobs', { run })]);
  const jobs = elsewhere?.place === 'gpu' ? stored.map(movedToGpu) : stored;
  const plan = planToRepeat(
    original,
    jobs,
    (elsewhere ?? ownTargetOf(original)).place,
    elsewhere?.subgroupSize,
  );
  const again = await runner.runMany(plan);
  if (plan.plannedCases) await useCatalog().recall();
  if (!again) return;
  history.selected = [run, again.id];
  await useOverview().showComparison(run, again.id);
}

/** On a GPU, a job does as the status bar says, and the reference's order of lanes stays behind. */
function movedToGpu(job: Job): Job {
  const { request } = job;
  return request.task === 'catalog'
    ? job
    : { ...job, request: { ...request, on: useRunner().target, ...orderingOf() } };
}
