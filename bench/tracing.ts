// Tracing one workgroup of 1,024, up to the decoded trace, beside an untraced run. Both compile.
import { gpuBackend } from '@core/backend/gpu-backend';
import { recordTrace } from '@core/debug/record-trace';
import type { Kernel } from '@core/kernel/kernel';
import type { Setup } from '@core/kernel/setup';
import { runKernel } from '@core/run/run-kernel';
import { Timeline } from '@core/trace/timeline';
import { formatDuration } from '@core/wording';
import { gpu } from './device';
import blockSums from './kernels/block-sums.wgsl?raw';
import pathTracer from './kernels/path-tracer.wgsl?raw';
import { demand, race, type Row } from './measure';

const WORKLOADS: { name: string; source: string; setup: Setup; most: number }[] = [
  {
    name: 'block sums',
    source: blockSums,
    setup: { dispatch: 1024, elements: 2 ** 18, fill: 'iota' },
    most: 3,
  },
  {
    name: 'a path tracer',
    source: pathTracer,
    setup: { dispatch: [32, 32], elements: 2 ** 16, fill: 'zeros' },
    most: 4,
  },
];

export default async function* (): AsyncGenerator<Row> {
  const backend = gpuBackend(gpu);
  for (const { name, source, setup, most } of WORKLOADS) {
    const unseenKernel = (): Kernel => {
      const text = source.replace('SALT = 1u', `SALT = ${Math.floor(Math.random() * 2 ** 31)}u`);
      return { file: 'k.wgsl', sources: { 'k.wgsl': text }, setup, data: {} };
    };
    const [untraced, traced] = await race(
      7,
      async () => demand((await runKernel(backend, '', unseenKernel())).output, 'the run'),
      async () => {
        const { trace } = await recordTrace(backend, unseenKernel(), { pass: 0, turn: 0, workgroup: 500 });
        demand(Timeline.of(trace).rows.length > 10, 'the trace');
      },
    );
    yield {
      what: `A trace of ${name}`,
      measured: formatDuration(1e9 * traced),
      baseline: `${formatDuration(1e9 * untraced)} untraced`,
      ratio: traced / untraced,
      goal: { most },
    };
  }
}
