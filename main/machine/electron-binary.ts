// Importing `electron` under Node starts a blocking download, so its package is only ever looked at.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const PROGRAMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};
const FIRST_BYTES_MILLISECONDS = 6000;

function packageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

export function findElectron(): string | undefined {
  // Electron's own variable. As there, the path is not checked, so that a wrong one fails aloud.
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return resolve(override, PROGRAMS[process.platform] ?? 'electron');
  const folder = packageFolder();
  if (!folder || !existsSync(join(folder, 'path.txt'))) return undefined;
  const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
  return existsSync(binary) ? binary : undefined;
}

/** Runs Electron's own installer, and gives up soon if no bytes arrive. */
export async function fetchElectron(onDownload: () => void): Promise<string | undefined> {
  const folder = packageFolder();
  if (!folder) return undefined;
  const scratch = await mkdtemp(join(tmpdir(), 'lanescope-'));
  const installer = spawn(process.execPath, [join(folder, 'install.js')], {
    stdio: 'ignore',
    env: { ...process.env, TMPDIR: scratch, TEMP: scratch, TMP: scratch },
  });
  const timer = setTimeout(() => {
    if (holdsBytes(scratch) || existsSync(join(folder, 'dist'))) onDownload();
    else installer.kill();
  }, FIRST_BYTES_MILLISECONDS);
  await once(installer, 'exit');
  clearTimeout(timer);
  await rm(scratch, { recursive: true, force: true });
  return findElectron();
}

function holdsBytes(folder: string): boolean {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).some((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() && stats.size > 0;
  });
}
