import { dirname, join } from 'node:path';
import type { DataFiles } from '@core/data/files';
import { sameBytes } from '@core/data/scalars';
import { refuse } from '@core/problem';
import { describeVarying, varyingBuffersOf } from '@core/record/expectable';
import type { CaseResult } from '@core/record/record';
import {
  decodeText,
  keepAsExpected,
  parseSetup,
  type Setup,
  setupFileOf,
  withSetting,
} from '@core/surface/cli';
import { isBad } from '@core/verdict';
import { pathInFolder, readIfPresent, writeWhole } from '@main/files/disk';

/** Writes the setup that the run had, flags included, with its output as what is expected. */
export async function keepExpected(path: string, result: CaseResult, overwrite = false): Promise<string> {
  const { expect, fitInputs, files, buffers } = keepAsExpected(result);
  const folder = dirname(path);
  const setupFile = setupFileOf(result.kernel.file);
  for (const name of Object.keys(result.kernel.data)) {
    if (!(await readIfPresent(join(folder, name))))
      refuse(`A setup cannot name ${name} where it lies. Copy it beside the kernel, and run again.`);
  }
  const target = await pathInFolder(folder, setupFile);
  let text = decodeText(setupFile, (await readIfPresent(target)) ?? new Uint8Array());
  const written = parseSetup(setupFile, text);
  // A flag that fixes a swept value does so for this run only.
  const inForce: Setup = {
    ...result.kernel.setup,
    sweep: written.sweep,
    expect,
    ...(fitInputs && { fitInputs }),
  };

  const objection = overwrite ? undefined : await objectionTo(result, written, files, folder);
  if (objection)
    refuse(
      `${setupFile} was left as it is. ${objection} To expect this output all the same, add --overwrite.`,
    );

  for (const key of Object.keys({ ...written, ...inForce }) as (keyof Setup)[]) {
    if (JSON.stringify(inForce[key]) !== JSON.stringify(written[key]))
      text = withSetting(text, [key], inForce[key]);
  }
  for (const [name, bytes] of Object.entries(files))
    await writeWhole(await pathInFolder(folder, name), bytes);
  await writeWhole(target, text);
  return `${setupFile} now expects these values of ${buffers.join(', ')}.`;
}

/** Says why the output may be wrong to expect, or which of the user's settings or files it would overwrite. */
async function objectionTo(
  result: CaseResult,
  written: Setup,
  files: DataFiles,
  folder: string,
): Promise<string | undefined> {
  const { setup } = result.kernel;
  if (isBad(result.verdict)) return `The run failed: ${result.summary}`;
  const varying = varyingBuffersOf(result);
  if (varying.length > 0) return `Another run may rightly differ, as ${describeVarying(varying)}.`;
  if (setup.stopAfter && written.expect?.length)
    return 'The run stopped early, so it was not held to what the setup expects.';
  const { overrides, defines, elements, fill } = written.sweep ?? {};
  if (overrides ?? defines ?? elements ?? fill)
    return 'Every combination of its sweep would have to give the output of this one run.';
  const lost = [
    (setup.passes?.length ?? 0) < (written.passes?.length ?? 0) && 'passes',
    JSON.stringify(setup.benchmark) !== JSON.stringify(written.benchmark) && 'benchmark',
    setup.iterations !== written.iterations && 'iterations',
  ].find(Boolean);
  if (lost) return `These flags would take from its "${lost}".`;
  for (const [name, bytes] of Object.entries(files)) {
    const present = await readIfPresent(await pathInFolder(folder, name));
    if (present && !sameBytes(present, bytes)) return `${name} holds other values.`;
  }
  return undefined;
}
