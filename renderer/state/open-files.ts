// Opening kernels, and following their files on disk.
import { LIMITS } from '@core/limits';
import { setupFileOf } from '@core/kernel/setup-file';
import { refuse } from '@core/problem';
import { isShaderFile } from '@core/wgsl/modules';
import { decodeText } from '@core/wgsl/source';
import { formatBytes } from '@core/wording';
import starter from '@shaders/starter.wgsl?raw';
import { bridge, call } from '../host/api';
import { useFolders } from './folders';
import { usePrompts } from './prompts';
import { EXPORT_SUFFIX, importRuns } from './run-files';
import { launch, useSession } from './session';
import { isEdited, Tab } from './tab';
import { useTabs } from './tabs';

export async function readText(kernel: string, name: string): Promise<string | undefined> {
  const bytes = await call('readBeside', { kernel, name });
  return bytes && decodeText(name, bytes);
}

/** Lets the window reach the kernel's folder. */
export async function admit(requested: string): Promise<{ path: string; file: string }> {
  const { recent, ...kernel } = await call('openKernel', { path: requested });
  useSession().recent = recent;
  return kernel;
}

export async function openPath(requested: string): Promise<void> {
  if (!isShaderFile(requested) && (await useFolders().open(requested))) return;
  const tabs = useTabs();
  const { path, file } = await admit(requested);
  const [text, setup] = await Promise.all([readText(path, file), readText(path, setupFileOf(file))]);
  const existing = tabs.all.find((tab) => tab.path === path);
  if (existing) return tabs.activate(existing);
  if (text === undefined) refuse(`${path} was not found.`);
  const documents = {
    [file]: { text, saved: text },
    [setupFileOf(file)]: { text: setup ?? '', saved: setup },
  };
  tabs.open(new Tab({ origin: { kind: 'file', path }, file, documents }));
}

export async function chooseAndOpen(): Promise<void> {
  const paths = launch.nativeDialogs
    ? await call('chooseKernels')
    : [await usePrompts().show({ kind: 'file', name: undefined })];
  for (const path of paths) if (path) await openPath(path);
}

export function openScratch(file = 'untitled.wgsl', text: string = starter): void {
  useTabs().open(
    new Tab({ origin: { kind: 'scratch' }, file, documents: { [file]: { text, saved: text } } }),
  );
}

export async function openDropped(file: File): Promise<void> {
  if (file.name.endsWith(EXPORT_SUFFIX)) return importRuns([file]);
  if (!isShaderFile(file.name)) refuse(`${file.name} is not a .wgsl or .wesl file.`);
  if (bridge.openDropped) return bridge.openDropped(file);
  if (file.size > LIMITS.sourceBytes)
    refuse(`${file.name} is past the limit of ${formatBytes(LIMITS.sourceBytes)} for a source file.`);
  openScratch(file.name, decodeText(file.name, new Uint8Array(await file.arrayBuffer())));
  usePrompts().tell({
    text: `This is a copy of ${file.name}, as a browser hides where a dropped file lies. Open… finds its setup and imports too.`,
  });
}

/** Takes in what another program wrote. Unsaved edits are never dropped unasked. */
export async function followDisk(tab: Tab, name: string): Promise<void> {
  if (!tab.path) return;
  if (!Object.hasOwn(tab.documents, name)) return void tab.outsideChanges++;
  const onDisk = await readText(tab.path, name);
  const document = tab.documents[name];
  if (onDisk === document.saved) return;
  // The text of a deleted file stays, as unsaved.
  if (onDisk === undefined || onDisk === document.text) tab.setDocument(name, { saved: onDisk });
  else if (isEdited(document)) tab.conflicts = [...new Set([...tab.conflicts, name])];
  else tab.setDocument(name, { text: onDisk, saved: onDisk });
}

export async function settleConflict(tab: Tab, name: string, keep: 'mine' | 'theirs'): Promise<void> {
  const saved = tab.path && (await readText(tab.path, name));
  tab.setDocument(name, keep === 'theirs' && saved !== undefined ? { text: saved, saved } : { saved });
  tab.conflicts = tab.conflicts.filter((other) => other !== name);
}
