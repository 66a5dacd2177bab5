import { rm } from 'node:fs/promises';
import { parse } from 'node:path';
import { build } from 'vite';
import { alias } from '../aliases.ts';

/** Builds a Node program from the project's sources, for as long as `use` takes. It lies in out/, as the command line does. */
export async function withBundled<Result>(
  entry: string,
  use: (program: string) => Result | Promise<Result>,
): Promise<Result> {
  const { name } = parse(entry);
  const outDir = `out/${name}`;
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias },
    ssr: { noExternal: true, external: ['libsql'] },
    build: { ssr: entry, outDir },
  });
  try {
    return await use(`${outDir}/${name}.js`);
  } finally {
    await rm(outDir, { recursive: true });
  }
}
