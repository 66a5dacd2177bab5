import type { Kernel } from '../kernel/kernel';
import { type Setup, SETUP_VERSION } from '../kernel/setup';
import { importedFiles } from '../wgsl/modules';
import type { Sources } from '../wgsl/source';

const SHADER_FILES = import.meta.glob<string>(['../../shaders/**/*.wgsl', '!**/instrument/*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

/**
 * The kernel `file` of a suite's folder in shaders/. Names are relative to that folder, as a user's are to
 * theirs, so that a copy of it runs anywhere.
 */
export function catalogKernel(suite: string, file: string, setup: Setup): Kernel {
  const folder = `../../shaders/${suite}/`;
  const all: Sources = Object.fromEntries(
    Object.entries(SHADER_FILES).flatMap(([path, text]) =>
      path.startsWith(folder) ? [[path.slice(folder.length), text]] : [],
    ),
  );
  const roots = [file, ...(setup.passes ?? []).flatMap(({ source }) => source ?? [])];
  const used = roots.flatMap((root) => [root, ...importedFiles(all, root)]).filter((name) => name in all);
  const sources = Object.fromEntries(used.map((name) => [name, all[name]]));
  return { file, sources, setup: { version: SETUP_VERSION, ...setup }, data: {} };
}
