import type { DataFiles } from '@core/data/files';
import { refuse } from '@core/problem';
import {
  decodeText,
  type Kernel,
  type LoadedKernel,
  loadKernel,
  parseSetup,
  type ReadFile,
  requireRecordedInputs,
  type SetupPatch,
} from '@core/surface/window';
import { call } from '../host/api';
import { setupAt } from './combinations';
import type { Tab } from './tab';
import { useTabs } from './tabs';
import { TextFile } from './text-file';

/** Reads a kernel's files as the user sees them, in this tab or any other. `keys` receives each file's key. */
export function readerOf(tab: Tab, keys = new Map<string, string>()): ReadFile {
  const { files, path, data } = tab;
  return async (name) => {
    if (Object.hasOwn(files, name)) {
      keys.set(name, files[name].key);
      return files[name].bytes;
    }
    if (!path) return Object.hasOwn(data, name) ? data[name] : undefined;
    const key = await call('locateBeside', { kernel: path, name });
    keys.set(name, key);
    const onDisk = await call('readBeside', { kernel: path, name });
    const shared = useTabs().fileAt(key);
    shared?.follow(onDisk && decodeText(name, onDisk));
    return shared ? shared.bytes : onDisk;
  };
}

/** Loads the kernel as it is in the tab, unsaved edits included. Sources that it newly names are added to the tab. */
export async function loadTab(
  tab: Tab,
  patch?: SetupPatch,
  parse?: typeof parseSetup,
  combination: string | undefined = parse ? undefined : tab.combination,
): Promise<LoadedKernel> {
  const { file, setupFile, documents, path } = tab;
  if (tab.files[file].isGone) refuse(`${file} is gone from disk. Write it back, or use Save As, to run it.`);
  const fault = tab.files[file].fault ?? tab.files[setupFile].fault;
  if (fault) refuse(fault);
  const keys = new Map<string, string>();
  const texts = { [file]: documents[file].text, [setupFile]: documents[setupFile].text };
  const loaded = await loadKernel({ path: file, read: readerOf(tab, keys), texts }, patch, {
    parse,
    choose: (setup) => setupAt(setup, combination),
  });
  if (path && path === tab.path) {
    // Without all of the setup and the sources, nothing tells which other files the kernel still needs.
    const isPartial =
      parse !== undefined || tab.goneFiles.some((name) => name === setupFile || keys.has(name));
    const isNamed = (name: string): boolean => isPartial || keys.has(name);
    holdSources(tab, loaded.kernel, keys, isNamed);
    holdData(tab, loaded.kernel.data, isNamed);
    tab.loadedSources = Object.keys(loaded.kernel.sources).filter((name) => name !== file);
  }
  return loaded;
}

/** Loads the kernel to run it. An edited dispatch must not quietly get other inputs than its program gave it. */
export async function loadToRun(tab: Tab): Promise<LoadedKernel> {
  const loaded = await loadTab(tab);
  const { origin, file, setupFile, files } = tab;
  if (origin.kind === 'run' && origin.isDispatch && files[file].isEdited) {
    const setup = parseSetup(setupFile, files[setupFile].saved ?? '');
    requireRecordedInputs(
      { file, sources: { [file]: files[file].saved ?? '' }, setup, data: {} },
      loaded.kernel,
    );
  }
  return loaded;
}

function holdData(tab: Tab, data: DataFiles, isNamed: (name: string) => boolean): void {
  const earlier = Object.entries({ ...tab.goneData, ...tab.data });
  tab.goneData = Object.fromEntries(earlier.filter(([name]) => isNamed(name) && !Object.hasOwn(data, name)));
  tab.data = data;
}

function holdSources(
  tab: Tab,
  { sources }: Kernel,
  keys: Map<string, string>,
  isNamed: (name: string) => boolean,
): void {
  const isNeeded = ([name, { isEdited }]: [string, TextFile]): boolean =>
    isNamed(name) || [tab.file, tab.setupFile, tab.shown].includes(name) || isEdited;
  const held = Object.entries(tab.files).filter(isNeeded);
  const added = [...keys].filter(([name]) => Object.hasOwn(sources, name) && !Object.hasOwn(tab.files, name));
  if (added.length === 0 && held.length === Object.keys(tab.files).length) return;
  const joining = added.map(([name, key]): [string, TextFile] => [
    name,
    useTabs().fileAt(key) ?? new TextFile(key, { text: sources[name], saved: sources[name] }),
  ]);
  tab.files = Object.fromEntries([...held, ...joining]);
}
