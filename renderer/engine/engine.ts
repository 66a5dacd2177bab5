// All work on kernels, off the window's thread.
import { selectCases } from '@core/catalog/catalog';
import type { AdapterInfo, Runtime } from '@core/gpu/adapter';
import { Gpu, keepOpen } from '@core/gpu/device';
import { type Kernel, readPrograms } from '@core/kernel/kernel';
import type { Plan } from '@core/kernel/plan';
import { isError, type Problem, problemsOf } from '@core/problem';
import type { CaseProgress, CaseResult } from '@core/run/record';
import { runCases } from '@core/run/run-catalog';
import { prepareKernel, runKernel } from '@core/run/run-kernel';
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

export class Engine {
  private readonly gpu: () => Promise<Gpu>;

  constructor(runtime: Runtime) {
    this.gpu = keepOpen(() => Gpu.open(navigator.gpu, { runtime, noAdapterAdvice: NO_ADAPTER_ADVICE }));
  }

  async adapter(): Promise<AdapterInfo> {
    return (await this.gpu()).adapter;
  }

  /** Compiles and plans, and runs nothing. */
  async diagnose(kernel: Kernel): Promise<Diagnosis> {
    const problems: Problem[] = [];
    let plan: Plan | undefined;
    try {
      plan = await prepareKernel(await this.gpu(), kernel, problems);
      for (const buffer of plan.buffers) if (buffer.layout.size <= MOST_CHECKED_BYTES) buffer.makeContents();
    } catch (error) {
      problems.unshift(...problemsOf(error));
    }
    const compiles = !problems.some((problem) => isError(problem) && problem.kind === 'compiler');
    return { problems, outline: compiles ? outlineOf(readPrograms(kernel), plan) : undefined };
  }

  async run(id: string, kernel: Kernel, onProgress: (progress: CaseProgress) => void): Promise<CaseResult> {
    return runKernel(await this.gpu(), id, kernel, { onProgress: (progress) => onProgress(progress) });
  }

  /** Waits for `onResults`, so that results cannot pile up faster than they are stored. */
  async runCatalog(
    ids: string[],
    full: boolean,
    onResults: (results: CaseResult[]) => Promise<void>,
    onProgress: (progress: CaseProgress) => void,
  ): Promise<void> {
    const wanted = new Set(ids);
    const cases = selectCases([], { full, adapter: await this.adapter() }).filter(({ id }) => wanted.has(id));
    const options = { onProgress: (progress: CaseProgress): void => onProgress(progress) };
    for await (const results of runCases({ standard: this.gpu }, cases, options)) await onResults(results);
  }
}
