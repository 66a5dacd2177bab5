// All behaviour of the Node side. The two hosts only carry calls to it and events from it.
import { EventEmitter } from 'node:events';
import { basename, dirname, join, resolve } from 'node:path';
import { problemsOf, refuse } from '@core/problem';
import { z } from '@core/schema';
import { isShaderFile, type Runtime } from '@core/surface/main';
import { makeTestFolder, saveAsTest } from '../capture/folder-test';
import { readIfPresent, writeWhole } from '../files/disk';
import { listFolder } from '../files/folders';
import { identityOf } from '../files/identity';
import { OpenKernels } from '../files/open-kernels';
import { OpenedFolders } from '../files/opened-folders';
import { findTestedKernels } from '../files/test-folder';
import { RunStore } from '../store/run-store';
import { Workspace } from '../store/workspace';
import {
  type AppEvent,
  type ArgumentOf,
  ARGUMENTS,
  type CallName,
  type Handlers,
  type Reply,
  type ResultOf,
} from './contract';
import { captureHandlers } from './capture-handlers';
import { historyHandlers } from './history-handlers';

/** These services need a desktop host. */
export interface Desktop {
  /** Dialogs start in this folder until a kernel has been opened. */
  firstFolder(): string;
  chooseKernels(folder: string): Promise<string[]>;
  chooseFolder(folder: string): Promise<string[]>;
  /** `complete` amends the path that was typed, before the user is asked about replacing a file. */
  chooseTarget(suggestedPath: string, complete?: (path: string) => string): Promise<string | undefined>;
  noteRecent(path: string): void;
  relaunch(): void;
}

export class Backend extends EventEmitter<{ event: [AppEvent] }> {
  readonly workspace: Workspace;
  private readonly folders: OpenedFolders;
  private openedStore: RunStore | undefined;
  private readonly kernels = new OpenKernels(
    (kernel, name) => this.send({ kind: 'file-changed', kernel, name }),
    (kernel) => this.folders.holding(kernel),
  );
  /** The user gave these paths by a dialog, a drop or the command line. */
  private readonly granted = new Set<string>();
  private readonly requested: string[] = [];
  private hasStarted = false;

  constructor(
    private readonly folder: string,
    private readonly runtime: Runtime,
    private readonly desktop?: Desktop,
  ) {
    super();
    this.workspace = new Workspace(folder);
    this.folders = new OpenedFolders(this.workspace, (key) =>
      this.send({ kind: 'folder-file-changed', key }),
    );
  }

  /** Every call passes through here, so no handler runs without a known name and a valid argument. */
  async call(name: unknown, argument: unknown): Promise<Reply> {
    try {
      if (typeof name !== 'string' || !Object.hasOwn(ARGUMENTS, name)) refuse('There is no such call.');
      const parsed = ARGUMENTS[name as CallName].safeParse(argument);
      if (!parsed.success) refuse(`${name} was called wrongly: ${z.prettifyError(parsed.error)}`);
      return { result: await this.handlers[name as CallName](parsed.data as never) };
    } catch (error) {
      return { problems: problemsOf(error) };
    }
  }

  /** Has the window open a file that the user named outside it, now or as soon as it starts. */
  requestOpen(path: string): void {
    const [absolute] = this.grant([path]);
    if (this.hasStarted) this.send({ kind: 'open-requested', path: absolute });
    else this.requested.push(absolute);
  }

  send(event: AppEvent): void {
    this.emit('event', event);
  }

  close(): void {
    this.kernels.closeAll();
    this.folders.stopWatching();
    this.openedStore?.close();
    this.workspace.close();
  }

  /** The store opens on first use, so that a damaged one leaves the editor working. */
  private get store(): RunStore {
    if (!this.openedStore) {
      this.openedStore = new RunStore(this.folder);
      this.openedStore.watch(() => this.send({ kind: 'store-changed' }));
    }
    return this.openedStore;
  }

  private readonly handlers: Handlers = {
    start: () => {
      this.hasStarted = true;
      return {
        nativeDialogs: this.desktop !== undefined,
        runtime: this.runtime,
        preferences: this.workspace.preferences(),
        tabs: this.workspace.tabs(),
        recent: this.workspace.recent(),
        requested: this.requested.splice(0),
      };
    },
    savePreferences: (preferences) => this.workspace.savePreferences(preferences),
    saveTab: (tab) => {
      this.workspace.saveTab(tab);
      this.announceDropped(tab.replaces);
    },
    forgetTab: ({ id, revision }) => {
      this.workspace.forgetTab(id, revision);
      this.announceDropped(revision);
    },

    chooseKernels: async () => this.grant(await this.requireDesktop().chooseKernels(this.lastFolder())),
    chooseKernelTarget: async ({ name }) => {
      const path = await this.chooseTarget(name, (typed) => (isShaderFile(typed) ? typed : `${typed}.wgsl`));
      return path && this.grant([path])[0];
    },
    listFolder: ({ path }) =>
      this.desktop ? refuse('This host lists no folders.') : listFolder(path ?? this.lastFolder()),
    openKernel: ({ path, ...how }) => this.openKernel({ path: resolve(path), ...how }),
    closeKernel: ({ path, window }) => this.kernels.close(path, window),
    identifyKernel: ({ path }) => this.kernels.identify(path),
    locateBeside: ({ kernel, name }) => this.kernels.locate(kernel, name),
    readBeside: ({ kernel, name }) => this.kernels.read(kernel, name),
    writeBeside: async ({ kernel, name, text, base }) =>
      (await this.kernels.write(kernel, name, text, base)) ? 'saved' : 'changed-on-disk',
    writeAllBeside: ({ kernel, files }) => this.kernels.writeAll(kernel, files),
    writeExpected: ({ kernel, name, bytes }) => this.kernels.writeExpected(kernel, name, bytes),
    saveExport: async ({ name, bytes }) => {
      const path = await this.chooseTarget(name);
      if (path) await writeWhole(path, bytes);
      return path;
    },
    saveAsTest: async (test) => {
      if (!this.mayUse(test.folder)) refuse(`Choose ${test.folder} in the dialog.`);
      await makeTestFolder(test.folder);
      return saveAsTest(test);
    },

    chooseFolder: async () => this.grant(await this.requireDesktop().chooseFolder(this.lastFolder())).at(0),
    openFolder: ({ path }) => this.mayUse(path) && this.folders.open(resolve(path)),
    closeFolder: ({ path }) => this.folders.close(path),
    openedFolders: () => this.folders.all(),
    listTestedKernels: async ({ folder }) =>
      (await findTestedKernels(this.folders.requireOpen(folder))).map((name) => ({
        name,
        identity: identityOf(resolve(folder, name)),
      })),
    listShaders: ({ folder }) => this.folders.listShaders(folder),
    readInFolder: async ({ folder, kernel, name }) =>
      readIfPresent(await this.folders.pathOf(folder, kernel, name), undefined, name),
    locateInFolder: ({ folder, kernel, name }) => this.folders.locate(folder, kernel, name),

    ...historyHandlers(() => this.store),
    ...captureHandlers(
      () => this.store,
      (event) => this.send(event),
    ),

    relaunch: () => this.requireDesktop().relaunch(),
  };

  private announceDropped(revision: string | undefined): void {
    if (revision) this.send({ kind: 'tab-dropped', revision });
  }

  private openKernel({ path, window, isQuiet }: ArgumentOf<'openKernel'>): ResultOf<'openKernel'> {
    // A browser has the window's own picker in place of a dialog, so the user may have chosen any shader file.
    const isPickable = (!this.desktop || this.folders.holding(path).length > 0) && isShaderFile(path);
    if (!isPickable && !this.granted.has(path) && !this.workspace.opened().includes(path)) {
      refuse(this.desktop ? `Open ${path} through File > Open.` : `${path} is not a .wgsl or .wesl file.`);
    }
    this.kernels.open(path, window);
    if (!isQuiet) {
      this.workspace.noteOpened(path);
      this.desktop?.noteRecent(path);
    }
    return { path, file: basename(path), recent: this.workspace.recent() };
  }

  /** A browser has the window's own picker in place of a dialog, so the user may have chosen any folder. */
  private mayUse(folder: string): boolean {
    return !this.desktop || this.granted.has(resolve(folder));
  }

  private grant(paths: string[]): string[] {
    const absolute = paths.map((path) => resolve(path));
    for (const path of absolute) this.granted.add(path);
    return absolute;
  }

  private chooseTarget(name: string, complete?: (path: string) => string): Promise<string | undefined> {
    return this.requireDesktop().chooseTarget(join(this.lastFolder(), basename(name)), complete);
  }

  private lastFolder(): string {
    const [latest] = this.workspace.recent();
    return latest ? dirname(latest) : (this.desktop?.firstFolder() ?? process.cwd());
  }

  private requireDesktop(): Desktop {
    return this.desktop ?? refuse('Only the desktop app can do this.');
  }
}
