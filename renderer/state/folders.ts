// The folders that are open, and the tests that their setups define.
import { useTimeoutFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { shallowReactive, shallowRef, watch } from 'vue';
import { groupBy } from '@core/collections';
import { measured } from '@core/history/history';
import { scopeOf } from '@core/history/scope';
import { messageOf } from '@core/problem';
import { variantOf } from '@core/record/identity';
import { call } from '../host/api';
import { coalesce } from './coalesce';
import { type FolderKernel, InputHashes, testsOf } from './folder-tests';
import { useHistory } from './history';
import { usePrompts } from './prompts';
import { type RowResult, rowResultOf } from './row-result';
import { useRunner } from './runner';
import { launch, useSession } from './session';
import { useTabs } from './tabs';

const PAUSE_MILLISECONDS = 150;
/** A kernel's data is in memory while it is hashed. */
const KERNELS_AT_ONCE = 8;

export interface OpenFolder {
  path: string;
  name: string;
  /** Each kernel has the hash of each test's inputs, by the test's id. */
  kernels: (FolderKernel & { tests: Map<string, string> })[];
  /** Every WGSL file, by its path from the folder. */
  shaders: string[];
  /** Why the folder could not be listed. */
  fault?: string;
}

export function chooseFolder(purpose: 'open' | 'save'): Promise<string | undefined> {
  return launch.nativeDialogs
    ? call('chooseFolder')
    : usePrompts().show({ kind: 'file', name: purpose === 'save' ? '' : undefined, isFolder: true });
}

export const useFolders = defineStore('folders', () => {
  const session = useSession();
  const runner = useRunner();
  const history = useHistory();
  const { complain } = usePrompts();
  const tabs = useTabs();
  const all = shallowRef<OpenFolder[]>([]);
  /** The key is the folder's path and the test's id, with a slash between. */
  const latest = shallowRef(new Map<string, RowResult>());
  const hashes = new InputHashes();

  const recall = coalesce(async () => {
    // A folder's run shows its own verdicts as they come.
    const isRunning = (): boolean => runner.activity !== undefined && !runner.activity.tab;
    if (isRunning()) return;
    const kernels = all.value.flatMap(({ path, kernels }) => kernels.map((kernel) => ({ ...kernel, path })));
    const adapter = session.fittedAdapter?.name;
    const files = kernels.map(({ identity, tests }) => ({ identity, inputsHashes: [...tests.values()] }));
    const { subgroupSize } = session.patch;
    // The window goes on without a store, whose fault History reports.
    const found =
      adapter && files.length > 0
        ? await call('readFileVerdicts', { files, adapter, subgroupSize }).catch(() => [])
        : [];
    if (isRunning()) return;
    const rows = found.flatMap((points, index) => {
      const { path, name, tests } = kernels[index];
      return Array.from(
        groupBy(points, ({ id }) => name + variantOf(id)),
        ([id, own]): [string, RowResult] => {
          const runs = own.map((run) => ({
            ...run,
            isCurrent: tests.has(id) && run.inputsHash === tests.get(id),
          }));
          return [`${path}/${id}`, rowResultOf(runs)];
        },
      );
    });
    latest.value = shallowReactive(new Map(rows));
  });
  watch([() => session.adapterKey, () => history.runs, () => Boolean(runner.activity)], recall);

  async function read(path: string): Promise<OpenFolder> {
    const folder: OpenFolder = { path, name: path.replace(/^.*[\\/](?=.)/, ''), kernels: [], shaders: [] };
    try {
      folder.shaders = await call('listShaders', { folder: path });
      const found = await call('listTestedKernels', { folder: path });
      while (found.length > 0) {
        const batch = found
          .splice(0, KERNELS_AT_ONCE)
          .map(async (kernel) => ({ ...kernel, tests: await hashes.of(path, kernel) }));
        folder.kernels.push(...(await Promise.all(batch)));
      }
    } catch (error) {
      folder.fault = messageOf(error);
    }
    return folder;
  }

  const refresh = coalesce(async () => {
    all.value = await Promise.all((await call('openedFolders')).map(read));
    await recall();
  });
  const refreshing = useTimeoutFn(() => void refresh().catch(complain), PAUSE_MILLISECONDS, {
    immediate: false,
  });

  function reread(): Promise<void> {
    hashes.clear();
    return refresh();
  }
  // A size in the status bar takes the place of a sweep over sizes, which changes the ids.
  watch(() => session.patch.subgroupSize, reread);

  function noteFileChange(key: string): void {
    hashes.noteChange(key);
    if (all.value.length > 0) refreshing.start();
  }
  watch(
    () => new Map(tabs.files.map(({ key, text }) => [key, text])),
    (texts, earlier) => {
      for (const key of new Set([...texts.keys(), ...earlier.keys()]))
        if (texts.get(key) !== earlier.get(key)) noteFileChange(key);
    },
  );

  /** A change of folders also changes what the open kernels may read. */
  async function noteChange(): Promise<void> {
    for (const tab of tabs.all) tab.outsideChanges++;
    await reread();
  }

  /** Returns false if `path` is not a folder. */
  async function open(path: string): Promise<boolean> {
    if (!(await call('openFolder', { path }))) return false;
    await noteChange();
    const hasTests = all.value.some((folder) => folder.path === path && folder.kernels.length > 0);
    session.preferences.sidebar = hasTests ? 'catalog' : 'files';
    return true;
  }

  async function chooseAndOpen(): Promise<void> {
    const path = await chooseFolder('open');
    if (path) await open(path);
  }

  async function close(path: string): Promise<void> {
    await call('closeFolder', { path });
    await noteChange();
  }

  async function run(folder: string, title: string): Promise<void> {
    await reread();
    const kernels = all.value.find(({ path }) => path === folder)?.kernels ?? [];
    const jobs = (await Promise.all(kernels.map((kernel) => testsOf(folder, kernel)))).flat();
    const plan = {
      title,
      request: { task: 'run', on: runner.target },
      setup: session.patch,
      jobs,
      isLean: true,
    } as const;
    const before = new Map(latest.value);
    if (!runner.activity) for (const { id } of jobs) latest.value.delete(`${folder}/${id}`);
    try {
      await runner.runMany(plan, ({ header, results: [result], position }) => {
        const key = `${folder}/${result.id}`;
        const { id: run, createdAt } = header;
        const own = {
          ...measured(result),
          scope: scopeOf(result, header.adapter),
          run,
          position,
          createdAt,
          isCurrent: true,
        };
        latest.value.set(key, rowResultOf([own, before.get(key) ?? own]));
      });
    } finally {
      await recall();
    }
  }

  return { all, latest, refresh, noteFileChange, open, chooseAndOpen, close, run };
});
