// As much of Electron as Lanescope uses, held to Electron's own types, and to the rules of order in its docs.
import { EventEmitter } from 'node:events';
import type * as Electron from 'electron';

type Handler = (...args: unknown[]) => unknown;

export function electronStandIn({ hasLock = true, switches = {} as Record<string, string> } = {}) {
  let becomeReady = () => {};
  const ready = new Promise<void>((resolve) => (becomeReady = resolve));
  const seen = {
    isReady: false,
    hasQuit: false,
    switches: { ...switches },
    schemes: [] as Electron.CustomScheme[],
    protocols: new Map<string, (request: Request) => Response | Promise<Response>>(),
    windows: [] as BrowserWindow[],
    menu: [] as Electron.MenuItemConstructorOptions[],
    recent: [] as string[],
    exposed: {} as Record<string, unknown>,
    permits: (() => true) as (permission: string) => boolean,
    dialogAnswer: '',
    /** The frame that the preload's messages come from. */
    sender: undefined as { url: string; parent: object | null } | null | undefined,
  };
  const when = (isReady: boolean, what: string) => {
    if (seen.isReady !== isReady) throw new Error(`${what} must come ${isReady ? 'after' : 'before'} ready`);
  };

  const [ipcMain, ipcRenderer] = [new EventEmitter(), new EventEmitter()];
  const handlers = new Map<string, Handler>();

  class BrowserWindow extends EventEmitter {
    url = '';
    openHandler?: () => unknown;
    bounds = { x: 10, y: 20, width: 1000, height: 700 };
    webContents = Object.assign(new EventEmitter(), {
      setWindowOpenHandler: (handler: () => unknown) => (this.openHandler = handler),
      send: (channel: string, value: unknown) => ipcRenderer.emit(channel, {}, structuredClone(value)),
    });

    constructor(readonly options: Electron.BrowserWindowConstructorOptions) {
      super();
      when(true, 'A window');
      seen.windows.push(this);
    }

    loadURL: Electron.BrowserWindow['loadURL'] = async (url) => void (this.url = url);
    getNormalBounds: Electron.BrowserWindow['getNormalBounds'] = () => this.bounds;
    isMaximized = () => false;
    isMinimized = () => false;
    isDestroyed = () => false;
    focus = () => {};
  }

  const app = Object.assign(new EventEmitter(), {
    isPackaged: false,
    whenReady: () => ready,
    setPath: () => when(false, 'setPath'),
    requestSingleInstanceLock: () => hasLock,
    disableDomainBlockingFor3DAPIs: () => when(false, 'disableDomainBlockingFor3DAPIs'),
    addRecentDocument: (path) => void seen.recent.push(path),
    quit: () => void (seen.hasQuit = true),
    commandLine: {
      getSwitchValue: (name) => seen.switches[name] ?? '',
      appendSwitch(name, value = '') {
        when(false, 'appendSwitch');
        seen.switches[name] = value;
      },
    } as Electron.CommandLine,
  } satisfies Partial<Electron.App>);

  const event = () => ({
    senderFrame: seen.sender === undefined ? { url: seen.windows[0].url, parent: null } : seen.sender,
  });

  const electron = {
    app,
    BrowserWindow,
    nativeTheme: { shouldUseDarkColors: false } satisfies Partial<Electron.NativeTheme>,
    screen: {
      getAllDisplays: () => [{ bounds: { x: 0, y: 0, width: 1920, height: 1080 } } as Electron.Display],
    } satisfies Partial<Electron.Screen>,
    protocol: {
      registerSchemesAsPrivileged(schemes) {
        when(false, 'registerSchemesAsPrivileged');
        seen.schemes.push(...schemes);
      },
      handle(scheme, handler) {
        when(true, 'protocol.handle');
        seen.protocols.set(scheme, handler);
      },
    } satisfies Partial<Electron.Protocol>,
    session: {
      defaultSession: {
        setPermissionRequestHandler: () => when(true, 'The session'),
        setPermissionCheckHandler(handler) {
          seen.permits = (permission) => handler!(null, permission as never, '', {} as never);
        },
      } satisfies Partial<Electron.Session>,
    },
    Menu: {
      buildFromTemplate: (template: Electron.MenuItemConstructorOptions[]) => template,
      setApplicationMenu: (template: Electron.MenuItemConstructorOptions[]) => (seen.menu = template),
    },
    dialog: {
      showOpenDialog: async () => ({ canceled: false, filePaths: [seen.dialogAnswer] }),
      showSaveDialog: async () => ({ canceled: false, filePath: seen.dialogAnswer }),
      showErrorBox(_, content) {
        throw new Error(content);
      },
    } satisfies Partial<Electron.Dialog>,
    ipcMain: Object.assign(ipcMain, {
      handle: (channel: string, handler: Handler) => handlers.set(channel, handler),
    }),
    ipcRenderer: Object.assign(ipcRenderer, {
      invoke: async (channel, ...args) =>
        structuredClone(await handlers.get(channel)!(event(), ...structuredClone(args))),
      send: (channel, ...args) => void ipcMain.emit(channel, event(), ...structuredClone(args)),
    } satisfies Partial<Electron.IpcRenderer>),
    contextBridge: {
      exposeInMainWorld: (name, api) => void (seen.exposed[name] = api),
    } satisfies Partial<Electron.ContextBridge>,
    webUtils: {
      getPathForFile: (file) => (file as { droppedFrom?: string }).droppedFrom ?? '',
    } satisfies Partial<Electron.WebUtils>,
  };

  async function start() {
    seen.isReady = true;
    becomeReady();
    await new Promise(setImmediate);
  }

  return { electron, seen, start };
}
