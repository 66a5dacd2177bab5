// Runs are handed on, so their titles and ids must not tell where on this machine the files are.
import { dirname, isAbsolute, resolve } from 'node:path';
import { isInside, nameIn } from '@main/files/disk';
import { nameOfFolder } from '@main/files/identity';

/** Names start at the working folder for paths that lead down from it, and else at the nearest that holds them all. */
export function baseOf(paths: string[]): string {
  if (paths.every((path) => !isAbsolute(path) && isInside('.', path))) return '.';
  const parents = paths.map((path) => (nameIn('.', path) ? dirname(resolve(path)) : resolve(path)));
  let [base] = parents;
  while (base !== dirname(base) && !parents.every((parent) => isInside(base, parent))) base = dirname(base);
  return base;
}

export function titleOf(paths: string[]): string {
  const base = baseOf(paths);
  const nameOf = (path: string): string => (base === '.' ? path : nameIn(base, path));
  return paths.map((path) => (nameIn(base, path) ? nameOf(path) : nameOfFolder(path))).join(' ');
}
