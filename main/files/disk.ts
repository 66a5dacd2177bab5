// Reading and writing users' files, with the system's errors put in plain words.
import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { LIMITS } from '@core/limits';
import { messageOf, refuse } from '@core/problem';
import type { Bytes } from '@core/schema';
import { isShaderFile } from '@core/wgsl/modules';
import { formatBytes } from '@core/wording';

export function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

function sizeLimitOf(path: string): number {
  if (isShaderFile(path)) return LIMITS.sourceBytes;
  if (/\.(csv|tsv|txt)$/i.test(path)) return LIMITS.tableBytes;
  return /\.json$/i.test(path) ? LIMITS.setupBytes : LIMITS.bufferBytes;
}

/** Undefined if there is no such file. */
export async function readIfPresent(path: string, limit = sizeLimitOf(path)): Promise<Bytes | undefined> {
  const fail = (error: unknown): never => refuse(`${path} cannot be read: ${causeOf(error)}.`);
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' || error.code === 'ENOTDIR' ? undefined : fail(error),
  );
  if (!stats) return undefined;
  if (!stats.isFile()) refuse(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a plain file'}.`);
  if (stats.size > limit) refuse(`${path} is past the limit of ${formatBytes(limit)} for such a file.`);
  return new Uint8Array(await readFile(path).catch(fail));
}

export async function readRequired(path: string, limit?: number): Promise<Bytes> {
  return (await readIfPresent(path, limit)) ?? refuse(`${path} was not found.`);
}

export async function writeWhole(path: string, contents: string | Uint8Array): Promise<void> {
  await writeFileAtomic(path, typeof contents === 'string' ? contents : Buffer.from(contents)).catch(
    (error: unknown) => refuse(`${path} cannot be written: ${causeOf(error)}.`),
  );
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** The path of a file that a kernel or its setup names. Someone else's setup must not reach other folders. */
export async function pathInFolder(folder: string, name: string): Promise<string> {
  const path = resolve(folder, name.replaceAll('\\', '/'));
  const target = await realpath(path).catch(() => undefined);
  if (!isInside(folder, path) || (target && !isInside(await realpath(folder), target))) {
    refuse(`${name} lies outside the kernel's folder. Copy it there, or name it on the command line.`);
  }
  return path;
}
