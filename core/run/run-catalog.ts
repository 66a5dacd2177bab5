import type { CatalogCase } from '../catalog/suite';
import type { Gpu } from '../gpu/device';
import type { Kernel } from '../kernel/kernel';
import type { CaseResult } from './record';
import { runKernel, type RunOptions } from './run-kernel';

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
  for (const entry of cases) {
    const kernel = entry.kernel();
    yield [await runKernel(await gpuFor(gpus, kernel), entry.id, kernel, options)];
  }
}
