import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { type App, test } from './app';

const triple = (app: App, factor = 'FACTOR') =>
  app.fixture('examples/triple.wgsl').replace('* FACTOR', `* ${factor}`);

test(
  'a file is opened, edited and saved with its own line ends, and is then a recent file',
  { tag: '@browser' },
  async ({ app }) => {
    const path = app.write('my kernels/triple.wgsl', triple(app).replaceAll('\n', '\r\n'));
    const page = await app.start();
    await app.choosing(path, () => page.keyboard.press('ControlOrMeta+o'));
    await expect(app.code).toContainText('* FACTOR');
    await app.replace('* FACTOR', '* 4');
    await page.keyboard.press('ControlOrMeta+s');
    await expect
      .poll(() => app.read('my kernels/triple.wgsl'))
      .toBe(triple(app, '4').replaceAll('\n', '\r\n'));
    expect(existsSync(join(app.folder, 'my kernels/triple.lanescope.json'))).toBe(false);

    await app.button('Close triple.wgsl').click();
    await app.tab('Files').click();
    await app.row(/triple\.wgsl/).click();
    await expect(app.code).toContainText('* 4');

    await app.button('Close triple.wgsl').click();
    rmSync(path);
    await app.row(/triple\.wgsl/).click();
    await expect(app.alert('triple.wgsl was not found')).toBeVisible();
    await app.tab('History').click();
    await expect(app.alert('triple.wgsl was not found')).toBeHidden();
  },
);

test('a change by another editor reloads, and never costs either side its text unasked', async ({ app }) => {
  const page = await app.start(app.write('triple.wgsl', triple(app)));
  await expect(app.code).toContainText('* FACTOR');
  app.write('triple.wgsl', triple(app, '11'));
  await expect(app.code).toContainText('* 11');

  await app.replace('* 11', '* 12');
  app.write('triple.wgsl', triple(app, '13'));
  await expect(page.getByText('has changed on disk')).toBeVisible();
  await expect(app.code).toContainText('* 12');

  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByRole('dialog')).toContainText('Another program has changed it');
  await app.button('Cancel').click();
  expect(app.read('triple.wgsl')).toBe(triple(app, '13'));
  await app.button('Reload').click();
  await expect(app.code).toContainText('* 13');

  // Undo reaches a change to a file that had never been on show.
  await app.run();
  await app.button('Keep as Expected').click();
  await expect(page.getByText('now expects')).toBeVisible();
  await app.tab('Setup').click();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('None. Add values')).toBeVisible();
});

test('unsaved text survives a restart, and closing asks about it', async ({ app }) => {
  await app.start(app.write('triple.wgsl', triple(app)));
  await app.replace('* FACTOR', '* 21');
  await app.run();
  await app.restart();
  await expect(app.code).toContainText('* 21');
  expect(app.read('triple.wgsl')).toBe(triple(app));

  await app.button(/Close triple.wgsl, which has unsaved edits/).click();
  await app.button('Save').click();
  await expect.poll(() => app.read('triple.wgsl')).toBe(triple(app, '21'));
  await expect(app.code).toBeHidden();
});

test('a catalog case saved as files is still judged by its oracle', async ({ app }) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await app.replace('result.w = S(id)', 'result.w = id');
  await app.choosing(join(app.folder, 'copy/mine'), () => page.keyboard.press('ControlOrMeta+Shift+s'));
  await expect(app.tab('mine.wgsl')).toBeVisible();
  expect((await app.cli('run', 'copy/mine.wgsl')).verdict).toBe('fail');
});

test('a dropped file opens', { tag: '@browser' }, async ({ app }) => {
  const page = await app.start();
  await expect(app.verdict).toBeVisible();
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [app.write('dropped.wgsl', triple(app, '77'))], dragOperationsMask: 1 };
  // The file is let go just as it reaches another element.
  await devTools.send('Input.dispatchDragEvent', { type: 'dragEnter', x: 100, y: 300, data });
  await devTools.send('Input.dispatchDragEvent', { type: 'drop', x: 500, y: 300, data });
  await expect(app.code).toContainText('* 77');
});
