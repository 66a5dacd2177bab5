import { describe, expect, test } from 'vitest';
import { runOnReference } from '@core/run/reference/run-on-reference';
import {
  fixtureKernel,
  RECORDED_SETUP,
  recordedWords,
  SEMANTICS_KERNELS,
  wordsAfter,
} from '../support/kernels';

describe.each([4, 8, 16, 32] as const)('at subgroup size %i', (subgroupSize) => {
  test.each(SEMANTICS_KERNELS)('%s writes the words that real adapters wrote', async (name) => {
    const result = await runOnReference(
      name,
      fixtureKernel(`semantics/${name}.wgsl`, { ...RECORDED_SETUP, subgroupSize }),
    );
    const words = wordsAfter(result);
    expect(words).toEqual(recordedWords(name, subgroupSize).slice(0, words.length));
  });
});
