// Dispatches as the tests of a folder: a kernel and a setup each, with the inputs that they share kept once.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileNamedBy } from '@core/data/files';
import { refuse } from '@core/problem';
import { varyingBuffersOf, whyNotExpectable } from '@core/record/expectable';
import type { Bytes } from '@core/schema';
import { isShaderFile, keepAsExpected, setupFileOf } from '@core/surface/capture';
import type { SavedTest, TestToSave } from '../api/capture-calls';
import { causeOf, pathInFolder, readIfPresent, writeTogether } from '../files/disk';
import { hashOf } from '../store/blobs';

const INPUTS = 'inputs';

export async function makeTestFolder(folder: string): Promise<void> {
  const inputs = join(folder, INPUTS);
  await mkdir(inputs, { recursive: true }).catch((error: unknown) =>
    refuse(`${inputs} cannot be made: ${causeOf(error)}.`),
  );
}

/**
 * Writes all of a test, or none of it. It expects what the GPU wrote only if that passed, and is otherwise held against the
 * reference, so that a fault is not kept as the right answer.
 */
export async function saveAsTest({ folder, number, result, overwrite }: TestToSave): Promise<SavedTest> {
  const { kernel } = result;
  if (!isShaderFile(kernel.file)) refuse(`${kernel.file} is not a .wgsl or .wesl file.`);
  const file = `${String(number).padStart(4, '0')}-${kernel.file}`;
  const kept = whyNotExpectable(result)
    ? undefined
    : keepAsExpected({ ...result, kernel: { ...kernel, file } }, varyingBuffersOf(result));
  const files = new Map<string, Bytes>(Object.entries(kept?.files ?? {}));

  /** Points the setup at the test's own files, wherever it names the kernel or its data. */
  function relocated(_: string, value: unknown): unknown {
    if (typeof value !== 'string') return value;
    if (value === kernel.file) return file;
    const data = fileNamedBy(value);
    if (data === undefined || !Object.hasOwn(kernel.data, data)) return value;
    const name = `${INPUTS}/${hashOf(kernel.data[data]).slice(0, 16)}.bin`;
    if (!existsSync(join(folder, name))) files.set(name, kernel.data[data]);
    return `@${name}`;
  }
  const setup = JSON.stringify({ ...kernel.setup, ...(kept && { expect: kept.expect }) }, relocated, 2);
  files.set(file, Buffer.from(kernel.sources[kernel.file]));
  files.set(setupFileOf(file), Buffer.from(`${setup}\n`));

  const changed: [string, Bytes][] = [];
  const clashes: string[] = [];
  for (const [name, bytes] of files) {
    const path = await pathInFolder(folder, name);
    const old = await readIfPresent(path, Infinity);
    if (old && Buffer.compare(old, bytes) === 0) continue;
    if (old && !overwrite) clashes.push(name);
    changed.push([path, bytes]);
  }
  if (clashes.length === 0) await writeTogether(changed);
  return { file, expected: kept?.buffers ?? [], clashes };
}
