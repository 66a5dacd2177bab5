import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '@core/limits';
import { refuse } from '@core/problem';
import { decodeText, isShaderFile, SETUP_SUFFIX } from '@core/surface/main';
import { formatCount } from '@core/wording';
import { causeOf, readRequired } from './disk';

const SKIPPED = /^(\.|node_modules$|target$)/;

/** Finds the kernels in and below `root` that have a setup. Their paths are relative to it. */
export function findTestedKernels(root: string): Promise<string[]> {
  return find(root, (name, names) => (name.endsWith(SETUP_SUFFIX) ? kernelOfSetup(name, names) : undefined));
}

/** `onFolder` is called with the path of each folder, before that is listed. */
export function findShaders(root: string, onFolder?: (path: string) => void): Promise<string[]> {
  return find(root, (name) => (isShaderFile(name) ? name : undefined), onFolder);
}

/** Finds the files that have a setup, declare a compute entry point or cannot be read. The rest are libraries. */
export async function findComputeKernels(root: string): Promise<string[]> {
  const kernels = new Set(await findTestedKernels(root));
  const hasEntry = async (name: string): Promise<boolean> =>
    /@\s*compute\b/.test(decodeText(name, await readRequired(join(root, name))));
  for (const name of await findShaders(root)) if (await hasEntry(name).catch(() => true)) kernels.add(name);
  return [...kernels].sort();
}

/** `pick` sees each file's name with all those of its folder. Links to folders are not followed. */
async function find(
  root: string,
  pick: (name: string, names: string[]) => string | undefined,
  onFolder?: (path: string) => void,
): Promise<string[]> {
  const folders = [''];
  const found: string[] = [];
  for (const folder of folders) {
    if (folders.length > LIMITS.searchedFolders)
      refuse(
        `${root} holds more than ${formatCount(LIMITS.searchedFolders)} folders. Choose one further down.`,
      );
    onFolder?.(join(root, folder));
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error: unknown) =>
      refuse(`${join(root, folder)} cannot be listed: ${causeOf(error)}.`),
    );
    const names = entries.map(({ name }) => name);
    for (const entry of entries.filter(({ name }) => !SKIPPED.test(name))) {
      const picked = pick(entry.name, names);
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (picked) found.push(folder + picked);
    }
  }
  return found.sort();
}

/** Finds a setup's kernel among the `names` in its folder. The file that it names may be missing. */
export function kernelOfSetup(setup: string, names: string[]): string {
  const stem = setup.slice(0, -SETUP_SUFFIX.length);
  return (
    names.find((name) => name.startsWith(stem) && /^\.w[ge]sl$/i.test(name.slice(stem.length))) ??
    `${stem}.wgsl`
  );
}
