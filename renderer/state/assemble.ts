import { gatherFiles, type Kernel } from '@core/kernel/kernel';
import { parseSetup } from '@core/kernel/setup-file';
import type { Bytes } from '@core/schema';
import { call } from '../host/api';
import { isEdited, type Tab } from './tab';

/** The kernel as it stands in the tab, unsaved edits included. Files that it newly names become documents. */
export async function assembleKernel(tab: Tab): Promise<Kernel> {
  const { file, setupFile, documents, path, data } = tab;
  const read = async (name: string): Promise<Bytes | undefined> => {
    if (Object.hasOwn(documents, name)) return new TextEncoder().encode(documents[name].text);
    if (path) return call('readBeside', { kernel: path, name });
    return Object.hasOwn(data, name) ? data[name] : undefined;
  };
  const setup = parseSetup(setupFile, documents[setupFile].text);
  const kernel = await gatherFiles(
    { file, sources: { [file]: documents[file].text }, setup, data: {} },
    read,
  );
  if (path) syncDocuments(tab, kernel);
  return kernel;
}

function syncDocuments(tab: Tab, { sources }: Kernel): void {
  for (const [name, text] of Object.entries(sources)) {
    if (!Object.hasOwn(tab.documents, name)) tab.setDocument(name, { text, saved: text });
  }
  const isNeeded = (name: string): boolean =>
    Object.hasOwn(sources, name) ||
    [tab.setupFile, tab.shown].includes(name) ||
    isEdited(tab.documents[name]);
  if (Object.keys(tab.documents).every(isNeeded)) return;
  tab.documents = Object.fromEntries(Object.entries(tab.documents).filter(([name]) => isNeeded(name)));
}
