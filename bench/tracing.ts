// Tracing one workgroup of 1,024, up to the decoded trace, beside an untraced run. Both compile.
import type { Kernel } from '@core/kernel/kernel';
import { gpuBackend } from '@core/backend/gpu-backend';
import { recordTrace } from '@core/debug/record-trace';
import { withTraces } from '@core/debug/trace-kernel';
import { runKernel } from '@core/run/run-kernel';
import { Timeline } from '@core/trace/timeline';
import { formatDuration } from '@core/wording';
import { gpu } from './device';
import source from './kernels/block-sums.wgsl?raw';
import { demand, race, type Row } from './measure';

function unseenKernel(): Kernel {
  const text = source.replace('SALT = 1u', `SALT = ${Math.floor(Math.random() * 2 ** 31)}u`);
  return {
    file: 'k.wgsl',
    sources: { 'k.wgsl': text },
    setup: { dispatch: 1024, elements: 1024 * 256, fill: 'iota' },
    data: {},
  };
}

export default async function* (): AsyncGenerator<Row> {
  const backend = gpuBackend(gpu);
  const request = { pass: 0, turn: 0, workgroup: 500 };
  const [untraced, traced, whole] = await race(
    9,
    async () => demand((await runKernel(backend, '', unseenKernel())).output, 'the run'),
    async () =>
      demand(
        Timeline.of((await recordTrace(backend, unseenKernel(), request)).trace).rows.length > 10,
        'the trace',
      ),
    async () =>
      demand(
        (await withTraces(await runKernel(backend, '', unseenKernel()), backend, request)).problems.length ===
          0,
        'the traced output',
      ),
  );
  const row = (what: string, seconds: number, goal?: Row['goal']): Row => ({
    what,
    measured: formatDuration(1e9 * seconds),
    baseline: `${formatDuration(1e9 * untraced)} untraced`,
    ratio: seconds / untraced,
    goal,
  });
  yield row('A trace', traced, { most: 3 });
  yield row('A trace, with the untraced run that it is checked against', whole);
}
