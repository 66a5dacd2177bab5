import type { RunOptions } from '@core/backend/backend';
import { referenceBackend, type ReferenceSettings } from '@core/backend/reference-backend';
import { withTraces } from '@core/debug/trace-kernel';
import type { Kernel } from '@core/kernel/kernel';
import { refuse } from '@core/problem';
import type { CaseResult } from '@core/record/record';
import type { RunRequest, Tracing } from '@core/record/request';
import { perform } from '@core/run/perform';
import { runKernel } from '@core/run/run-kernel';

export const NO_GPUS = { standard: async () => refuse('There is no adapter.', { kind: 'no-adapter' }) };

/** A run with no checks. */
export const runOnReference = (id: string, kernel: Kernel, options: ReferenceSettings & RunOptions = {}) =>
  runKernel(referenceBackend(options), id, kernel, options);

export const tracedOnReference = (result: CaseResult, tracing: Tracing = {}) =>
  withTraces(result, referenceBackend(), tracing);

export const performOnReference = (kernel: Kernel, request: Partial<RunRequest> = {}) =>
  perform({ id: kernel.file, kernel, request: { task: 'run', on: 'reference', ...request } }, NO_GPUS);
