// Dispatches as the tests of a folder: a kernel and a setup each, with the inputs that they share kept once.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type DispatchCase, fileNamedBy, keepAsExpected, refuse, type Setup, setupFileOf } from '@core';
import { causeOf, pathInFolder, writeWhole } from '../files/disk';
import { hashOf } from '../store/blobs';

const INPUTS = 'inputs';

export async function makeTestFolder(folder: string): Promise<void> {
  await mkdir(join(folder, INPUTS), { recursive: true }).catch((error: unknown) =>
    refuse(`${folder} cannot be made: ${causeOf(error)}.`),
  );
}

/**
 * Gives the kernel's path. It expects what the GPU wrote only if that passed, and is otherwise held against the
 * reference, so that a fault is not kept as the right answer.
 */
export async function saveAsTest(folder: string, result: DispatchCase): Promise<string> {
  const { kernel, dispatch, verdict, output } = result;
  const file = `${String(dispatch.number).padStart(4, '0')}-${kernel.file}`;
  const write = async (name: string, contents: string | Uint8Array): Promise<void> =>
    writeWhole(await pathInFolder(folder, name), contents);

  const setup: Setup = structuredClone(kernel.setup);
  for (const buffer of Object.values(setup.buffers ?? {})) {
    const bytes = kernel.data[fileNamedBy(buffer.input) ?? ''] as Uint8Array | undefined;
    if (!bytes) continue;
    const name = `${INPUTS}/${hashOf(bytes).slice(0, 16)}.bin`;
    if (!existsSync(join(folder, name))) await write(name, bytes);
    buffer.input = `@${name}`;
  }
  if (verdict === 'pass' && output?.buffers.some(({ after }) => after)) {
    const { expect, files } = keepAsExpected({ ...result, kernel: { ...kernel, file } });
    setup.expect = expect;
    for (const [name, bytes] of Object.entries(files)) await write(name, bytes);
  }
  await write(file, kernel.sources[kernel.file]);
  await write(setupFileOf(file), `${JSON.stringify(setup, undefined, 2)}\n`);
  return join(folder, file);
}
