import { LRUCache } from 'lru-cache';
import { type Kernel, passFilesOf } from '../kernel/kernel';
import type { Setup } from '../kernel/setup';
import { LIMITS } from '../limits';
import { refuse } from '../problem';
import { constantEvaluator } from '../reference/lower/constants';
import { compose } from '../wgsl/compose';
import { Program } from '../wgsl/program';
import type { Sources } from '../wgsl/source';
import { formatBytes } from '../wording';

/** Linking and parsing cost more than running a small kernel, and a sweep runs one text many times. */
const programs = new LRUCache<string, Program>({
  max: 32,
  maxSize: LIMITS.sourceBytes,
  sizeCalculation: (_, key) => key.length,
});

function programOf(
  sources: Sources,
  file: string,
  { defines, includeFolders, packages, prepend }: Setup,
): Program {
  const composition = { defines, includeFolders, packages, prepend };
  const key = JSON.stringify([file, sources, composition]);
  const program = programs.get(key) ?? Program.read(compose(sources, file, composition), constantEvaluator);
  programs.set(key, program);
  return program;
}

/** The program of each file that a pass runs. */
export function readPrograms({ file, sources, setup }: Kernel): Map<string, Program> {
  for (const [name, text] of Object.entries(sources)) {
    if (text.length > LIMITS.sourceBytes)
      refuse(`${name} is past the limit of ${formatBytes(LIMITS.sourceBytes)} for a source file.`);
  }
  return new Map(
    passFilesOf(file, setup).map((name) => {
      if (!Object.hasOwn(sources, name)) {
        const pass = setup.passes?.findIndex(({ source }) => source === name) ?? 0;
        refuse(`${name} was not found in the kernel's folder.`, { setupPath: ['passes', pass, 'source'] });
      }
      return [name, programOf(sources, name, setup)];
    }),
  );
}
