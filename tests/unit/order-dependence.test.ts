import { expect, test } from 'vitest';
import { kernelOf } from '../support/kernels';
import { performOnReference } from '../support/reference';

const withBody = (body: string) =>
  kernelOf(
    `@group(0) @binding(0) var<storage, read_write> cells: array<atomic<u32>, 8>;
@group(0) @binding(1) var<storage, read_write> out: array<u32, 8>;
var<workgroup> local: atomic<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  _ = &cells;
  _ = &out;
  let i = id.x;
  ${body}
}`,
    { dispatch: [2], buffers: { cells: { input: 'zeros' }, out: { input: 'zeros' } } },
  );

test.each([
  ['an append', 'out[atomicAdd(&cells[0], 1u)] = i;', ['out']],
  ['a ticket within a workgroup', 'out[i] = atomicAdd(&local, 1u);', ['out']],
  ['a branch on a ticket', 'if atomicAdd(&cells[0], 1u) == 0u { out[i] = 1u; }', ['out']],
  ['the last exchange', 'atomicExchange(&cells[0], i + 1u); out[i] = i;', ['cells']],
  ['a histogram', 'atomicAdd(&cells[i % 2u], 1u); out[i] = i;', undefined],
  ['atomics that never meet', 'out[i] = atomicExchange(&cells[i], i);', undefined],
  [
    'a load after a barrier',
    'atomicAdd(&local, i); workgroupBarrier(); out[i] = atomicLoad(&local);',
    undefined,
  ],
])('%s, `%s`, leaves %j to the order of atomics', async (_, body, buffers) => {
  for (const task of ['run', 'check'] as const) {
    const { output, orderDependent } = await performOnReference(withBody(body), { task });
    expect([output?.buffers.length, orderDependent]).toEqual([2, buffers]);
  }
});
