// NumPy's .npz: a zip archive with a .npy file for each array.
import { unzipSync, type UnzipFileFilter, zipSync } from 'fflate';
import { LIMITS } from '../../limits';
import { messageOf } from '../../problem';
import type { Bytes } from '../../schema';
import { formatBytes, unknownName } from '../../wording';
import type { DataFile, DataFormat } from './data-format';
import { npy } from './npy';

const SUFFIX = '.npy';

export const npz: DataFormat = {
  read(file, layout) {
    const sizes = new Map<string, number>();
    unzip(file, ({ name, originalSize }) => {
      if (name.endsWith(SUFFIX)) sizes.set(name.slice(0, -SUFFIX.length), originalSize);
      return false;
    });
    const array = chosenOf([...sizes.keys()], file);
    const name = `${file.name}:${array}`;
    if ((sizes.get(array) ?? 0) > LIMITS.bufferBytes)
      file.fail(`${name} unpacks to more than the limit of ${formatBytes(LIMITS.bufferBytes)}.`);
    const bytes = unzip(file, (entry) => entry.name === array + SUFFIX)[array + SUFFIX];
    return npy.read({ ...file, name, bytes }, layout);
  },
  // Under the name that numpy.savez gives an array without one.
  write: (scalars) => zipSync({ [`arr_0${SUFFIX}`]: npy.write(scalars) }, { level: 0 }),
};

function unzip({ name, bytes, fail }: DataFile, filter: UnzipFileFilter): Record<string, Bytes> {
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    return fail(`${name} is damaged, or is no NumPy .npz file: ${messageOf(error)}.`);
  }
}

/** The array that was named, or else the only one, or else the one with the buffer's name. */
function chosenOf(arrays: string[], { name, array, buffer, fail }: DataFile): string {
  if (arrays.length === 0) fail(`${name} holds no arrays.`);
  if (array !== undefined)
    return arrays.includes(array) ? array : fail(`${name}: ${unknownName('array', array, arrays)}`);
  if (arrays.length === 1) return arrays[0];
  return arrays.includes(buffer)
    ? buffer
    : fail(`${name} holds the arrays ${arrays.join(', ')}. Name one, as in @${name}:${arrays[0]}.`);
}
