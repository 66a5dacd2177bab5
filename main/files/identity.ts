// Finds the project that a kernel belongs to, and from that the identity of its tests.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LIMITS } from '@core/limits';
import { type Identity, localIdentityOf } from '@core/record/identity';
import { nameIn } from './disk';

const HASH_DIGITS = 16;
const ORIGIN_URL = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(.+)$/m;
const PACKAGE_NAMES = {
  'package.json': /"name"\s*:\s*"([^"]+)"/,
  'Cargo.toml': /^name\s*=\s*"([^"]+)"/m,
};

interface Project {
  root: string;
  name: string;
}

export function identityOf(kernel: string): Identity {
  const given = dirname(resolve(kernel));
  const folder = existsSync(given) ? realpathSync(given) : given;
  const path = join(folder, basename(kernel));
  const project = projectAround(folder);
  if (!project) return localIdentityOf(path);
  const hash = createHash('sha256').update(`${project.name}\n${nameIn(project.root, path)}`);
  return { ...localIdentityOf(path), inProject: hash.digest('hex').slice(0, HASH_DIGITS) };
}

/** A project's own folder goes by the project's name, which every checkout shares. */
export function nameOfFolder(path: string): string {
  const folder = realpathSync(path);
  const project = projectAround(folder);
  return (project?.root === folder && project.name) || basename(folder) || '.';
}

function projectAround(folder: string): Project | undefined {
  return projectOf(folder, repositoryNameOf) ?? projectOf(folder, packageNameOf);
}

/** Finds the nearest folder, at or above `root`, for which `nameOf` has a name. */
function projectOf(root: string, nameOf: (root: string) => string | undefined): Project | undefined {
  const name = nameOf(root);
  if (name !== undefined) return { root, name };
  return dirname(root) === root ? undefined : projectOf(dirname(root), nameOf);
}

/** A repository is named as `git clone` would name it, which is the same over SSH and HTTPS, and for a fork. */
function repositoryNameOf(root: string): string | undefined {
  const marker = join(root, '.git');
  if (!existsSync(marker)) return undefined;
  // In a submodule or a worktree, the marker is a file that points to the repository.
  const own = resolve(root, /^gitdir: (.+)/.exec(textAt(marker))?.[1] ?? marker);
  const common = resolve(own, textAt(join(own, 'commondir')).trim());
  const source = ORIGIN_URL.exec(textAt(join(common, 'config')))?.[1] ?? common;
  // `git clone .` leaves an origin that ends in "/.", and a local origin may be relative.
  const address = (source.includes(':') ? source.trim() : resolve(root, source.trim()))
    .replace(/([\\/]\.)+$/, '')
    .replace(/[\\/]*(\.git)?[\\/]*$/, '');
  return address.split(/[\\/:]/).at(-1);
}

function packageNameOf(root: string): string | undefined {
  return Object.entries(PACKAGE_NAMES)
    .map(([manifest, pattern]) => pattern.exec(textAt(join(root, manifest)))?.[1])
    .find(Boolean);
}

/** A file that cannot be read names no project, and must not stop a run. */
function textAt(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.setupBytes ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
