// Turns what a run wrote into what its setup expects from now on.
import { type DataFiles, encodeDataFile } from '../data/files';
import { isFloat, kindsIn, Scalars } from '../data/scalars';
import { readValue } from '../data/values';
import type { Expectation } from '../oracles/expectation';
import { refuse } from '../problem';
import type { CaseResult } from '../record/record';

export const EXPECTED_SUFFIX = '.expected.npy';

const MOST_IN_PLACE = 16;
/** Another GPU may round differently. */
const FLOAT_TOLERANCE = { ulps: 4 };

export interface Kept {
  /** The setup's whole new list of expectations. */
  expect: Expectation[];
  /** The setup needs this key too, if fitting changed the run's default inputs. */
  fitInputs?: boolean;
  /** The caller writes these files beside the kernel. */
  files: DataFiles;
  buffers: string[];
}

const prefixOf = (kernelFile: string): string => `${kernelFile.replace(/\.\w+$/, '')}.`;

/** A copy of a kernel gets its own files of kept values. Any other data file keeps its name. */
export function expectedFileOfCopy(name: string, original: string, copy: string): string {
  const isKept = name.startsWith(prefixOf(original)) && name.endsWith(EXPECTED_SUFFIX);
  return isKept ? prefixOf(copy) + name.slice(prefixOf(original).length) : name;
}

/** Stated values give way to the new ones, and expectations of other kinds stay. `leftOut` stays with the reference. */
export function keepAsExpected({ kernel, output }: CaseResult, leftOut: string[] = []): Kept {
  const written = output?.buffers.filter(({ name, after }) => after && !leftOut.includes(name)) ?? [];
  if (written.length === 0) refuse('This run has no output to keep.');
  const files: DataFiles = {};
  const earlier = kernel.setup.expect ?? [];
  const isReplaced = (wanted: Expectation): boolean =>
    (wanted.oracle ?? 'values') === 'values' && written.some(({ name }) => name === wanted.buffer);

  const kept = written.map(({ name, layout, before, after = before }): Expectation => {
    const scalars = new Scalars(layout, after);
    const former = earlier.find((wanted) => isReplaced(wanted) && wanted.buffer === name);
    const stated = former && 'tolerance' in former ? former.tolerance : undefined;
    const tolerance = stated ?? (kindsIn(layout).some(isFloat) ? FLOAT_TOLERANCE : undefined);
    if (scalars.length <= MOST_IN_PLACE) return { buffer: name, values: readValue(scalars), tolerance };
    const file = `${prefixOf(kernel.file)}${name.replace(/[\\/]/g, '_')}${EXPECTED_SUFFIX}`;
    files[file] = encodeDataFile(file, scalars);
    return { buffer: name, values: `@${file}`, tolerance };
  });
  const expect = [...earlier.filter((wanted) => !isReplaced(wanted)), ...kept];
  return { expect, fitInputs: output?.isFitted, files, buffers: written.map(({ name }) => name) };
}
