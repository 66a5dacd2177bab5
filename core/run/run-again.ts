// Running stored cases again, from nothing but what the store has of them.
import type { Gpu } from '../gpu/device';
import { withPrints } from '../debug/prints';
import { withTraces } from '../debug/trace-kernel';
import { catalogCaseOf } from './own-case';
import type { Recipe } from './recipe';
import type { CaseResult, RunHeader } from '../record/record';
import { checkKernel } from '../judge/check-kernel';
import { runCasesOnReference } from './reference/run-cases';
import { runOnBoth } from '../judge/against-reference';
import { runOnReference } from './reference/run-on-reference';
import { gpuFor, type Gpus, runCases } from './catalog/run-catalog';
import { runKernel, type RunOptions } from './run-kernel';

export interface Circumstances extends Pick<RunOptions, 'onProgress'>, Pick<RunHeader, 'options'> {
  /** Absent to run on the reference alone. */
  gpus?: Gpus;
  validator?: Gpu;
}

/** Gives the results in order, a batch at a time. Only the catalog's own cases are trusted to end. */
export async function* runAgain(recipes: Recipe[], how: Circumstances): AsyncGenerator<CaseResult[]> {
  const { gpus, validator, onProgress, options: { isCheck, permuteLanes, shuffleWorkgroups } = {} } = how;
  const mapping = permuteLanes === undefined ? ('linear' as const) : { seed: permuteLanes };
  const onReference = { validator, onProgress, mapping, orderSeed: shuffleWorkgroups };

  const own = recipes.flatMap((recipe) => catalogCaseOf(recipe, how.options) ?? []);
  if (own.length === recipes.length) {
    yield* gpus ? runCases(gpus, own, { onProgress }) : runCasesOnReference(own, onReference);
    return;
  }
  for (const { id, kernel, ranOn, tracing } of recipes) {
    if (isCheck) {
      const laneMapping = permuteLanes !== undefined;
      yield [await checkKernel(id, kernel, { validator, onProgress, laneMapping })];
      continue;
    }
    const gpu = gpus && (await gpuFor(gpus, kernel));
    const result = await (gpu
      ? (ranOn === 'both' ? runOnBoth : runKernel)(gpu, id, kernel, { onProgress })
      : runOnReference(id, kernel, onReference));
    const debugging = { gpu, mapping, orderSeed: shuffleWorkgroups };
    yield [
      await withPrints(tracing ? await withTraces(result, { ...debugging, ...tracing }) : result, debugging),
    ];
  }
}
