import { describe, expect, test } from 'vitest';
import { gpu, run } from '../support/gpu';
import { fixtureKernel, kernelOf, range, RECORDED_SETUP, wordsAfter } from '../support/kernels';

const withOut = (
  body: string,
  helpers = '',
) => `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
${helpers}
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
${body}
}`;

// A guard that failed would hang a real GPU.
describe.runIf(gpu.adapter.software)('a loop that never ends', () => {
  test.each([4, 4096])('is stopped at its line in %i workgroups', async (dispatch) => {
    const result = await run(fixtureKernel('faults/spin-lock.bug.wgsl', { dispatch, fill: 'zeros' }));
    expect(result.verdict).toBe('error');
    expect(result.output).toBeUndefined();
    expect(result.problems[0]).toMatchObject({ kind: 'runaway-loop', place: { line: 8, column: 3 } });
  });

  test.each([
    ['inside another', 'for (var a = 0u; a < 9u; a++) {\nwhile out[i] < 5u { out[i] *= 2u; }\n}', '', 5],
    ['around another', 'while out[i] < 5u {\nfor (var a = 0u; a < 2u; a++) { out[i] *= 2u; }\n}', '', 4],
    ['with a barrier', 'for (var a = 0u; a < 9u; a *= 2u) { workgroupBarrier(); out[i]++; }', '', 4],
    ['left only by return', 'out[i] = f();', 'fn f() -> u32 { loop { if out[9] > 0u { return 1u; } } }', 2],
    [
      'that always continues',
      'loop { if out[i] == 0u { continue; } continuing { break if out[i] > 0u; } }',
      '',
      4,
    ],
  ])('%s is named', async (_, body, helpers, line) => {
    const result = await run(kernelOf(withOut(body, helpers), { ...RECORDED_SETUP, loopLimit: 5000 }));
    expect(result.problems[0]).toMatchObject({ kind: 'runaway-loop', place: { line } });
  });
});

describe('a loop that ends', () => {
  const counting = withOut('for (var a = 0u; a < 100u; a++) { out[i] += 2u; }');
  const setup = { dispatch: 1, fill: 'zeros' };

  test('runs within the limit, is stopped past it, and runs with it lifted', async () => {
    expect(wordsAfter(await run(kernelOf(counting, { ...setup, loopLimit: 100 })))).toEqual(
      range(8, () => 200),
    );
    expect((await run(kernelOf(counting, { ...setup, loopLimit: 99 }))).verdict).toBe('error');
    expect(wordsAfter(await run(kernelOf(counting, { ...setup, loopLimit: 'off' })))[7]).toBe(200);
  });

  test.each([
    [
      'bounds a later loop with a barrier',
      'var n = 0u; for (var a = 0u; a < 3u; a++) { n += 2u; }\nfor (var b = 0u; b < n; b++) { workgroupBarrier(); out[i]++; }',
      '',
    ],
    [
      'gives a helper its result, which bounds a barrier',
      'for (var b = 0u; b < f(); b++) { workgroupBarrier(); out[i]++; }',
      'fn f() -> u32 { var n = 0u; while n < 6u { n++; } return n; }',
    ],
    [
      'has a barrier in a helper',
      'for (var b = 0u; b < 2u; b++) { g(i); }',
      'fn g(i: u32) { for (var a = 0u; a < 3u; a++) { workgroupBarrier(); out[i]++; } }',
    ],
    ['has an empty body', 'for (; out[i] < 6u; out[i]++) {}', ''],
  ])('keeps its meaning when it %s', async (_, body, helpers) => {
    const result = await run(kernelOf(withOut(body, helpers), setup));
    expect(result.output?.instrumented).toBe(true);
    expect(wordsAfter(result)).toEqual(range(8, () => 6));
  });

  test('gives the repaired spin lock its sums', async () => {
    const result = await run(fixtureKernel('faults/spin-lock.fixed.wgsl', RECORDED_SETUP));
    expect(wordsAfter(result).slice(0, 5)).toEqual([2016, 2016, 2016, 2016, 0]);
  });
});
