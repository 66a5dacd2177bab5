import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folderWith } from './folder';

const CLI = resolve('out/main/cli.js');

/** The built command line, in a folder with these files and a store of its own. */
export function cliWith(files: Record<string, string | Uint8Array> = {}, env: NodeJS.ProcessEnv = {}) {
  const folder = folderWith(files);
  const home = join(folder, 'home');
  const start = (...args: string[]) =>
    spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: { ...process.env, LANESCOPE_HOME: home, ...env },
    });

  async function run(...args: string[]) {
    const child = start(...args);
    const [stdout, stderr, [status]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, 'close'),
    ]);
    return { status, stdout: stdout.join(''), text: [...stdout, ...stderr].join('') };
  }

  async function json(...args: string[]) {
    const { status, stdout } = await run(...args, '--json');
    return { status, ...JSON.parse(stdout) };
  }

  return { folder, home, start, run, json, read: (name: string) => readFileSync(join(folder, name)) };
}
