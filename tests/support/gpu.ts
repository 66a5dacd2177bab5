import { afterAll } from 'vitest';
import type { Kernel } from '@core/kernel/kernel';
import { runKernel } from '@core/run/run-kernel';
import { openDawn } from '@main/machine/dawn';

/** With no adapter, importing this fails the test file. */
export const gpu = await openDawn();
afterAll(() => gpu.close());

export const run = (kernel: Kernel) => runKernel(gpu, kernel.file, kernel);
