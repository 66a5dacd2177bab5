import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Kernel } from '@core/kernel/kernel';
import { gpu, performed, run } from '../support/gpu';
import { wordsAfter } from '../support/kernels';
import { controlFlowKernel } from '../support/random/control-flow';
import { expressionKernels } from '../support/random/expressions';
import { floatKernel } from '../support/random/floats';
import { copyingKernel, markingKernel } from '../support/random/layouts';
import { runOnReference } from '../support/reference';

const runs = (usual: number, programsInEach = 1) => ({
  numRuns: Math.ceil(Number(process.env.RANDOM_PROGRAMS ?? usual) / programsInEach),
});
const hasF16 = gpu.adapter.features.includes('shader-f16');
// Each width of vector is another machine to compile, so the adapters share them out.
const width = 2 + (Math.log2(gpu.adapter.subgroupSizes?.max ?? 4) % 3);

async function expectSameWords(kernel: Kernel, twin = kernel) {
  const onGpu = await run(twin);
  const recorded = onGpu.output?.passes.map(({ lanes }) => lanes) ?? [];
  const onReference = await runOnReference('random', kernel, { mapping: { recorded } });
  expect(wordsAfter(onReference)).toEqual(wordsAfter(onGpu));
}

// At 16 lanes on a CPU without AVX-512, Lavapipe's `round` takes a tie away from zero.
const mayMisround = gpu.adapter.name.includes('llvmpipe') && gpu.adapter.subgroupSizes?.max === 16;
const suitsAdapter = ({ sources, file }: Kernel) => !(mayMisround && sources[file].includes('round('));

test('expressions on edge values give the words that the adapter gives', () =>
  fc.assert(
    fc.asyncProperty(
      expressionKernels(width).filter(({ written }) => suitsAdapter(written)),
      ({ written, onMachine }) => expectSameWords(written, onMachine),
    ),
    runs(40),
  ));

test('types are laid out as the adapter does it', () =>
  fc.assert(fc.asyncProperty(markingKernel(hasF16, 25), expectSameWords), runs(150, 25)));

test('types are copied as the adapter does it', () =>
  fc.assert(fc.asyncProperty(copyingKernel(hasF16), expectSameWords), runs(4)));

test('the adapter keeps within the bound that the reference puts on float error', () =>
  fc.assert(
    fc.asyncProperty(floatKernel, async (kernel) => {
      const { ranOn, problems } = await performed(kernel, { noCheck: true });
      expect([ranOn, ...problems.filter(({ kind }) => kind === 'mismatch')]).toEqual(['both']);
    }),
    runs(8),
  ));

// A real GPU is free to group lanes otherwise.
test.runIf(gpu.adapter.software)('lanes part and rejoin as they do on the adapter', () =>
  fc.assert(fc.asyncProperty(controlFlowKernel, expectSameWords), runs(8)),
);
