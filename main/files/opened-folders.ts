import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { refuse } from '@core/problem';
import { z } from '@core/schema';
import type { Workspace } from '../store/workspace';
import { isInside, pathInFolder, realPathOf } from './disk';
import { findShaders, findTestedKernels } from './test-folder';
import { pollFile } from './watch';

const KEY = 'folders';
/** A folder may have thousands of files to poll. */
const POLL_MILLISECONDS = 1000;
/** Of a larger tree, the folders nearest to its top are polled. */
const MOST_POLLED_FOLDERS = 1000;

/** The folders that the user has opened in the window. A kernel in one may name any file in it. */
export class OpenedFolders {
  /** Each folder's path maps to a stop function for each watched file. */
  private readonly watches = new Map<string, Map<string, () => void>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly onChange: (file: string) => void,
  ) {}

  all(): string[] {
    return this.workspace.read(KEY, z.array(z.string())) ?? [];
  }

  holding(path: string): string[] {
    return this.all().filter((folder) => isInside(folder, path));
  }

  /** Returns false if `path` is not a folder. */
  async open(path: string): Promise<boolean> {
    if (!(await stat(path).catch(() => undefined))?.isDirectory()) return false;
    await findTestedKernels(path);
    this.workspace.write(KEY, [...new Set([...this.all(), path])]);
    return true;
  }

  close(path: string): void {
    this.stopWatching([path]);
    this.workspace.write(
      KEY,
      this.all().filter((folder) => folder !== path),
    );
  }

  /** `kernel` is a path from the folder, and `name` one from the kernel. */
  async pathOf(folder: string, kernel: string, name: string): Promise<string> {
    const beside = await pathInFolder(this.requireOpen(folder), dirname(kernel));
    return pathInFolder(beside, name, this.holding(resolve(folder, kernel)));
  }

  /** Returns the file's path with links followed, and reports its changes from now on. */
  async locate(folder: string, kernel: string, name: string): Promise<string> {
    const file = await realPathOf(await this.pathOf(folder, kernel, name));
    this.watch(folder, file);
    return file;
  }

  /** From now on, a file that is added to it or removed is reported, as a change of the folder that holds the file. */
  listShaders(folder: string): Promise<string[]> {
    let seen = 0;
    return findShaders(this.requireOpen(folder), (path) => {
      if (seen++ < MOST_POLLED_FOLDERS) this.watch(folder, path);
    });
  }

  stopWatching(folders = [...this.watches.keys()]): void {
    for (const folder of folders) {
      for (const stop of this.watches.get(folder)?.values() ?? []) stop();
      this.watches.delete(folder);
    }
  }

  requireOpen(folder: string): string {
    return this.all().includes(folder) ? folder : refuse(`${folder} is not open.`);
  }

  private watch(folder: string, path: string): void {
    const watches = this.watches.get(folder) ?? new Map<string, () => void>();
    this.watches.set(folder, watches);
    if (!watches.has(path))
      watches.set(
        path,
        pollFile(path, POLL_MILLISECONDS, () => this.onChange(path)),
      );
  }
}
