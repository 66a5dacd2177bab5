import { caseById } from '../catalog/catalog';
import type { CatalogCase } from '../catalog/suite';
import { type Setup, setupSchema } from '../kernel/setup';
import { ProblemError } from '../problem';
import type { Recipe } from './recipe';
import type { RunHeader } from '../record/record';

/** The catalog's case of that id, if it ran as `test` runs it, and the catalog still makes the same kernel. */
export function catalogCaseOf(
  { id, kernel, ranOn, tracing }: Recipe,
  options: RunHeader['options'],
): CatalogCase | undefined {
  if (ranOn === 'both' || tracing || options?.isCheck) return undefined;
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
