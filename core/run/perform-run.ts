// The one way to perform the jobs of a run and record them, for the command line, the library and the window.
import type { RunOptions } from '../backend/backend';
import type { Gpus } from '../backend/choice';
import { atSubgroupSize, caseById } from '../catalog/catalog';
import type { CatalogCase } from '../catalog/suite';
import type { AdapterInfo } from '../gpu/adapter';
import { resultOfError } from '../judge/evidence';
import type { Setup } from '../kernel/setup';
import { locateInSetup, setupFileOf } from '../kernel/setup-file';
import { type Problem, ProblemError } from '../problem';
import { withLargeOutputsHashed } from '../record/large-outputs';
import { type PlannedCases, newRun, type Performed, type RunHeader, type RunIntent } from '../record/record';
import type { Job, RunRequest } from '../record/request';
import type { Sources } from '../wgsl/source';
import type { FileTest, LoadedKernel } from './load';
import { performAll, performCases } from './perform';

export interface RunPlan extends RunIntent {
  title: string;
  request: RunRequest;
  /** The setup that decides which adapter is chosen. */
  setup: Setup;
  /** A stored job brings its own request. Without jobs, the run does the cases of `plannedCases`. */
  jobs?: (FileTest | (LoadedKernel & Partial<Job>))[];
  plannedCases?: PlannedCases;
  /** Whether to leave out the large buffers of cases that did not fail. */
  isLean?: boolean;
}

export interface Batch {
  header: RunHeader;
  results: Performed[];
  /** The position of the first result in the run. */
  position: number;
  /** The first batch carries these, to be stored with it. */
  plannedCases?: PlannedCases;
  /** The setup file of the results, for quoting in messages. */
  texts?: Sources;
}

/** Where jobs are performed: in this process, or in a worker. */
export interface Performer {
  adapterFor(request: RunRequest, setup: Setup): Promise<AdapterInfo>;
  perform(job: Job, onInterim: (result: Performed) => unknown): Promise<Performed>;
  /** Passes on the batches of `performCatalog`. */
  performCatalog(work: PlannedCases | Job[], take: (results: Performed[]) => Promise<void>): Promise<void>;
}

export interface RunListener {
  /** No job starts before this has returned. */
  start?(header: RunHeader): unknown;
  /** Receives the output while the reference is still checking it. */
  interim?(header: RunHeader, result: Performed): unknown;
  mayRunUnguarded?(obstacle: Problem): Promise<boolean>;
  /** It is awaited, so that results cannot pile up faster than they are stored. */
  record(batch: Batch): unknown;
}

/** A check and a profile say so in their titles, as their verdicts mean something else than a run's. */
export function titleFor({ task }: Partial<RunRequest>, subject: string): string {
  return task === 'check' || task === 'profile' ? `${task} of ${subject}` : subject;
}

/** The plan of a run of one kernel. */
export function planOf(loaded: LoadedKernel & Partial<Job>, request: RunRequest): RunPlan {
  return { title: titleFor(request, loaded.id), request, setup: loaded.kernel.setup, jobs: [loaded] };
}

export async function performRun(
  plan: RunPlan,
  performer: Performer,
  listener: RunListener,
): Promise<RunHeader> {
  const { title, request, plannedCases, jobs } = plan;
  const planned = Math.max(plan.planned ?? 0, (jobs ?? plannedCases?.ids ?? []).length);
  // The window starts its job without waiting for this, as the answer would come only after its next frame.
  const heading = performer
    .adapterFor(request, plan.setup)
    .then((adapter) => newRun(title, adapter, { ...plan, planned }));
  if (listener.start) await listener.start(await heading);

  let position = 0;
  async function record(performed: Performed[], texts?: Sources): Promise<void> {
    const results = plan.isLean ? await Promise.all(performed.map(withLargeOutputsHashed)) : performed;
    await listener.record({
      header: await heading,
      results,
      position,
      texts,
      ...(position === 0 && { plannedCases }),
    });
    position += results.length;
  }

  async function performJob({ setupText = '', refusal, ...job }: LoadedKernel & Job): Promise<void> {
    const { id, identity, isEdited, kernel, hostMistakes } = job;
    const setupFile = setupFileOf(kernel.file);
    const located = (result: Performed): Performed => ({
      ...result,
      identity,
      isEdited,
      problems: locateInSetup(result.problems, kernel.setup, setupFile, setupText),
    });
    const attempt = (setup: Setup): Promise<Performed> =>
      performer.perform(
        { id, isEdited, kernel: { ...kernel, setup }, request: job.request, hostMistakes },
        async (interim) => listener.interim?.(await heading, located(interim)),
      );

    let result = refusal
      ? { ...resultOfError(id, kernel, new ProblemError(refusal)), request: job.request }
      : await attempt(kernel.setup);
    const obstacle = result.problems.find(({ kind }) => kind === 'unguardable');
    if (obstacle && (await listener.mayRunUnguarded?.(obstacle)))
      result = await attempt({ ...kernel.setup, loopLimit: 'off' });
    await record([located(result)], { [setupFile]: setupText });
  }

  async function performJobs(): Promise<void> {
    // The catalog's cases go to the GPU many at a time.
    if (plannedCases) return performer.performCatalog((jobs as Job[] | undefined) ?? plannedCases, record);
    // Each is taken off the list, as a test holds on to the data files of its kernel.
    for (let next = jobs?.shift(); next; next = jobs?.shift()) {
      if (!('load' in next)) await performJob({ request, ...next });
      else await performJob({ ...(await next.load()), request: { ...request, accepted: next.accepted } });
    }
  }

  const [header] = await Promise.all([heading, performJobs()]);
  return header;
}

/** Runs catalog cases, which are given by their ids or as stored jobs. */
export async function performCatalog(
  work: PlannedCases | Job[],
  gpus: Gpus,
  take: (results: Performed[]) => Promise<void>,
  options: RunOptions = {},
): Promise<void> {
  const casesOf = ({ ids, subgroupSize }: PlannedCases): CatalogCase[] =>
    ids.map((id) => atSubgroupSize(caseById(id), subgroupSize));
  const batches = Array.isArray(work)
    ? performAll(work, gpus, options)
    : performCases(casesOf(work), work.request, gpus, options);
  for await (const results of batches) await take(results);
}
