import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SETUP_SUFFIX } from '@core/kernel/setup-file';
import { LIMITS } from '@core/limits';
import { refuse } from '@core/problem';
import { formatCount } from '@core/wording';
import { causeOf } from './disk';

const SKIPPED = /^(\.|node_modules$|target$)/;

/** The kernels that have a setup, in and below `root`, by their paths from it. Links to folders are not followed. */
export async function findTestedKernels(root: string): Promise<string[]> {
  const [folders, kernels] = [[''], [] as string[]];
  for (const folder of folders) {
    if (folders.length > LIMITS.searchedFolders)
      refuse(
        `${root} holds more than ${formatCount(LIMITS.searchedFolders)} folders. Choose one further down.`,
      );
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error: unknown) =>
      refuse(`${join(root, folder)} cannot be listed: ${causeOf(error)}.`),
    );
    const names = entries.map(({ name }) => name);
    for (const entry of entries.filter(({ name }) => !SKIPPED.test(name))) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.name.endsWith(SETUP_SUFFIX)) kernels.push(folder + kernelOfSetup(entry.name, names));
    }
  }
  return kernels.sort();
}

/** The kernel that a setup is for, among the `names` in its folder. It may be missing. */
export function kernelOfSetup(setup: string, names: string[]): string {
  const stem = setup.slice(0, -SETUP_SUFFIX.length);
  return (
    names.find((name) => name.startsWith(stem) && /^\.w[ge]sl$/i.test(name.slice(stem.length))) ??
    `${stem}.wgsl`
  );
}
