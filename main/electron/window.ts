import { BrowserWindow, nativeTheme, screen } from 'electron';
import { z } from '@core/schema';
import { builtFile } from '../machine/build';
import type { Workspace } from '../store/workspace';
import { isOwnPage, PAGE_URL } from './scheme';

const windowStateSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean(),
});

export function openWindow(workspace: Workspace): BrowserWindow {
  const state = workspace.read('window', windowStateSchema);
  const window = new BrowserWindow({
    width: 1500,
    height: 950,
    ...(state && isOnScreen(state.bounds) ? state.bounds : {}),
    minWidth: 900,
    minHeight: 560,
    title: 'Lanescope',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: builtFile('preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // A long run goes on behind other windows.
      backgroundThrottling: false,
    },
  });
  if (state?.maximized) window.maximize();
  window.on('close', () =>
    workspace.write('window', { bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
  );

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => {
    if (!isOwnPage(event.url)) event.preventDefault();
  });
  // Unsaved text is in the workspace, so a reload loses nothing.
  webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') webContents.reload();
  });
  void window.loadURL(PAGE_URL);
  return window;
}

/** The display that it was on may have been unplugged. */
function isOnScreen({ x, y, width }: Electron.Rectangle): boolean {
  const middle = x + width / 2;
  return screen
    .getAllDisplays()
    .some(
      ({ bounds: area }) =>
        middle >= area.x && middle < area.x + area.width && y >= area.y && y < area.y + area.height,
    );
}
