// The one way from a request to its result, for the window, the command line and the library.
import type { Backend, RunOptions } from '../backend/backend';
import { chooseGpu, gpuIfAny, type Gpus } from '../backend/choice';
import { gpuBackend } from '../backend/gpu-backend';
import { conditionsOf, referenceBackend } from '../backend/reference-backend';
import { catalogCaseOf } from '../catalog/own-case';
import type { CatalogCase } from '../catalog/suite';
import { withAssertsAt, withPrints } from '../debug/prints';
import { withTraces } from '../debug/trace-kernel';
import type { Gpu } from '../gpu/device';
import { chooseSubgroupSize } from '../gpu/subgroup-size';
import { compareWithReference } from '../judge/against-reference';
import { checkKernel, sizesToCheck } from '../judge/check-kernel';
import { withNonFiniteOutputs } from '../judge/non-finite-outputs';
import { withChecks } from '../judge/with-checks';
import { isMeasured } from '../kernel/setup';
import { refuse } from '../problem';
import type { CaseResult, Performed } from '../record/record';
import { DEFAULT_ATTEMPTS, type Job, movedTo, type RunRequest } from '../record/request';
import { runCaseOnReference, runCasesOnReference } from './catalog/on-reference';
import { runCase, runCases } from './catalog/run-catalog';
import { asStandIn, canStandIn, notChecked, withDispatchNames } from './notes';
import { withPlanNotes } from './plan-notes';
import { profileKernel } from './profile-kernel';
import { repeatUntilDifferent } from './repeat';
import { runKernel } from './run-kernel';
import { acrossSweep } from './sweep';

export interface PerformOptions extends RunOptions {
  /** Hears of the output as soon as it is there, while the reference is still at work. */
  onInterim?: (result: Performed) => void;
}

/** A fault in the kernel ends up in the result. Only a request that this machine cannot perform is thrown. */
export async function perform(job: Job, gpus: Gpus, options: PerformOptions = {}): Promise<Performed> {
  const gpu = await chooseGpu(job.request, gpus, job.kernel.setup);
  let result = await new Performance(job, gpus, gpu, options).result();
  if (gpu && canStandIn(job.request, result)) {
    const moved = { ...job, request: movedTo('reference', job.request) };
    result = asStandIn(await new Performance(moved, gpus, undefined, options).result(), result);
  }
  if (!ownCaseOf(job)) result = withPlanNotes(result, job.request);
  return { ...withDispatchNames(result), request: job.request };
}

/** Gives the results in order, a batch at a time. To cancel, stop iterating. */
export async function* performAll(
  jobs: Job[],
  gpus: Gpus,
  options: RunOptions = {},
): AsyncGenerator<Performed[]> {
  const cases = jobs.flatMap((job) => (job.request.trace ? [] : (ownCaseOf(job) ?? [])));
  if (cases.length > 0 && cases.length === jobs.length)
    yield* performCases(cases, jobs[0].request, gpus, options);
  else for (const job of jobs) yield [await perform(job, gpus, options)];
}

/** As `performAll`, for cases straight from the catalog, whose kernels are made only as they are needed. */
export async function* performCases(
  cases: CatalogCase[],
  request: RunRequest,
  gpus: Gpus,
  options: RunOptions = {},
): AsyncGenerator<Performed[]> {
  const batches = (await chooseGpu(request, gpus))
    ? runCases(gpus, cases, options)
    : runCasesOnReference(cases, conditionsOf(request), options);
  for await (const results of batches) yield results.map((result) => ({ ...result, request }));
}

/** A stored request may come from anyone, so its word is not taken that the kernel is the catalog's. */
function ownCaseOf({ id, kernel, request }: Job): CatalogCase | undefined {
  return request.task === 'catalog' ? catalogCaseOf(id, kernel) : undefined;
}

/** One job on one backend: the GPU if there is one, and else the reference. */
class Performance {
  constructor(
    private readonly job: Job,
    private readonly gpus: Gpus,
    private readonly gpu: Gpu | undefined,
    private readonly options: PerformOptions,
  ) {}

  async result(): Promise<CaseResult> {
    const { job, gpus, gpu, options } = this;
    const { id, kernel, request } = job;
    const validator = gpu ?? (await gpuIfAny(gpus));
    const conditions = conditionsOf(request);
    const backend = gpu
      ? gpuBackend(gpu)
      : referenceBackend({ ...conditions, validator, signal: options.signal, threads: options.threads });

    const own = ownCaseOf(job);
    if (own) {
      const running = gpu ? runCase(gpus, own, options) : runCaseOnReference(own, conditions, options);
      return this.debugged(backend, await running);
    }
    switch (request.task) {
      case 'check': {
        const laneMapping = request.permuteLanes !== undefined;
        const result = await checkKernel(id, kernel, { ...options, validator, laneMapping });
        return withAssertsAt(result, referenceBackend({ signal: options.signal }), () =>
          sizesToCheck(kernel),
        );
      }
      case 'profile':
        return profileKernel(job, { ...options, gpu, validator });
      case 'repeat': {
        if (!gpu) refuse('The reference does the same every time, so only a GPU can repeat until different.');
        return notChecked(
          await repeatUntilDifferent(gpu, id, kernel, request.attempts ?? DEFAULT_ATTEMPTS, options),
        );
      }
      default:
        return acrossSweep(kernel, async (point) =>
          this.debugged(
            backend,
            await withNonFiniteOutputs(
              await this.checked(backend, await runKernel(backend, id, point, options)),
              backend,
            ),
          ),
        );
    }
  }

  /** With what the reference has to say of it. */
  private async checked(backend: Backend, result: CaseResult): Promise<CaseResult> {
    const { job, gpu, options } = this;
    const { task, on, trace, force } = job.request;
    const { setup } = result.kernel;
    if (!result.output) return result;
    if (gpu && (on === 'gpu' || task === 'trace' || isMeasured(setup))) return notChecked(result);
    // A result without its trace would close the debugger for a moment.
    if (!trace) options.onInterim?.({ ...notChecked(result), request: job.request });

    const noCheck = job.request.noCheck ?? task === 'trace';
    const checking = { ...options, force, noCheck };
    const checked = await (gpu
      ? compareWithReference(result, {
          ...checking,
          backend,
          plannedSize: chooseSubgroupSize(gpu.adapter, setup),
        })
      : withChecks(result, conditionsOf(job.request), checking));
    const isCutShort = checked.problems.some(
      ({ kind }) => kind === 'too-large' || kind === 'not-compared' || kind === 'not-checked',
    );
    return noCheck || isCutShort ? notChecked(checked) : checked;
  }

  /** With its trace, its prints and its asserts. */
  private async debugged(backend: Backend, result: CaseResult): Promise<CaseResult> {
    const { trace, on } = this.job.request;
    const how = { withReference: on !== 'gpu', signal: this.options.signal };
    return withPrints(trace ? await withTraces(result, backend, trace, how) : result, backend);
  }
}
