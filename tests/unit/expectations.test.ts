import { describe, expect, test } from 'vitest';
import type { Kernel } from '@core/kernel/kernel';
import type { Setup } from '@core/kernel/setup';
import { RoundingSlack } from '@core/oracles/rounding';
import { kernelOf, range } from '../support/kernels';
import { runOnReference } from '../support/reference';

const SOURCE = `override SCALE = 1.0;
@group(0) @binding(0) var<storage, read> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@compute @workgroup_size(1) fn main() {
  var total = 0.0;
  for (var i = 0u; i < arrayLength(&values); i++) { total += values[i]; out[i] = total * SCALE; }
}
@compute @workgroup_size(1) fn first() { out[0] = values[0]; }`;

const run = (setup: Setup, data: Kernel['data'] = {}) =>
  runOnReference('test', { ...kernelOf(SOURCE, { entry: 'main', elements: 8, ...setup }), data });

type Expectation = NonNullable<Setup['expect']>[number];
const ITSELF = { buffer: 'out', oracle: 'kernel', entry: 'main' } as const;
const SCAN = { buffer: 'out', oracle: 'inclusive-scan', of: 'values' } as const;

describe('an expectation', () => {
  test.each<Expectation[]>([
    [{ buffer: 'out', values: [] }],
    [SCAN, { buffer: 'out', values: [] }],
    [{ buffer: 'out', values: '@empty.bin' }],
    [{ buffer: 'out', oracle: 'same-values', values: [] }],
    [{ ...SCAN, count: 0 }],
    [
      { ...SCAN, count: 0 },
      { buffer: 'out', oracle: 'sorted', count: 0 },
    ],
    [{ buffer: 'out', oracle: 'unchanged', from: 9 }, SCAN],
    [ITSELF],
    [{ ...ITSELF, source: 'kernel.wgsl', dispatch: [1, 1], overrides: { SCALE: 1 }, defines: { UNUSED: 1 } }],
  ])('that can check nothing is an error: %j %j', async (...wanted) => {
    const result = await run({ expect: wanted }, { 'empty.bin': new Uint8Array() });
    expect([result.verdict, result.summary]).toEqual(['error', expect.stringContaining('can check nothing')]);
  });

  test.each<[Expectation, string]>([
    [{ ...ITSELF, overrides: { SCALE: 2 } }, 'fail'],
    [{ ...ITSELF, entry: 'first' }, 'fail'],
    [{ ...ITSELF, dispatch: 2 }, 'pass'],
  ])('may name the same file with a difference: %j', async (wanted, verdict) => {
    expect((await run({ expect: [wanted] })).verdict).toBe(verdict);
  });

  test('from a short file leaves the buffer whole, and says how much it covers', async () => {
    const data = { 'short.json': new TextEncoder().encode('[0, 1, 3]') };
    const { summary, output } = await run(
      { elements: undefined, fill: 'iota', expect: [{ buffer: 'out', values: '@short.json' }] },
      data,
    );
    expect(summary).toBe('short.json gives only 3 of the 1,024 values of out. Those match.');
    expect(output!.buffers[1].layout.scalars).toBe(1024);
  });

  test('is said to be set aside by stopAfter', async () => {
    const { verdict, problems } = await run({ passes: [{}, {}], stopAfter: 1, expect: [SCAN] });
    expect([verdict, ...problems.map(({ kind }) => kind)]).toEqual(['unchecked', 'expectations-set-aside']);
  });
});

describe('the slack of a float fold', () => {
  test('is stated, and a tolerance overrides it', async () => {
    const setup = { elements: 4096, overrides: { SCALE: 1.001 } };
    expect((await run({ elements: 4096, expect: [SCAN] })).summary).toMatch(
      /within a slack of up to 0\.0\d+/,
    );
    expect((await run({ ...setup, expect: [SCAN] })).problems[0].message).toMatch(/with a slack of up to/);
    expect((await run({ ...setup, expect: [{ ...SCAN, tolerance: { relative: 0.002 } }] })).verdict).toBe(
      'pass',
    );
    expect((await run({ elements: 4096, expect: [{ ...SCAN, tolerance: {} }] })).verdict).toBe('fail');
  });

  const sumOf = (values: number[]) => values.reduce((total, value) => Math.fround(total + value), 0);
  /** None of these orders is one that the slack is made from. */
  const honestSums = (values: number[]) => [
    sumOf(values.toReversed()),
    ...[2, 4, 64, 1000].flatMap((parts) => {
      const each = Math.ceil(values.length / parts);
      const dealt = (partOf: (index: number) => number) => {
        const sums = new Float32Array(Math.max(parts, each));
        values.forEach((value, index) => (sums[partOf(index)] += value));
        return sumOf([...sums]);
      };
      return [dealt((index) => index % parts), dealt((index) => Math.floor(index / parts))];
    }),
  ];
  const noise = (index: number) => Math.abs(Math.sin(index * 12.9898) * 43758.5453) % 1;

  test.each<[string, number, (index: number) => number, number]>([
    ['a constant', 2 ** 20, () => 0.1, 0.04],
    ['another constant', 2 ** 16, () => 0.7, 0.02],
    ['noise', 2 ** 16, noise, 0.0002],
    ['noise about zero', 2 ** 16, (index) => noise(index) - 0.5, 0.00001],
    ['alternating signs', 2 ** 16, (index) => (-1) ** index * noise(index), 0.0001],
    ['a few', 5, noise, 1e-6],
  ])('over %s covers honest sums, and little more', (_, count, valueAt, most) => {
    const values = range(count, (index) => Math.fround(valueAt(index)));
    const rounding = new RoundingSlack('add', 'f32');
    let [total, size] = [0, 0];
    for (const value of values) {
      rounding.include(value, (total += value));
      size += Math.abs(value);
    }
    for (const sum of honestSums(values))
      expect(Math.abs(sum - total)).toBeLessThanOrEqual(rounding.at(total));
    expect(rounding.at(total) / size).toBeLessThan(most);
  });

  test('stays small where a sequential sum stops growing', () => {
    const rounding = new RoundingSlack('add', 'f16');
    for (let count = 1; count <= 20_000; count++) rounding.include(0.5, count / 2);
    expect(rounding.at(10_000)).toBeLessThanOrEqual(1000);
  });
});
