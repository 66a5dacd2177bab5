import { type Stats, unwatchFile, watchFile } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { SETUP_SUFFIX } from '@core/kernel/setup-file';
import { refuse } from '@core/problem';
import { EXPECTED_SUFFIX } from '@core/judge/keep-expected';
import type { Bytes } from '@core/schema';
import { isShaderFile } from '@core/wgsl/modules';
import { decodeText } from '@core/wgsl/source';
import { causeOf, pathInFolder, readIfPresent, writeWhole } from './disk';

// Polling sees a file that an editor replaces by renaming, and one that does not exist yet.
const POLL_MILLISECONDS = 300;

/** The kernels that are open in the window. It reaches only their folders and opened ones, and hears when they change. */
export class OpenKernels {
  /** For each kernel's path, how to stop watching each file that was read for it. */
  private readonly watches = new Map<string, Map<string, () => void>>();

  constructor(
    private readonly onChange: (kernel: string, name: string) => void,
    private readonly foldersHolding: (kernel: string) => string[] = () => [],
  ) {}

  open(kernel: string): void {
    if (!this.watches.has(kernel)) this.watches.set(kernel, new Map());
  }

  close(kernel: string): void {
    for (const stop of this.watches.get(kernel)?.values() ?? []) stop();
    this.watches.delete(kernel);
  }

  closeAll(): void {
    for (const kernel of this.watches.keys()) this.close(kernel);
  }

  async read(kernel: string, name: string): Promise<Bytes | undefined> {
    const path = await this.pathOf(kernel, name);
    const watches = this.watches.get(kernel);
    if (watches && !watches.has(name)) {
      const listener = (now: Stats, before: Stats): void => {
        if (now.ctimeMs !== before.ctimeMs) this.onChange(kernel, name);
      };
      watchFile(path, { interval: POLL_MILLISECONDS, persistent: false }, listener);
      watches.set(name, () => unwatchFile(path, listener));
    }
    return readIfPresent(path);
  }

  /** Writes a source or a setup, unless the file no longer holds `base`. */
  async write(kernel: string, name: string, text: string, base: string | undefined): Promise<boolean> {
    if (name !== basename(kernel) && !isShaderFile(name) && !name.endsWith(SETUP_SUFFIX)) {
      refuse(`${name} is neither WGSL nor a setup, so it is not saved.`);
    }
    const path = await this.pathOf(kernel, name);
    const bytes = await readIfPresent(path);
    if (bytes && ![base, text].includes(decodeText(name, bytes))) return false;
    await mkdir(dirname(path), { recursive: true }).catch((error: unknown) =>
      refuse(`${dirname(path)} cannot be made: ${causeOf(error)}.`),
    );
    await writeWhole(path, text);
    return true;
  }

  async writeExpected(kernel: string, name: string, bytes: Bytes): Promise<void> {
    if (!name.endsWith(EXPECTED_SUFFIX)) refuse(`${name} is no file of expected values, so it is not saved.`);
    await writeWhole(await this.pathOf(kernel, name), bytes);
  }

  private async pathOf(kernel: string, name: string): Promise<string> {
    if (!this.watches.has(kernel)) refuse(`${kernel} is not open.`);
    // The user chose the kernel itself, even if it is a link to another folder.
    return name === basename(kernel)
      ? kernel
      : pathInFolder(dirname(kernel), name, this.foldersHolding(kernel));
  }
}
