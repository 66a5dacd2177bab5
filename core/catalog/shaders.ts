import type { Kernel } from '../kernel/kernel';
import { type Setup, SETUP_VERSION } from '../kernel/setup';
import { importedFiles } from '../wgsl/modules';
import type { Sources } from '../wgsl/source';

const SHADER_FILES = import.meta.glob<string>(['./**/*.wgsl', '!./instrument/*'], {
  base: '../../shaders',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Finding a file's imports takes a parse, and a sweep asks thousands of times. */
const gathered = new Map<string, Sources>();

/**
 * The kernel `file` of a suite's folder in shaders/. Names are relative to that folder, with the library as
 * a folder in it, so that a copy runs anywhere. `standIns` puts a file of the suite in the place of another.
 */
export function catalogKernel(
  suite: string,
  file: string,
  setup: Setup,
  standIns: Record<string, string> = {},
): Kernel {
  const roots = [file, ...(setup.passes ?? []).flatMap(({ source }) => source ?? [])];
  const key = JSON.stringify([suite, roots, standIns]);
  const sources = gathered.get(key) ?? gather(suite, roots, standIns);
  gathered.set(key, sources);
  return { file, sources: { ...sources }, setup: { version: SETUP_VERSION, ...setup }, data: {} };
}

function gather(suite: string, roots: string[], standIns: Record<string, string>): Sources {
  const all: Sources = {};
  for (const [path, text] of Object.entries(SHADER_FILES)) {
    const [, folder, ...name] = path.split('/');
    if (folder === suite) all[name.join('/')] = text;
    if (folder === 'library') all[[folder, ...name].join('/')] = text;
  }
  for (const [name, standIn] of Object.entries(standIns)) all[name] = all[standIn];
  const used = roots.flatMap((root) => [root, ...importedFiles(all, root)]).filter((name) => name in all);
  return Object.fromEntries(used.map((name) => [name, all[name]]));
}
