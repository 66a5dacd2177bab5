import { expect } from 'vitest';
import type { Kernel } from '@core/kernel/kernel';
import type { Tracing } from '@core/record/request';
import { stepsOf } from '@core/trace/steps';
import { Timeline } from '@core/trace/timeline';
import { describeValues } from '@core/trace/value-text';
import { backend, gpu, run } from './gpu';
import { kernelOf } from './kernels';
import { withTraces } from './stages';

export const traced = async (kernel: Kernel, tracing: Tracing = {}) =>
  withTraces(await run(kernel), backend, tracing, { withReference: true });

/** Small enough to be one subgroup on every adapter. The body starts on line 6. */
export const fourLanes = (body: string, declarations = '', setup: Kernel['setup'] = {}) =>
  kernelOf(
    `enable subgroups; diagnostic(off, subgroup_uniformity);
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
${declarations}
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) { _ = &out;
${body}
}`,
    { dispatch: 1, elements: 16, fill: 'zeros', ...setup },
  );

export async function timelineOf(kernel: Kernel, options?: Tracing) {
  const { problems, traces } = await traced(kernel, options);
  // NVIDIA parts the lanes of one `case` by their selectors, as WGSL allows.
  const harmless = gpu.adapter.software ? ['wrote-nothing'] : ['wrote-nothing', 'trace-unspecified'];
  expect(problems.filter(({ kind }) => !harmless.includes(kind))).toEqual([]);
  return Timeline.of(traces![0]);
}

/** `6:0123` for each step from line 6 on, or in a declared function. */
export const chartOf = (timeline: Timeline) =>
  [...stepsOf(timeline)]
    .filter(({ place }) => place!.line !== 5)
    .map(({ place, invocations }) => `${place!.line}:${invocations.join('')}`)
    .join(' ');

export const rowsOn = (timeline: Timeline, line: number) => [
  ...new Set([...stepsOf(timeline)].filter(({ place }) => place!.line === line).map(({ row }) => row)),
];
export const said = (timeline: Timeline, row: number, invocation: number) =>
  describeValues(timeline.trace, timeline.valuesAt(row, invocation));
