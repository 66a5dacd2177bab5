// All work on kernels, off the window's thread.
import { gpuIfAny, type Gpus } from '@core/backend/choice';
import { gpuBackend } from '@core/backend/gpu-backend';
import { readPrograms } from '@core/backend/programs';
import { referenceBackend } from '@core/backend/reference-backend';
import type { DispatchCase } from '@core/capture/dispatch-case';
import { judgeDispatch } from '@core/capture/judge-dispatch';
import { atSubgroupSize, caseById } from '@core/catalog/catalog';
import type { AdapterInfo, Runtime } from '@core/gpu/adapter';
import { Gpu, keepOpen } from '@core/gpu/device';
import { instrumentedStage } from '@core/gpu/guarded-run';
import type { Kernel } from '@core/kernel/kernel';
import type { Plan } from '@core/kernel/plan';
import { DEFAULT_LOOP_LIMIT } from '@core/kernel/setup';
import { isError, type Problem, problemsOf } from '@core/problem';
import type { Agenda, CaseProgress, Performed } from '@core/record/record';
import type { Job } from '@core/record/request';
import { perform, performAll, performCases } from '@core/run/perform';
import { type Outline, outlineOf } from './outline';
import { threads } from './threads';

const NO_ADAPTER_ADVICE =
  'Update the GPU driver, or use a browser with WebGPU. Chromium and Chrome fall back to a software adapter when started with --enable-unsafe-webgpu.';

/** A larger input would slow typing, so a value in it that does not fit is found only by a run. */
const MOST_CHECKED_BYTES = 2 ** 18;

export interface Diagnosis {
  problems: Problem[];
  /** Absent if the source does not compile. */
  outline?: Outline;
}

export interface Listener {
  progress(progress: CaseProgress): void;
  /** The output, while the reference is still at work. */
  interim(result: Performed): void;
}

export interface BatchListener extends Pick<Listener, 'progress'> {
  /** It is awaited, so that results cannot pile up faster than they are stored. */
  results(results: Performed[]): Promise<void>;
}

export class Engine {
  private readonly gpus: Gpus;

  constructor(runtime: Runtime) {
    this.gpus = {
      standard: keepOpen(() => Gpu.open(navigator.gpu, { runtime, noAdapterAdvice: NO_ADAPTER_ADVICE })),
    };
  }

  async adapter(): Promise<AdapterInfo> {
    return (await this.gpus.standard()).adapter;
  }

  /** Compiles and plans, and runs nothing. */
  async diagnose(kernel: Kernel, on: 'gpu' | 'reference'): Promise<Diagnosis> {
    const problems: Problem[] = [];
    let plan: Plan | undefined;
    try {
      const backend =
        on === 'gpu'
          ? gpuBackend(await this.gpus.standard())
          : referenceBackend({ validator: await gpuIfAny(this.gpus) });
      plan = await backend.prepare(kernel, problems);
      for (const buffer of plan.buffers) if (buffer.layout.size <= MOST_CHECKED_BYTES) buffer.makeContents();
    } catch (error) {
      problems.unshift(...problemsOf(error));
    }
    const compiles = !problems.some((problem) => isError(problem) && problem.kind === 'compiler');
    return { problems, outline: compiles ? outlineOf(readPrograms(kernel), plan) : undefined };
  }

  /** Judges what a captured program's GPU wrote, on every workgroup. */
  judgeWhole(captured: DispatchCase, onProgress: Listener['progress']): Promise<DispatchCase> {
    const { id } = captured;
    return judgeDispatch(captured, {
      force: true,
      onProgress: (done, total) => onProgress({ id, done, total }),
    });
  }

  /** Builds the pipelines that a run would, so that it finds them ready. Nothing runs. */
  async warm(kernel: Kernel): Promise<void> {
    const gpu = await this.gpus.standard();
    const { passes } = await gpuBackend(gpu).prepare(kernel, []);
    await Promise.all(
      passes.map((pass) => instrumentedStage(gpu, pass, kernel.setup.loopLimit ?? DEFAULT_LOOP_LIMIT)),
    );
  }

  run(job: Job, listener: Listener): Promise<Performed> {
    return perform(job, this.gpus, {
      threads,
      onProgress: (progress) => listener.progress(progress),
      onInterim: (result) => listener.interim(result),
    });
  }

  async runAll(jobs: Job[], listener: BatchListener): Promise<void> {
    const batches = performAll(jobs, this.gpus, {
      threads,
      onProgress: (progress) => listener.progress(progress),
    });
    for await (const results of batches) await listener.results(results);
  }

  async runCatalog({ ids, request, subgroupSize }: Agenda, listener: BatchListener): Promise<void> {
    const cases = ids.map((id) => atSubgroupSize(caseById(id), subgroupSize));
    const batches = performCases(cases, request, this.gpus, {
      onProgress: (progress) => listener.progress(progress),
    });
    for await (const results of batches) await listener.results(results);
  }
}
