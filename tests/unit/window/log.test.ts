import { expect, test } from 'vitest';
import { openOne } from '../../support/debugger';
import { describeEmptyLog } from '@core/present/empty-log';
import { useRunner } from '@renderer/state/runner';

test('a print marks a value whose index is out of bounds', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  let pair = array(vec2(1, 2), vec2(3, 4));
  let p = &out;
  // @print out[i + 1], pair[0][i32(i) - 1], i > 0 && out[i - 1] < 9, (*p)[4], p[i]
  _ = out[i];
}`,
    { dispatch: 1, elements: 4, fill: 'iota' },
  );
  const { prints } = (await useRunner().run(tab))!.result;
  expect(prints!.rows.map(({ values }) => values.join(', ').replace(/\d \(out of bounds\)/g, '!'))).toEqual([
    '1, !, false, !, 0',
    '2, 1, true, !, 1',
    '3, 2, true, !, 2',
    '!, !, true, !, 3',
  ]);
});

test('a stored NaN counts the NaNs of its line, and not the infinities', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  let x = f32(50 * i);
  out[i] = exp(x) / (exp(x) + 1);
  out[4 + i] = sqrt(10 - x);
}`,
    { dispatch: 1, elements: 8 },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  const found = tab.problems.filter(({ kind }) => kind === 'non-finite');
  expect(found.map(({ place, count }) => `line ${place!.line}: ${count}`).sort()).toEqual([
    'line 4: 2',
    'line 5: 3',
  ]);
});

test.each([
  ['', 9, undefined],
  ['// @print k if k > 9', 9, 'No invocation reached a print with its condition true.'],
  ['// @print k', 900, 'The kernel did not run to its end, so there is no log. Problems says why.'],
])('an empty log gives its cause: "%s" in %i trips', async (comment, trips, cause) => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main() {
  for (var k = 0u; k < ${trips}; k++) {
    ${comment}
    out += k;
  }
}`,
    { dispatch: 1, loopLimit: 100 },
  );
  const { result } = (await useRunner().run(tab))!;
  expect(describeEmptyLog(result.kernel.sources, result)).toBe(cause);
});
