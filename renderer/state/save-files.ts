import { setupFileOf } from '@core/kernel/setup-file';
import { refuse } from '@core/problem';
import { call } from '../host/api';
import { useFolders } from './folders';
import { admit, readText } from './open-files';
import { usePrompts } from './prompts';
import { launch } from './session';
import type { Tab } from './tab';
import { useTabs } from './tabs';

/** These all return whether everything was saved. */
export async function save(tab: Tab): Promise<boolean> {
  const { path } = tab;
  if (!path) return saveAs(tab);
  for (const name of tab.editedFiles) {
    const { text, saved } = tab.documents[name];
    if (!(await write(path, name, text, saved))) return false;
    tab.setDocument(name, { saved: text });
    tab.conflicts = tab.conflicts.filter((other) => other !== name);
    if (name === tab.setupFile) void useFolders().refresh();
  }
  return true;
}

/** Writes the kernel with its setup and the sources that it imports. */
export async function saveAs(tab: Tab): Promise<boolean> {
  const prompts = usePrompts();
  const target = launch.nativeDialogs
    ? await call('chooseKernelTarget', { name: tab.file })
    : await prompts.show({ kind: 'file', name: tab.file });
  if (!target) return false;
  const { path, file } = await admit(target);
  if (path === tab.path) return save(tab);
  if (useTabs().all.some((other) => other.path === path))
    refuse(`${file} is open in another tab. Close it first.`);
  if (file !== tab.file && Object.hasOwn(tab.documents, file))
    refuse(`${tab.file} needs another file called ${file}. Choose another name.`);

  const { [tab.file]: main, [tab.setupFile]: setup, ...others } = tab.documents;
  // A pass may name the main file.
  const setupText = setup.text.replaceAll(JSON.stringify(tab.file), () => JSON.stringify(file));
  const texts = Object.entries({ [file]: main, ...others, [setupFileOf(file)]: { text: setupText } });
  const documents: Tab['documents'] = {};
  for (const [name, { text }] of texts) {
    const onDisk = await readText(path, name);
    const isAbsent = name !== file && text === '' && onDisk === undefined;
    // A native dialog has already asked about replacing the file that was chosen.
    const base = name === file && launch.nativeDialogs ? onDisk : undefined;
    if (!isAbsent && !(await write(path, name, text, base))) return false;
    documents[name] = { text, saved: isAbsent ? undefined : text };
  }

  if (tab.path) await call('closeKernel', { path: tab.path });
  Object.assign(tab, { origin: { kind: 'file', path }, file, shown: file, documents, conflicts: [] });
  return true;
}

export async function close(tab: Tab): Promise<void> {
  if (tab.isEdited) {
    const text = `${tab.editedFiles.join(' and ')}: the edits are not saved.`;
    const choice = await usePrompts().ask(`Close ${tab.file}?`, text, 'Save', 'Discard');
    if (!choice || (choice === 'Save' && !(await save(tab)))) return;
  }
  useTabs().remove(tab);
  if (tab.path) await call('closeKernel', { path: tab.path });
}

async function write(kernel: string, name: string, text: string, base: string | undefined): Promise<boolean> {
  if ((await call('writeBeside', { kernel, name, text, base })) === 'saved') return true;
  const onDisk = await readText(kernel, name);
  const cause =
    base === undefined ? 'A file of that name exists, with other text.' : 'Another program has changed it.';
  const choice = await usePrompts().ask(`Overwrite ${name}?`, cause, 'Overwrite');
  return choice !== undefined && write(kernel, name, text, onDisk);
}
