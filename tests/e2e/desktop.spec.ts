// What only Electron does: its sandbox, its menus, its window and its processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import type { RunHeader } from '../../core/record/record';
import type { Bridge } from '../../main/api/contract';
import { findElectron } from '../../main/machine/electron-binary';
import { type App, test } from './app';

declare const lanescope: Bridge;

const triple = (app: App, name = 'triple.wgsl') => app.write(name, app.fixture('examples/triple.wgsl'));

const clickMenu = (app: App, id: string) =>
  app.electron!.evaluate(({ Menu }, id) => Menu.getApplicationMenu()!.getMenuItemById(id)!.click(), id);

test.describe('the desktop app', { tag: '@electron' }, () => {
  test('is sandboxed, opens only files that the user named, and makes no request', async ({ app }) => {
    app.switches = ['--disable-dawn-features=mine', `--log-net-log=${join(app.folder, 'network.json')}`];
    const page = await app.start(triple(app));
    await app.run();
    const [{ id }] = await app.storedRuns();
    const { result } = await page.evaluate((run) => lanescope.call('readRun', { run }), id);
    const { adapter } = result as RunHeader;
    expect(adapter.runtime).toMatch(/^Electron \d+/);
    expect(adapter.flags).toContain('--disable-dawn-features=mine,tiered_adapter_limits');
    if (process.platform === 'linux')
      expect(adapter.flags).toContain('--enable-dawn-features=vulkan_enable_f16_on_nvidia');

    expect(
      await page.evaluate(async () => ({
        bridge: Object.keys(lanescope),
        node: [typeof require, typeof process],
        popup: open('about:blank'),
        permission: await Notification.requestPermission(),
      })),
    ).toEqual({
      bridge: ['call', 'listen', 'openDropped'],
      node: ['undefined', 'undefined'],
      popup: null,
      permission: 'denied',
    });
    const statuses = await app.electron!.evaluate(
      ({ net }, paths) =>
        Promise.all(paths.map(async (path) => (await net.fetch(`lanescope://${path}`)).status)),
      ['app/', 'app/..%2fmain/cli.js', 'other/'],
    );
    expect(statuses).toEqual([200, 404, 404]);

    const other = triple(app, 'other.wgsl');
    expect(await page.evaluate((path) => lanescope.call('openKernel', { path }), other)).toMatchObject({
      problems: [{ message: expect.stringContaining('through File > Open') }],
    });
    const second = spawn(findElectron()!, ['--no-sandbox', resolve('.'), 'other.wgsl'], {
      env: app.env,
      cwd: app.folder,
      stdio: 'ignore',
    });
    expect(await once(second, 'exit'), 'a second instance hands its file over').toEqual([0, null]);
    await expect(page).toHaveTitle(/^other\.wgsl/);

    const stranger = 'data:text/html,another page';
    const afterLeaving = await app.electron!.evaluate(async ({ BrowserWindow }, stranger) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      const isBlocked = new Promise((answer) =>
        webContents.once('will-navigate', (event) => answer(event.defaultPrevented)),
      );
      await webContents.executeJavaScript('location.href = "lanescope://other/"');
      await isBlocked;
      await webContents.loadURL(stranger);
      return [await isBlocked, await webContents.executeJavaScript('lanescope.call("start").catch(String)')];
    }, stranger);
    expect(afterLeaving).toEqual([true, expect.stringContaining('may not call')]);

    await app.stop();
    expect(app.read('network.json')).not.toMatch(/"url":"(http|ws)/);
  });

  test('has menus that reach the editor, a dialog and the file chooser, and keys on any layout', async ({
    app,
  }) => {
    const page = await app.start(triple(app));
    await app.replace('* FACTOR', '*7');
    await clickMenu(app, 'undo');
    await expect(app.code).not.toContainText('*7');
    await clickMenu(app, 'redo');
    await expect(app.code).toContainText('*7');
    await clickMenu(app, 'selectAll');
    await expect(page.locator('.selected-text').nth(8)).toBeAttached();
    await page.keyboard.insertText('//all');
    await expect(app.code).toHaveText('//all');

    const press = (key: string, code: string) =>
      page.dispatchEvent('body', 'keydown', {
        key,
        code,
        [process.platform === 'darwin' ? 'metaKey' : 'ctrlKey']: true,
      });
    await press('ы', 'KeyS');
    await expect.poll(() => app.read('triple.wgsl'), 'Russian').toBe('//all');
    await press('"', 'Digit3');
    await expect(app.tab('History'), 'AZERTY').toHaveAttribute('aria-selected', 'true');
    await press(',', 'KeyW');
    await expect(app.tab('Setup'), 'Dvorak').toHaveAttribute('aria-selected', 'true');

    const keys = await app.electron!.evaluate(({ Menu }) =>
      Menu.getApplicationMenu()!.items.flatMap(({ submenu }) =>
        submenu!.items.flatMap((item) => item.accelerator ?? []),
      ),
    );
    expect(keys, 'no two items share their keys').toEqual([...new Set(keys)]);

    // Playwright's own calls count as gestures, and opening a window uses a gesture up.
    const chooser = page.waitForEvent('filechooser');
    await app.electron!.evaluate(async ({ BrowserWindow, Menu }) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      if (await webContents.executeJavaScript('open(); navigator.userActivation.isActive'))
        throw new Error('A gesture is left');
      Menu.getApplicationMenu()!.getMenuItemById('importRuns')!.click();
    });
    await (await chooser).setFiles(resolve('tests/frozen/version-1/runs.lanescope'));
    await expect(app.alert(/runs? added/)).toBeVisible();
  });

  test('asks on Linux before Save As replaces a file', async ({ app }) => {
    test.skip(process.platform !== 'linux', "Elsewhere the system's dialog asks");
    const [kept, replaced] = ['kept.wgsl', 'replaced.wgsl'].map((name) => app.write(name, '// old'));
    await app.start(triple(app));
    await expect(app.code).toContainText('FACTOR');
    await app.electron!.evaluate(
      ({ dialog }, paths) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: paths.shift()! });
        // Cancel leads back to the dialog.
        dialog.showMessageBox = async () => ({ response: paths.length > 0 ? 0 : 1, checkboxChecked: false });
      },
      [kept, replaced],
    );
    await clickMenu(app, 'saveAs');
    await expect.poll(() => app.read('replaced.wgsl')).toContain('FACTOR');
    expect(app.read('kept.wgsl')).toBe('// old');
  });

  test('comes back after its GPU process or its page is killed, and where it was after a restart', async ({
    app,
  }) => {
    const page = await app.start(triple(app));
    await app.replace('* FACTOR', '* 31');
    await app.run();

    const grid = page.getByRole('application').locator('canvas');
    await grid.evaluate((canvas) => (canvas.oncontextrestored = () => (canvas.dataset.restored = '')));
    await app.killGpuProcess();
    await expect(grid).toHaveAttribute('data-restored');
    const isPainted = (canvas: HTMLCanvasElement) =>
      canvas.getContext('2d')!.getImageData(0, 0, 200, 100).data.some(Boolean);
    await expect.poll(() => grid.evaluate(isPainted)).toBe(true);

    const bounds = { x: 40, y: 50, width: 1000, height: 700 };
    await app.electron!.evaluate(({ BrowserWindow }, bounds) => {
      const [window] = BrowserWindow.getAllWindows();
      window.setBounds(bounds);
      process.kill(window.webContents.getOSProcessId(), 'SIGKILL');
      return new Promise((resolve) => window.webContents.once('did-finish-load', () => resolve(true)));
    }, bounds);
    // Playwright gives a crashed page up.
    const text = () =>
      app.electron!.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
      );
    await expect.poll(text).toMatch(/\*\s31/);

    const boundsAfterRestart = async () => {
      await app.restart();
      return app.electron!.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
    };
    expect(await boundsAfterRestart()).toEqual(bounds);
    await app.electron!.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].setPosition(9000, 0),
    );
    expect((await boundsAfterRestart()).x, 'its display is gone').toBeLessThan(9000);
  });
});
