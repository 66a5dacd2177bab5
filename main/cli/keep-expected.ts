import { dirname, join } from 'node:path';
import {
  type CaseResult,
  decodeText,
  keepAsExpected,
  parseSetup,
  refuse,
  type Setup,
  setupFileOf,
  withSetting,
} from '@core';
import { pathInFolder, readIfPresent, writeWhole } from '../files/disk';

/** Writes the setup that the run had, flags included, with its output as what is expected. */
export async function keepExpected(path: string, result: CaseResult): Promise<string> {
  const { expect, files, buffers } = keepAsExpected(result);
  const [folder, setupFile] = [dirname(path), setupFileOf(result.kernel.file)];
  for (const name of Object.keys(result.kernel.data)) {
    if (!(await readIfPresent(join(folder, name))))
      refuse(`A setup cannot name ${name} where it lies. Copy it beside the kernel, and run again.`);
  }
  const target = await pathInFolder(folder, setupFile);
  let text = decodeText(setupFile, (await readIfPresent(target)) ?? new Uint8Array());
  const [written, inForce] = [parseSetup(setupFile, text), { ...result.kernel.setup, expect }];
  for (const key of Object.keys(inForce) as (keyof Setup)[]) {
    if (JSON.stringify(inForce[key]) !== JSON.stringify(written[key]))
      text = withSetting(text, [key], inForce[key]);
  }
  for (const [name, bytes] of Object.entries(files))
    await writeWhole(await pathInFolder(folder, name), bytes);
  await writeWhole(target, text);
  return `${setupFile} now expects these values of ${buffers.join(', ')}.`;
}
