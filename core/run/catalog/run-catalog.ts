import type { CatalogCase } from '../../catalog/suite';
import type { Gpu } from '../../gpu/device';
import type { Kernel } from '../../kernel/kernel';
import { runAgainstReference } from './shrink';
import type { CaseResult } from '../../record/record';
import { runKernel, type RunOptions } from '../run-kernel';
import { runTuned, withTwin } from './litmus';
import { runFamilies } from './families';

/** A case that did not fail keeps its buffers only up to this size. */
const MOST_KEPT_BYTES = 2 ** 20;

/** Asked for each case, so that a lost device can be replaced: see `keepOpen`. */
export interface Gpus {
  standard: () => Promise<Gpu>;
  /** Opened with `VULKAN_MEMORY_MODEL_TOGGLE` off. Without it, the cases that need it are skipped. */
  withoutVulkanMemoryModel?: () => Promise<Gpu>;
}

export function gpuFor(gpus: Gpus, { setup }: Kernel): Promise<Gpu> {
  return ((setup.vulkanMemoryModel === false && gpus.withoutVulkanMemoryModel) || gpus.standard)();
}

/** Runs cases in order, and gives their results a batch at a time. To cancel, stop iterating. */
export async function* runCases(
  gpus: Gpus,
  cases: CatalogCase[],
  options: RunOptions = {},
): AsyncGenerator<CaseResult[]> {
  const histograms = new Map<string, Pick<CaseResult, 'id' | 'litmus'>>();
  for (const stretch of runsOf(cases, ({ family }) => family !== undefined)) {
    if (stretch.length > 1 && stretch[0].family !== undefined) {
      yield* runFamiliesThroughLosses(gpus, stretch, options);
      continue;
    }
    for (const entry of stretch) {
      const result = await runCase(gpus, entry, options, entry.twin && histograms.get(entry.twin.id));
      if (result.litmus) histograms.set(entry.id, { id: entry.id, litmus: result.litmus });
      yield [withoutBulk(result)];
    }
  }
}

/** The batch that meets a lost device ends in `error` and is not tried again. The rest get a new device. */
async function* runFamiliesThroughLosses(
  gpus: Gpus,
  cases: CatalogCase[],
  { signal }: RunOptions,
): AsyncGenerator<CaseResult[]> {
  for (let done = 0; done < cases.length;) {
    const gpu = await gpus.standard();
    for await (const results of runFamilies(
      gpu,
      runsOf(cases.slice(done), ({ family }) => family),
    )) {
      signal?.throwIfAborted();
      done += results.length;
      yield results;
      if (gpu.isLost && results.some(({ verdict }) => verdict === 'error')) break;
    }
  }
}

/** Runs one case as the catalog has it, with its search and its twin, and keeps all its output. */
export async function runCase(
  gpus: Gpus,
  entry: CatalogCase,
  options: RunOptions = {},
  knownTwin?: Pick<CaseResult, 'id' | 'litmus'>,
): Promise<CaseResult> {
  if (entry.isAgainstReference) return runAgainstReference(await gpus.standard(), entry, options);
  const run = async (kernel: Kernel): Promise<CaseResult> =>
    runKernel(await gpuFor(gpus, kernel), entry.id, kernel, { trusted: true, ...options });
  const result = await (entry.search ? runTuned(entry.search, run) : run(entry.kernel()));
  if (!entry.twin || !result.litmus) return result;
  // The twin's histogram must not show up under this case's name.
  return withTwin(
    result,
    knownTwin ?? (await runCase(gpus, entry.twin, { ...options, onProgress: undefined })),
  );
}

/** Storing large buffers takes far longer than the run that made them. */
export function withoutBulk(result: CaseResult): CaseResult {
  const bytes = (result.output?.buffers ?? []).reduce((total, { before }) => total + before.length, 0);
  return bytes > MOST_KEPT_BYTES && result.verdict !== 'fail' ? { ...result, output: undefined } : result;
}

/** Splits a list wherever its key changes. */
function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  items.forEach((item, index) => {
    if (index === 0 || keyOf(item) !== keyOf(items[index - 1])) runs.push([]);
    runs[runs.length - 1].push(item);
  });
  return runs;
}
