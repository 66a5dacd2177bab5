import { describe, expect, test } from 'vitest';
import { rangeOf, TEXEL_FORMATS } from '@core/wgsl/texel-formats';
import type { Kernel } from '@core/kernel/kernel';
import { ADDRESS_MODES, FILTERS, type Setup } from '@core/kernel/setup';
import { gpu, performed, run } from '../support/gpu';
import { edited, fixtureKernel, range, valuesAfter } from '../support/kernels';
import { runOnReference } from '../support/reference';
import { checkKernel } from '../support/stages';

const onReference = (kernel: Kernel) => runOnReference(kernel.file, kernel);

/** The greatest difference between what the adapter and the reference leave in a buffer. */
async function disagreement(kernel: Kernel, name: string) {
  const [actual, expected] = [await run(kernel), await onReference(kernel)].map((result) =>
    valuesAfter(result, name),
  );
  expect(new Set(actual).size).toBeGreaterThan(3);
  return Math.max(...actual.map((value, index) => Math.abs(value - expected[index])));
}

describe('formats', () => {
  const stored = [
    'rgba8unorm',
    'rgba8snorm',
    'rgba8uint',
    'rgba16sint',
    'rgba16float',
    'rg32float',
    'r32sint',
  ];
  test.each(stored)('the reference stores %s as the adapter does', async (format) => {
    const { kind, channels } = TEXEL_FORMATS[format];
    const [least, most] = rangeOf(channels[0]);
    // Floats go past what a normalized channel holds. Integers stay inside, where adapters agree.
    const input = range(256, (i) =>
      kind === 'f32' ? Math.sin(i) * 1.2 : Math.round(least + ((most - least) * i) / 255),
    );
    const setup = { buffers: { values: { input }, image: { size: [7, 5] } } };
    const kernel = edited(
      edited(fixtureKernel('textures/store.wgsl', setup), 'rgba8unorm', format),
      'f32',
      kind,
    );
    expect(await disagreement(kernel, 'image')).toBeLessThanOrEqual(1 / 126);
    expect((await performed(kernel)).verdict).toMatch(/pass|allowed/);
  });

  test.each([
    ['rgba8uint', 'u32', 300, 255],
    ['rgba8sint', 'i32', -200, -128],
  ])(
    '%s clamps a %s of %i to %i, and an adapter that does not is told so',
    async (format, kind, value, clamped) => {
      const setup = { buffers: { values: { input: value }, image: { size: [1, 1] } } };
      const kernel = edited(
        edited(fixtureKernel('textures/store.wgsl', setup), 'rgba8unorm', format),
        'f32',
        kind,
      );
      expect(valuesAfter(await onReference(kernel), 'image')[0]).toBe(clamped);
      const result = await performed(kernel);
      const wraps = valuesAfter(result, 'image')[0] !== clamped;
      expect([result.verdict, result.summary.includes('WGSL clamps')]).toEqual([
        wraps ? 'fail' : 'pass',
        wraps,
      ]);
    },
  );

  const loaded = [
    'r8snorm',
    'rg8sint',
    'bgra8unorm',
    'r16uint',
    'rg16float',
    'rgb10a2unorm',
    'rgb10a2uint',
    'rg11b10ufloat',
  ];
  test.each(loaded)('the adapter reads from %s what was put in', async (format) => {
    const { kind, channels } = TEXEL_FORMATS[format];
    const input = range(6 * channels.length, (i) => {
      const [least, most] = rangeOf(channels[i % channels.length]).map((end) =>
        Math.max(Math.min(end, 1000), -1000),
      );
      const value = least + ((most - least) * ((5 * i) % 7)) / 6;
      return kind === 'f32' ? value : Math.round(value);
    });
    const setup: Setup = { dispatch: 1, buffers: { image: { input, format, size: [3, 2] } } };
    const kernel = edited(fixtureKernel('textures/load.wgsl', setup), '= f32', `= ${kind}`);
    expect(await disagreement(kernel, 'out')).toBeLessThan(1e-4);
  });
});

test.each(FILTERS.flatMap((filter) => ADDRESS_MODES.map((address) => ({ filter, address }))))(
  'the reference samples as the adapter does: $filter, $address',
  async (how) => {
    const kernel = fixtureKernel('textures/sample.wgsl', {
      elements: 64,
      samplers: { how, shadow: { address: how.address, compare: 'greater' } },
      buffers: {
        flat: { size: [4, 8] },
        layers: { size: [8, 4, 3] },
        solid: { size: [4, 2, 8] },
        line: { size: [5] },
      },
    });
    expect(await disagreement(kernel, 'out')).toBeLessThan(how.filter === 'linear' ? 0.01 : 1e-6);
    expect((await performed(kernel)).verdict).toMatch(/pass|allowed/);
  },
);

describe('cubes and external textures', () => {
  const views = (filter: (typeof FILTERS)[number], overrides = {}, sky = [4, 4]) =>
    fixtureKernel('textures/views.wgsl', {
      elements: 256,
      overrides,
      samplers: { how: { filter } },
      buffers: { sky: { size: sky }, skies: { size: [4, 4, 12] }, depths: { size: [4, 4] } },
    });

  test.each(FILTERS)('the reference samples them as the adapter does: %s', async (filter) => {
    const kernel = views(filter, { ALONG: 0.7 });
    expect(await disagreement(kernel, 'out')).toBeLessThan(filter === 'linear' ? 0.01 : 1e-6);
  });

  // SwiftShader's samples at an edge are neither Lavapipe's nor NVIDIA's.
  test.skipIf(gpu.adapter.name.includes('swiftshader'))(
    'a filter reaches over an edge, and past a corner the adapter may make a texel up',
    async () => {
      expect(await disagreement(views('linear'), 'out')).toBeLessThan(0.01);
      expect((await performed(views('linear', { ACROSS: 1 }))).verdict).toBe('allowed');
    },
  );

  test('a cube needs six square layers', async () => {
    const { summary } = await run(views('linear', {}, [4, 8, 6]));
    expect(summary).toContain('sky is 4×8×6, and a cube takes 6 square');
  });
});

test('texels lie by layer, row and column, and a store out of bounds is dropped', async () => {
  const kernel = fixtureKernel('textures/shapes.wgsl', {
    dispatch: [2, 1, 1],
    buffers: { line: { size: [3] }, layers: { size: [3, 1, 2] }, solid: { size: [1, 2, 2], input: 1000 } },
  });
  for (const result of [await run(kernel), await onReference(kernel)]) {
    expect(valuesAfter(result, 'line')).toEqual([1, 2, 3]);
    expect(valuesAfter(result, 'layers')).toEqual([0, 0, 1, -1, 2, -2, 100, -100, 101, -101, 102, -102]);
    expect(valuesAfter(result, 'solid')).toEqual([1000, 1010, 1100, 1110]);
  }
});

test('only textureBarrier orders the accesses to a texture', async () => {
  const kernel = fixtureKernel('textures/rotate.wgsl', {
    buffers: { ring: { size: [8, 1], input: 'iota' } },
  });
  expect(valuesAfter(await run(kernel), 'ring')).toEqual([1, 2, 3, 4, 5, 6, 7, 0]);
  expect((await checkKernel('ring', kernel)).problems).toEqual([]);
  const { problems } = await checkKernel('ring', edited(kernel, 'textureBarrier', 'storageBarrier'));
  expect(problems).toMatchObject([
    { kind: 'data-race', repair: expect.stringContaining('textureBarrier()') },
  ]);
});
