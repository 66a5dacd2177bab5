import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Kernel } from '@core/kernel/kernel';
import { gpu, performed, run } from '../support/gpu';
import { wordsAfter } from '../support/kernels';
import { controlFlowKernel } from '../support/random/control-flow';
import { expressionKernel } from '../support/random/expressions';
import { floatKernel } from '../support/random/floats';
import { layoutKernel } from '../support/random/layouts';
import { runOnReference } from '../support/reference';

const numRuns = Number(process.env.RANDOM_PROGRAMS ?? 6);

async function expectSameWords(kernel: Kernel) {
  const onGpu = await run(kernel);
  const recorded = onGpu.output?.passes.map(({ lanes }) => lanes) ?? [];
  const onReference = await runOnReference('random', kernel, { mapping: { recorded } });
  expect(wordsAfter(onReference)).toEqual(wordsAfter(onGpu));
}

// At 16 lanes on a CPU without AVX-512, Lavapipe's `round` takes a tie away from zero.
const mayMisround = gpu.adapter.name.includes('llvmpipe') && gpu.adapter.subgroupSizes?.max === 16;
const suitsAdapter = ({ sources, file }: Kernel) => !(mayMisround && sources[file].includes('round('));

test('expressions on edge values give the words that the adapter gives', () =>
  fc.assert(fc.asyncProperty(expressionKernel.filter(suitsAdapter), expectSameWords), { numRuns }));

test('types are laid out and copied as the adapter does it', () =>
  fc.assert(fc.asyncProperty(layoutKernel(gpu.adapter.features.includes('shader-f16')), expectSameWords), {
    numRuns,
  }));

test('the adapter keeps within the bound that the reference puts on float error', () =>
  fc.assert(
    fc.asyncProperty(floatKernel, async (kernel) => {
      const { ranOn, problems } = await performed(kernel, { noCheck: true });
      expect([ranOn, ...problems.filter(({ kind }) => kind === 'mismatch')]).toEqual(['both']);
    }),
    { numRuns },
  ));

// A real GPU is free to group lanes otherwise.
test.runIf(gpu.adapter.software)('lanes part and rejoin as they do on the adapter', () =>
  fc.assert(fc.asyncProperty(controlFlowKernel, expectSameWords), { numRuns }),
);
