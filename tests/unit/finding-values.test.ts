// The expected values follow from reading each kernel. Only c[11] is negative.
import { expect, test } from 'vitest';
import { findValuesOf } from '@core/recording/finding-values';
import { performOnReference } from '../support/reference';

const C = Array.from({ length: 16 }, (_, index) => (index === 11 ? -1 : index));

async function valuesOf(kind: string, body: string) {
  const source = `@group(0) @binding(0) var<storage> c: array<f32>;
@group(0) @binding(1) var<storage, read_write> o: array<f32>;
@group(0) @binding(2) var<storage, read_write> next: atomic<u32>;
var<workgroup> tile: array<f32, 8>;
@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) g: vec3u) {
  _ = &next;
  let i = g.x;
  ${body}
}`;
  const result = await performOnReference({
    file: 'k.wgsl',
    sources: { 'k.wgsl': source },
    setup: { dispatch: [2], buffers: { c: { input: C }, o: { elements: 16 } } },
  });
  const { reached, inputs } = await findValuesOf(
    result,
    result.problems.find((each) => each.kind === kind)!,
  );
  return [reached && `${reached.buffer}[${reached.scalar}]`, inputs.map(({ path }) => path)];
}

test.each([
  ['non-finite', 'o[15 - i] = sqrt(c[i]);', 'o[4]', ['c[11]']],
  ['non-finite', 'let v = c[(i + 2) % 16]; let w = c[0]; o[i] = sqrt(v) + w;', 'o[9]', ['c[11]']],
  ['non-finite', 'if i == 1 { for (var k = 0; k < 16; k++) { o[15 - k] = sqrt(c[k]); } }', 'o[4]', ['c[11]']],
  [
    'non-finite',
    'if i == 0 { let v = sqrt(vec2(c[10], c[11])); o[0] = v.x; o[1] = v.y; }',
    'o[1]',
    ['c[11]'],
  ],
  ['non-finite', 'tile[i % 8] = c[i]; workgroupBarrier(); o[i] = sqrt(tile[7 - i % 8]);', 'o[12]', ['c[11]']],
  ['non-finite', 'o[atomicAdd(&next, 1u) % 16] = sqrt(c[i]);', undefined, ['c[11]']],
  ['out-of-bounds', 'if i == 2 { o[u32(c[15]) + 1] = 1; }', undefined, ['c[15]']],
  ['data-race', 'if i < 2 { o[7] = c[5] + f32(i); }', 'o[7]', ['c[5]']],
])('the %s of `%s` is about %s, from %j', async (kind, body, reached, inputs) => {
  expect(await valuesOf(kind, body)).toEqual([reached, inputs]);
});
