import { describe, expect, test } from 'vitest';
import { caseById, selectCases } from '@core/catalog/catalog';
import { TILE } from '@core/catalog/scan/kernels';
import type { Kernel } from '@core/kernel/kernel';
import { lanes, otherThan, runAll } from '../support/catalog';
import { gpu, run } from '../support/gpu';
import { edited, range, valuesAfter } from '../support/kernels';

const kernelOf = (test: string, parameters: Record<string, string | number>) =>
  caseById(`scan/${test}`, parameters).kernel();
const withSetup = (kernel: Kernel, setup: Kernel['setup']) => ({
  ...kernel,
  setup: { ...kernel.setup, ...setup },
});

test('the quick preset passes', async () => {
  const cases = selectCases(['scan/two', 'scan/reduce', 'scan/single'], {
    full: false,
    adapter: gpu.adapter,
  });
  expect(otherThan(await runAll(cases), 'pass')).toEqual([]);
});

describe('two passes', () => {
  test('give the triangular numbers, and leave the sum of each workgroup but the last', async () => {
    const result = await run(kernelOf('two-pass', { length: 3 * lanes, subgroup: lanes }));
    const triangle = (count: number) => (count * (count - 1)) / 2;
    expect(valuesAfter(result)).toEqual(range(3 * lanes, (index) => Math.abs(triangle(index))));
    expect(valuesAfter(result, 'sums')).toEqual([triangle(lanes), triangle(2 * lanes) - triangle(lanes)]);
  });

  test('are one for a single workgroup', async () => {
    const result = await run(kernelOf('two-pass', { length: lanes, subgroup: lanes }));
    expect(result.verdict).toBe('pass');
    expect(result.output?.passes.map(({ label }) => label)).toEqual(['scan']);
  });

  test('skip a length below the subgroup size', async () => {
    const result = await run(kernelOf('two-pass', { length: 32, subgroup: 64 }));
    expect(result).toMatchObject({
      verdict: 'skip',
      summary: expect.stringContaining('64 is not among them'),
    });
  });
});

test.each(['reduce-then-scan', 'single-pass'])('%s turns [1, 4, 0, 2] into [0, 1, 5, 5]', async (form) => {
  const kernel = kernelOf(form, { length: 4 });
  const result = await run(
    withSetup(kernel, { buffers: { ...kernel.setup.buffers, input: { input: [1, 4, 0, 2] } } }),
  );
  expect(valuesAfter(result)).toEqual([0, 1, 5, 5]);
});

test('the single pass ends, and is right, when no tile ever posts', async () => {
  const result = await run(kernelOf('single-pass', { length: 20 * TILE + 1, stalls: 1 }));
  expect(result.verdict).toBe('pass');
  expect(valuesAfter(result, 'recomputed')[0]).toBeGreaterThanOrEqual(20);
});

test('a throughput case has a checked output and a time for each pass', async () => {
  const [{ verdict, timing }] = await runAll([
    caseById('scan/throughput?kernel=reduce-then-scan&length=20000'),
  ]);
  expect(verdict).toBe('pass');
  expect(timing?.passes.map(({ label }) => label)).toEqual(['sum_tiles', 'scan_sums', 'scan_tiles']);
  expect(timing?.elementsPerSecond).toBeCloseTo((20_000 / timing!.total.statistics!.median) * 1e9);
});

test.each([
  [
    'an inclusive sum',
    'two-pass',
    { length: 64, subgroup: lanes },
    'two-pass.wgsl',
    'ExclusiveAdd',
    'InclusiveAdd',
  ],
  [
    'a write past the end',
    'reduce-then-scan',
    { length: 6 },
    'rows.wgsl',
    'at < input_length / 4',
    'at <= input_length / 4',
  ],
  ['a lost prefix', 'single-pass', { length: TILE + 4 }, 'tile.wgsl', 'prefix + scanned', 'scanned'],
  [
    'a stalled tile taken for empty',
    'single-pass',
    { length: 3 * TILE, stalls: 1 },
    'single-pass.wgsl',
    'prefix += recompute',
    '_ = recompute',
  ],
])('%s is caught', async (_, form, parameters, file, from, to) => {
  const [result] = await runAll([
    {
      ...caseById(`scan/${form}`, parameters),
      kernel: () => edited(kernelOf(form, parameters), from, to, file),
    },
  ]);
  expect(result.verdict).toBe('fail');
  expect(result.problems[0].cell?.buffer).toBe('out');
});
