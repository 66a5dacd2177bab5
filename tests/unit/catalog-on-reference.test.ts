// No adapter has every subgroup size, or an unusual lane mapping. The reference does.
import { expect, test } from 'vitest';
import { caseById } from '@core/catalog/catalog';
import { TILE } from '@core/catalog/scan/kernels';
import { checkKernel } from '@core/run/reference/check-kernel';
import { runOnReference } from '@core/run/reference/run-on-reference';
import { SUBGROUP_SIZES } from '@core/trace/lane-map';

const PARTIAL = 'size=200&elements=500';
const IDS = [
  `arithmetic/subgroup-exclusive-scan?${PARTIAL}&operator=xor`,
  `arithmetic/workgroup-reduce?${PARTIAL}&items=199&operator=mul`,
  `arithmetic/workgroup-inclusive-scan?${PARTIAL}&items=199&operator=ballot`,
  `arithmetic/workgroup-exclusive-scan?${PARTIAL}&items=199&operator=min&type=i32`,
  `scan/reduce-then-scan?length=${TILE + 5}`,
  `scan/single-pass?length=${3 * TILE + 5}&stalls=2`,
];

test.each(IDS)('%s is right at every subgroup size, with lanes and workgroups in any order', async (id) => {
  const kernel = caseById(id).kernel();
  for (const subgroupSize of SUBGROUP_SIZES) {
    const sized = { ...kernel, setup: { ...kernel.setup, subgroupSize } };
    const { summary } = await runOnReference(id, sized, {
      mapping: { seed: subgroupSize },
      orderSeed: subgroupSize,
    });
    expect(summary, `at ${subgroupSize}`).toMatch(/^All .* values match/);
  }
});

test.each(IDS)('%s has no race or other error', async (id) => {
  const { problems } = await checkKernel(id, caseById(id).kernel());
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
});
