// The built main and preload bundles, joined through a stand-in for Electron.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runInThisContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { AppEvent, Bridge } from '@main/api/contract';
import { electronStandIn } from '../support/electron-stand-in';
import { folderWith } from '../support/folder';

const { main } = JSON.parse(readFileSync('package.json', 'utf8'));

async function launch(
  folder: string,
  { files = [] as string[], ...options } = {} as Parameters<typeof electronStandIn>[0] & { files?: string[] },
) {
  const { electron, seen, start } = electronStandIn(options);
  vi.stubEnv('LANESCOPE_HOME', join(folder, 'home'));
  process.argv = ['electron', '--some-switch', '.', ...files];
  vi.resetModules();
  vi.doMock('electron', () => electron);
  // It would never return if the module awaited `ready`.
  await import(resolve(main));
  await start();
  onTestFinished(() => void electron.app.emit('quit'));

  const events: AppEvent[] = [];
  const [window] = seen.windows;
  if (window) {
    // As in the sandbox: one CommonJS file, which can require Electron and nothing else.
    const preload = runInThisContext(
      `(require) => {${readFileSync(window.options.webPreferences!.preload!, 'utf8')}\n}`,
    );
    preload((name: string) =>
      name === 'electron' ? electron : expect.unreachable(`The preload requires ${name}`),
    );
  }
  const bridge = seen.exposed.lanescope as Bridge;
  bridge?.listen((event) => events.push(event));
  return { app: electron.app, seen, window, bridge, events };
}

test('the window is sandboxed, on a secure scheme that serves the built page and nothing else', async () => {
  const { seen, window, bridge } = await launch(folderWith());
  expect(window.options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  expect(seen.schemes).toEqual([
    { scheme: 'lanescope', privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
  expect(Object.keys(bridge)).toEqual(['call', 'listen', 'openDropped']);

  const get = (path: string) =>
    seen.protocols.get('lanescope')!({ url: new URL(path, window.url).href } as Request);
  const page = await get('');
  expect(page.headers.get('content-security-policy')).toContain("script-src 'self';");
  const script = await get(/<script[^>]* src="(.*?)"/.exec(await page.text())![1]);
  expect(script.headers.get('content-type')).toMatch(/javascript/);
  expect((await get('..%2fmain/cli.js')).status).toBe(404);
  expect((await get('lanescope://other/')).status).toBe(404);

  const navigation = { url: 'https://other.example/', preventDefault: vi.fn() };
  window.webContents.emit('will-navigate', navigation);
  expect(navigation.preventDefault).toHaveBeenCalled();
  expect(window.openHandler!()).toEqual({ action: 'deny' });
  expect(seen.permits('media')).toBe(false);
});

test('only the top frame of its own page may call', async () => {
  const { seen, window, bridge } = await launch(folderWith());
  expect(await bridge.call('start', undefined)).toMatchObject({ result: { nativeDialogs: true } });
  for (const sender of [
    null,
    { url: 'https://other.example/', parent: null },
    { url: 'other://app/', parent: null },
    { url: window.url, parent: {} },
  ]) {
    seen.sender = sender;
    await expect(bridge.call('start', undefined)).rejects.toThrow('may not call');
  }
});

test("the WebGPU switches are set, merged with the user's own, and recorded", async () => {
  const { seen, bridge } = await launch(folderWith(), { switches: { 'disable-dawn-features': 'mine' } });
  expect(seen.switches).toMatchObject({
    'enable-unsafe-webgpu': '',
    'disable-dawn-features': 'mine,tiered_adapter_limits',
  });
  expect(await bridge.call('start', undefined)).toMatchObject({
    result: { runtime: { flags: expect.arrayContaining(['--enable-unsafe-webgpu']) } },
  });
});

test('a file opens only if the user named it: as an argument, in a dialog, by a drop, or to a second instance', async () => {
  const names = ['argument', 'dialog', 'drop', 'second', 'other'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [`${name}.wgsl`, ''])));
  const paths = names.map((name) => join(folder, `${name}.wgsl`));
  const { app, seen, bridge, events } = await launch(folder, { files: [paths[0]] });

  expect(await bridge.call('start', undefined)).toMatchObject({ result: { requested: [paths[0]] } });
  seen.dialogAnswer = paths[1];
  await bridge.call('chooseKernels', undefined);
  bridge.openDropped!({ droppedFrom: paths[2] } as never);
  app.emit('second-instance', {}, [], '', { files: [paths[3]] });
  expect(events).toEqual([paths[2], paths[3]].map((path) => ({ kind: 'open-requested', path })));

  for (const path of paths) await bridge.call('openKernel', { path });
  expect(seen.recent).toEqual(paths.slice(0, 4));
  expect(JSON.stringify(seen.menu), 'Open Recent').toContain('drop.wgsl');
});

test('a menu item and the end of the GPU process reach the page', async () => {
  const { app, seen, events } = await launch(folderWith());
  const items = seen.menu.flatMap(({ submenu = [] }) => submenu as { label?: string; click(): void }[]);
  items.find(({ label }) => label === 'Run')!.click();
  app.emit('child-process-gone', {}, { type: 'GPU', reason: 'crashed' });
  expect(events).toEqual([
    { kind: 'command', command: 'run' },
    { kind: 'gpu-process-gone', reason: 'crashed' },
  ]);
});

test('the window comes back where it was, unless that display is gone', async () => {
  const folder = folderWith();
  const first = await launch(folder);
  first.window.emit('close');
  const second = await launch(folder);
  expect(second.window.options).toMatchObject(first.window.bounds);
  second.window.bounds.x = 5000;
  second.window.emit('close');
  expect((await launch(folder)).window.options.x).toBeUndefined();
});

test('a second instance opens no window', async () => {
  const { seen } = await launch(folderWith(), { hasLock: false });
  expect(seen).toMatchObject({ hasQuit: true, windows: [] });
});
