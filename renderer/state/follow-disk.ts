// Keeps a tab's files in step with the disk.
import { ignoreRefusal, ProblemError } from '@core/problem';
import { decodeText } from '@core/surface/window';
import { call } from '../host/api';
import { HOST_IS_GONE } from '../host/http-bridge';
import { usePrompts } from './prompts';
import type { Tab } from './tab';

export async function readText(kernel: string, name: string): Promise<string | undefined> {
  const bytes = await call('readBeside', { kernel, name });
  return bytes && decodeText(name, bytes);
}

export async function followDisk({ path, files }: Tab, name: string): Promise<void> {
  if (!path) return;
  const file = files[name];
  const { saved } = file;
  const wasLost = file.isGone || file.fault;
  try {
    const onDisk = await readText(path, name);
    // A save during the read has made what was read out of date.
    if (file.saved === saved) file.follow(onDisk);
  } catch (error) {
    if (!(error instanceof ProblemError) || error.message === HOST_IS_GONE) throw error;
    if (file.saved === saved) file.followFault(error.message);
  }
  if (wasLost && !file.isGone && !file.fault) usePrompts().withdraw('action');
}

/** Takes in what the disk holds at this moment, which the watcher may not yet have reported. */
export async function followAll(tab: Tab): Promise<void> {
  await Promise.all(Object.keys(tab.files).map((name) => followDisk(tab, name)));
}

/** Drops a file's edits. One that is gone goes back to its last saved text. */
export async function reload(tab: Tab, name: string): Promise<void> {
  if (!tab.path) return;
  const file = tab.files[name];
  // The text changes once, so that one Undo brings the edits back.
  file.reset((await readText(tab.path, name).catch(ignoreRefusal)) ?? file.saved);
  await followDisk(tab, name);
}

export async function keepMine({ path, files }: Tab, name: string): Promise<void> {
  if (path) files[name].rebase(await readText(path, name));
}

/** Drops an include or a setup that is gone from disk, and asks first if it has unsaved edits. */
export async function forgetFile(tab: Tab, name: string): Promise<void> {
  const cause = 'Its edits are not saved, and would be lost.';
  if (tab.files[name].isEdited && !(await usePrompts().ask(`Forget ${name}?`, cause, 'Discard'))) return;
  const { [name]: file, ...others } = tab.files;
  if (name === tab.setupFile) file.reset(undefined);
  else Object.assign(tab, { files: others, shown: tab.shown === name ? tab.file : tab.shown });
}
