// Running stored cases again, from nothing but what the store has of them.
import { caseById } from '../catalog/catalog';
import type { CatalogCase } from '../catalog/suite';
import type { Gpu } from '../gpu/device';
import { type Setup, setupSchema } from '../kernel/setup';
import { ProblemError } from '../problem';
import type { CaseResult, RunHeader } from './record';
import { checkKernel } from './reference/check-kernel';
import { runCasesOnReference } from './reference/run-cases';
import { runOnBoth } from './reference/run-on-both';
import { runOnReference } from './reference/run-on-reference';
import { gpuFor, type Gpus, runCases } from './run-catalog';
import { runKernel, type RunOptions } from './run-kernel';

export type Recipe = Pick<CaseResult, 'id' | 'kernel' | 'ranOn'>;

export interface Circumstances extends Pick<RunOptions, 'onProgress'>, Pick<RunHeader, 'options'> {
  /** Absent to run on the reference alone. */
  gpus?: Gpus;
  validator?: Gpu;
}

/** The catalog's case of that id, if the stored kernel is still the one that it makes. */
export function catalogCaseOf({ id, kernel }: Recipe): CatalogCase | undefined {
  let entry: CatalogCase;
  try {
    entry = caseById(id);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
  const { file, sources, setup } = entry.kernel();
  // The schema puts fields in one order. A size may have been asked for, and a search settles its own stress.
  const spelled = (own: Setup): string =>
    JSON.stringify({ ...setupSchema.parse(own), subgroupSize: undefined });
  const isSame =
    file === kernel.file &&
    Object.entries(kernel.sources).every(([name, text]) => sources[name] === text) &&
    (entry.search !== undefined || spelled(setup) === spelled(kernel.setup));
  return isSame ? { ...entry, kernel: () => kernel } : undefined;
}

/** Gives the results in order, a batch at a time. Only the catalog's own cases are trusted to end. */
export async function* runAgain(recipes: Recipe[], how: Circumstances): AsyncGenerator<CaseResult[]> {
  const { gpus, validator, onProgress, options: { isCheck, permuteLanes, shuffleWorkgroups } = {} } = how;
  const mapping = permuteLanes === undefined ? ('linear' as const) : { seed: permuteLanes };
  const onReference = { validator, onProgress, mapping, orderSeed: shuffleWorkgroups };

  const own = recipes.flatMap((recipe) => (recipe.ranOn === 'both' ? [] : (catalogCaseOf(recipe) ?? [])));
  if (own.length === recipes.length && !isCheck) {
    yield* gpus ? runCases(gpus, own, { onProgress }) : runCasesOnReference(own, onReference);
    return;
  }
  for (const { id, kernel, ranOn } of recipes) {
    if (isCheck) {
      yield [
        await checkKernel(id, kernel, { validator, onProgress, laneMapping: permuteLanes !== undefined }),
      ];
    } else if (gpus) {
      const run = ranOn === 'both' ? runOnBoth : runKernel;
      yield [await run(await gpuFor(gpus, kernel), id, kernel, { onProgress })];
    } else yield [await runOnReference(id, kernel, onReference)];
  }
}
