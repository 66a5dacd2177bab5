// All work on kernels, off the window's thread.
import { caseById } from '@core/catalog/catalog';
import type { AdapterInfo, Runtime } from '@core/gpu/adapter';
import { Gpu, keepOpen } from '@core/gpu/device';
import { instrumentedStage } from '@core/gpu/guarded-run';
import { chooseSubgroupSize } from '@core/gpu/subgroup-size';
import { type Kernel, readPrograms } from '@core/kernel/kernel';
import type { Plan } from '@core/kernel/plan';
import { DEFAULT_LOOP_LIMIT } from '@core/kernel/setup';
import { isError, type Problem, problemsOf } from '@core/problem';
import { withPrints } from '@core/debug/prints';
import { DEFAULT_ATTEMPTS, repeatUntilDifferent } from '@core/run/repeat';
import { type TraceOptions, withTraces } from '@core/debug/trace-kernel';
import type { CaseProgress, CaseResult, RunHeader } from '@core/record/record';
import { checkKernel } from '@core/judge/check-kernel';
import { planForReference, subgroupSizeFor, validate } from '@core/backend/prepare';
import { runCasesOnReference } from '@core/run/reference/run-cases';
import { compareWithReference } from '@core/judge/against-reference';
import { runOnReference } from '@core/run/reference/run-on-reference';
import type { Recipe } from '@core/run/recipe';
import { runAgain } from '@core/run/run-again';
import { runCase, runCases } from '@core/run/catalog/run-catalog';
import { prepareKernel, runKernel } from '@core/run/run-kernel';
import type { TraceRequest } from '@core/trace/format';
import { type Outline, outlineOf } from './outline';

const NO_ADAPTER_ADVICE =
  'Update the GPU driver, or use a browser with WebGPU. Chromium and Chrome fall back to a software adapter when started with --enable-unsafe-webgpu.';

/** A larger input would slow typing, so a value in it that does not fit is found only by a run. */
const MOST_CHECKED_BYTES = 2 ** 18;

export interface Diagnosis {
  problems: Problem[];
  /** Absent if the source does not compile. */
  outline?: Outline;
}

export interface Job {
  id: string;
  kernel: Kernel;
  on: 'gpu' | 'reference' | 'both' | 'check' | 'repeat';
  trace?: Partial<TraceRequest> & Pick<TraceOptions, 'writerOf'>;
  /** The kernel is a catalog case as the catalog has it, so it runs with its twin and its search. */
  isOwnCase?: boolean;
  /** Compare with the reference however large the dispatch is. */
  force?: boolean;
}

export interface Listener {
  progress(progress: CaseProgress): void;
  /** The GPU's result, while the reference is still at work. */
  interim(result: CaseResult): void;
}

export class Engine {
  private readonly gpu: () => Promise<Gpu>;

  constructor(runtime: Runtime) {
    this.gpu = keepOpen(() => Gpu.open(navigator.gpu, { runtime, noAdapterAdvice: NO_ADAPTER_ADVICE }));
  }

  async adapter(): Promise<AdapterInfo> {
    return (await this.gpu()).adapter;
  }

  /** Compiles and plans, and runs nothing. */
  async diagnose(kernel: Kernel, on: 'gpu' | 'reference'): Promise<Diagnosis> {
    const problems: Problem[] = [];
    let plan: Plan | undefined;
    try {
      if (on === 'gpu') plan = await prepareKernel(await this.gpu(), kernel, problems);
      else {
        problems.push(...(await validate(kernel, await this.validator())));
        plan = planForReference(kernel, subgroupSizeFor(kernel.setup));
      }
      for (const buffer of plan.buffers) if (buffer.layout.size <= MOST_CHECKED_BYTES) buffer.makeContents();
    } catch (error) {
      problems.unshift(...problemsOf(error));
    }
    const compiles = !problems.some((problem) => isError(problem) && problem.kind === 'compiler');
    return { problems, outline: compiles ? outlineOf(readPrograms(kernel), plan) : undefined };
  }

  /** Builds the pipelines that a run would, so that it finds them ready. Nothing runs. */
  async warm(kernel: Kernel): Promise<void> {
    const gpu = await this.gpu();
    const { passes } = await prepareKernel(gpu, kernel, []);
    await Promise.all(
      passes.map((pass) => instrumentedStage(gpu, pass, kernel.setup.loopLimit ?? DEFAULT_LOOP_LIMIT)),
    );
  }

  async run(job: Job, listener: Listener): Promise<CaseResult> {
    const { id, kernel, on, trace } = job;
    const onProgress = (progress: CaseProgress): void => listener.progress(progress);
    if (on === 'check') return checkKernel(id, kernel, { onProgress, validator: await this.validator() });
    if (on === 'repeat')
      return repeatUntilDifferent(await this.gpu(), id, kernel, DEFAULT_ATTEMPTS, { onProgress });

    const gpu = on === 'reference' ? undefined : await this.gpu();
    const result = gpu
      ? await this.runOnGpu(gpu, job, listener)
      : await runOnReference(id, kernel, { onProgress, validator: await this.validator() });
    return withPrints(
      trace ? await withTraces(result, { ...trace, gpu, withReference: on === 'both' }) : result,
      { gpu },
    );
  }

  /** Waits for `onResults`, so that results cannot pile up faster than they are stored. */
  async runCatalog(
    ids: string[],
    on: 'gpu' | 'reference',
    onResults: (results: CaseResult[]) => Promise<void>,
    listener: Pick<Listener, 'progress'>,
  ): Promise<void> {
    const cases = ids.map((id) => caseById(id));
    const options = { onProgress: (progress: CaseProgress): void => listener.progress(progress) };
    const batches =
      on === 'gpu' ? runCases({ standard: this.gpu }, cases, options) : runCasesOnReference(cases, options);
    for await (const results of batches) await onResults(results);
  }

  async runAgain(
    { recipes, on, options }: { recipes: Recipe[]; on: 'gpu' | 'reference' } & Pick<RunHeader, 'options'>,
    onResults: (results: CaseResult[]) => Promise<void>,
    listener: Pick<Listener, 'progress'>,
  ): Promise<void> {
    const onProgress = (progress: CaseProgress): void => listener.progress(progress);
    const gpus = on === 'gpu' ? { standard: this.gpu } : undefined;
    const how = { gpus, options, onProgress, validator: await this.validator() };
    for await (const results of runAgain(recipes, how)) await onResults(results);
  }

  private async runOnGpu(
    gpu: Gpu,
    { id, kernel, on, isOwnCase, force, trace }: Job,
    listener: Listener,
  ): Promise<CaseResult> {
    const onProgress = (progress: CaseProgress): void => listener.progress(progress);
    if (isOwnCase) return runCase({ standard: this.gpu }, caseById(id), { onProgress });
    const result = await runKernel(gpu, id, kernel, { onProgress });
    if (on === 'gpu' || !result.output) return result;
    // A result without its trace would close the debugger for a moment.
    if (!trace) listener.interim(result);
    return compareWithReference(result, {
      onProgress,
      force,
      plannedSize: chooseSubgroupSize(gpu.adapter, kernel.setup),
    });
  }

  private validator(): Promise<Gpu | undefined> {
    return this.gpu().catch(() => undefined);
  }
}
