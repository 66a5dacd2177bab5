import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { Backend } from '../api/backend';
import { type CommandDescription, type CommandId, COMMANDS } from '../api/commands';

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(backend: Backend): void {
  const items = (...ids: CommandId[]): Item[] =>
    ids.map((command) => {
      const { label, keys }: CommandDescription = COMMANDS[command];
      // The page handles the keys, as it must in a browser. The menu only shows them.
      const click = (): void => backend.send({ kind: 'command', command });
      return { label, accelerator: keys, registerAccelerator: false, click };
    });
  const recent = backend.workspace
    .recent()
    .map((path): Item => ({ label: path.replaceAll('&', '&&'), click: () => backend.requestOpen(path) }));
  const isMac = process.platform === 'darwin';

  const template: Item[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        ...items('newKernel', 'open', 'openFolder'),
        { label: 'Open Recent', enabled: recent.length > 0, submenu: recent },
        SEPARATOR,
        ...items('save', 'saveAs', 'exportReport', 'importRuns'),
        SEPARATOR,
        ...items('closeTab'),
        ...(isMac ? [] : [{ role: 'quit' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&Run',
      submenu: [
        ...items('run', 'check', 'benchmark', 'repeat', 'cancel', 'toggleRerun'),
        SEPARATOR,
        ...items('nextMismatch', 'previousMismatch', 'keepExpected'),
      ],
    },
    {
      label: '&Debug',
      submenu: [
        ...items('trace', 'continueBack', 'traceWriter', 'stopTracing'),
        SEPARATOR,
        ...items('stepOver', 'stepInto', 'stepOut', 'stepOverBack', 'stepIntoBack', 'stepOutBack'),
        SEPARATOR,
        ...items('toggleBreakpoint', 'runToCursor', 'runToNaN'),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...items('palette', 'showCatalog', 'showFiles', 'showHistory', 'showTrend', 'toggleSetup'),
        SEPARATOR,
        ...items('nextTab', 'previousTab', 'switchTheme'),
        SEPARATOR,
        ...(['zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen', 'toggleDevTools'] as const).map(
          (role) => ({ role }),
        ),
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
