import { expect, test } from 'vitest';
import { run } from '../support/gpu';
import {
  fixtureKernel,
  RECORDED_SETUP,
  recordedWords,
  SEMANTICS_KERNELS,
  wordsAfter,
} from '../support/kernels';

test.each(SEMANTICS_KERNELS)('%s writes the words that real adapters wrote', async (name) => {
  const result = await run(fixtureKernel(`semantics/${name}.wgsl`, RECORDED_SETUP));
  expect(result.problems).toEqual([]);
  expect(wordsAfter(result)).toEqual(recordedWords(name, result.output!.passes[0].lanes!.subgroupSize));
});
