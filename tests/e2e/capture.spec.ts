import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { PYTHON } from '../../scripts/test-python';
import { PROGRAMS, servePrograms } from '../support/programs';
import { test } from './app';

test("goes from a race in a page's second pass to its lane, and repairs it", async ({ app }) => {
  const invented = await app.cli('check', join(PROGRAMS, 'count-fallen.wgsl'));
  expect(invented.findings.map(({ kind }: { kind: string }) => kind)).not.toContain('data-race');

  const server = await servePrograms();
  const page = await app.start();
  await app.button(/^Capture…/).click();
  await page.getByLabel('Address or command').fill(server.url('falling.html?forever'));
  await page.keyboard.press('Enter');
  await expect(app.row(/pass #1 fall/)).toBeVisible({ timeout: 60_000 });
  await expect(app.row(/fail #2 count-fallen .*data-race:7 .*2 workgroups × 64/)).toBeVisible();

  await app.button('Pause').click();
  await expect(page.getByRole('note')).toContainText('skipped while recording was off');
  await app.button('Stop').click();
  await expect(app.button('Start')).toBeVisible({ timeout: 30_000 });
  server.close();

  const events = page.getByRole('tree', { name: 'Events' });
  await page.getByLabel('Filter events').fill('race submit 1');
  await expect(events.getByRole('treeitem')).toHaveText([/Submit 1/, /#2 count-fallen/]);

  // Only stones 70 and 75 have fallen, and both are in the second workgroup.
  await app.row(/data-race .*count-fallen.wgsl:7 first in #2.*fallen is written/).click();
  await expect(app.problems).toContainText('data-race');
  await expect(app.selectedValue).toContainText(/workgroup 1, invocation (6|11)/);
  await expect(app.row(/fail #2 count-fallen/)).toHaveAttribute('aria-selected', 'true');
  await app.button('Go to Producer').click();
  await expect(page.getByRole('status', { name: 'Producer' })).toContainText(/^fallen\b.*never written/i);
  await page.keyboard.press('F5');
  await expect(app.tab('Lanes')).toHaveAttribute('aria-selected', 'true');

  await app.replace('fallen: u32', 'fallen: atomic<u32>');
  await app.replace('fallen += 1u', 'atomicAdd(&fallen, 1u)');
  await app.run();
  await expect(app.verdict).toContainText('pass');
  await expect(app.problems).toBeHidden();

  await app.button('Capture').click();
  await app.row(/fail #2 count-fallen/).click();
  await expect(app.code).toContainText('atomicAdd');

  const folder = test.info().outputPath('saved');
  await app.choosing(folder, () => app.button('Save as Test…').click());
  await expect(page.getByText('It expects the values of fallen.')).toBeVisible();
  expect(readFileSync(join(folder, '0002-count-fallen.wgsl'), 'utf8')).toContain('atomicAdd');
});

test('goes from the first infinity to its upload, and from an input to the store that wrote it', async ({
  app,
}) => {
  const page = await app.start();
  const answer = page.getByRole('status', { name: 'Producer' });
  await app.button(/^Capture…/).click();
  await page
    .getByLabel('Address or command')
    .fill(`"${process.execPath}" "${join(PROGRAMS, 'producers.mjs')}"`);
  // The second click lands on Stop.
  await app.button('Start').dblclick({ delay: 60 });
  await page.getByLabel('Filter events').fill('nan', { timeout: 60_000 });
  await expect(app.row(/#13 .*NaN/)).toBeVisible({ timeout: 60_000 });
  await page.getByLabel('Filter events').clear();
  await expect(page.getByRole('list', { name: 'Problems of the run' })).toContainText('refused-command');

  await app.button('First NaN').click();
  await expect(answer).toContainText('its inputs already held inf in src[1]');
  await expect(page.getByRole('toolbar', { name: 'Dispatch' })).toContainText(/kit\.mjs:\d+/);
  await app.button('Go to Its Producer').click();
  await expect(answer).toContainText(
    /^src\[1\], as #13 found it, was written by an upload at .*kit\.mjs:\d+/,
  );

  // `see fresh` stored a zero in the second word of a new buffer.
  await app.button('Capture').click();
  await expect(page.getByRole('treeitem', { selected: true })).toContainText(/^write buffer/);
  await page.getByLabel('Filter events').fill('#7');
  await page.keyboard.press('ControlOrMeta+4');
  for (const key of ['End', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('toolbar', { name: 'Dispatch' })).toContainText('#7 see locks');
  await expect(page.getByRole('navigation', { name: 'Open kernels' }).getByTitle(/^#/)).toHaveCount(1);

  const host = page.getByRole('region', { name: 'Host' });
  await app.tab('Host').click();
  await expect(host).toContainText('kit.mjs was not found in');
  await app.choosing(PROGRAMS, () => app.button('Folder…').click());
  await expect(host.locator('[aria-current=true]')).toContainText('pass.dispatchWorkgroups(');

  await app.goTo('1');
  await expect(app.selectedValue).toContainText('guessed from its index');
  await app.button('Go to Producer').click();
  await expect(answer).toContainText(/dispatch #5 see fresh .* line 4, by workgroup 0, invocation 1\./);
  await expect(page.getByRole('toolbar', { name: 'Dispatch' })).toContainText('#5 see fresh');
  await expect(app.selectedValue).toContainText(/dst\[1\].*invocation 1,.* global id 1$/);

  // It also passed on the 7 that had been uploaded to the third word.
  await app.tab('Resources').click();
  await expect(page.getByRole('status', { name: 'Origin of the values' })).toContainText('recorded');
  await page.getByLabel('Go to element').fill('2');
  await page.keyboard.press('Enter');
  await page
    .getByRole('tree', { name: 'Changes' })
    .getByRole('treeitem', { name: /^7 #5 see fresh/ })
    .dblclick();
  await expect(app.selectedValue).toContainText('dst[2] = 7');

  const folder = test.info().outputPath('saved');
  await app.choosing(folder, () => app.button('Save as Test…').click());
  await expect(page.getByText('It expects the values of dst.')).toBeVisible();
  expect(await app.cli('test', folder)).toMatchObject({ counts: { pass: 1 } });
  const kernel = join(folder, '0005-see-fresh.wgsl');
  writeFileSync(kernel, readFileSync(kernel, 'utf8').replace('= src[i]', '= src[i] + 1'));
  expect(await app.cli('test', folder)).toMatchObject({ counts: { fail: 1 } });
});

async function capturePython(app) {
  const page = await app.start();
  await app.button(/^Capture…/).click();
  await page
    .getByLabel('Address or command')
    .fill(`"${PYTHON}" -B -c "import sums, time; time.sleep(600)" racy`);
  await page.getByLabel('Project folder').fill(join(PROGRAMS, 'python'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('status', { name: 'Capture' })).toContainText('2 dispatches', {
    timeout: 60_000,
  });
  return page;
}

test('replays the calls of a Python program once it is stopped', async ({ app }) => {
  const page = await capturePython(app);
  await expect(page.getByText('checked when it ends')).toBeVisible();
  await app.button('Stop').click();
  await expect(app.row(/data-race sums\.py:\d+ .*in 2 dispatches/)).toBeVisible({ timeout: 60_000 });
});

test('checks and keeps a capture whose window is closed', { tag: '@electron' }, async ({ app }) => {
  await capturePython(app);
  const closed = app.electron.waitForEvent('close', { timeout: 60_000 });
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await closed;
  const [run] = (await app.cli('runs')).runs;
  expect(run).toMatchObject({ title: expect.stringMatching(/^capture/), counts: { fail: 2 } });
});

test('a capture is an error if its program fails, or if it keeps nothing', async ({ app }) => {
  const page = await app.start();
  const verdict = page.getByRole('region', { name: 'Overview' }).locator('header').getByRole('img').first();
  const script = `import('./kit.mjs').then((kit) => kit.countUp('count')).then(() => process.exit(7))`;
  await app.button(/^Capture…/).click();
  await page.getByLabel('Address or command').fill(`"${process.execPath}" -e "${script}"`);
  await page.getByLabel('Project folder').fill(PROGRAMS);
  await page.keyboard.press('Enter');
  await expect(app.alert('error: The program ended with status 7.')).toBeVisible({ timeout: 60_000 });
  await expect(verdict).toHaveAccessibleName('error');

  await page.getByLabel('Address or command').fill(`"${process.execPath}" scaled.mjs`);
  await page.getByLabel('Only labels with').fill('typo');
  await page.keyboard.press('Enter');
  await expect(app.alert('error: No dispatch was kept')).toBeVisible({ timeout: 60_000 });
  await expect(verdict).toHaveAccessibleName('error');
});

test("goes from a finding to its own values, and on to its input's producer", async ({ app }) => {
  const page = await app.start();
  const answer = page.getByRole('status', { name: 'Producer' });
  await app.button(/^Capture…/).click();
  await page
    .getByLabel('Address or command')
    .fill(`"${process.execPath}" "${join(PROGRAMS, 'scatter.mjs')}"`);
  await page.getByLabel('Only labels with').fill('root');
  await page.keyboard.press('Enter');
  await expect(app.row(/non-finite .*first in #9/)).toBeVisible({ timeout: 60_000 });
  await expect(app.button('Start')).toBeVisible({ timeout: 30_000 });
  await app.row(/non-finite .*first in #9/).click();
  await expect(app.selectedValue).toContainText(/roots\[2\].*invocation 1,/);
  await expect(app.button('levels[1] = -4')).toBeVisible();
  await page.getByRole('combobox', { name: 'Buffer' }).selectOption({ label: 'levels: array<f32>' });
  await app.button('Go to Producer').click();
  await expect(answer).toContainText(/^levels\[1\], .* #2 raise .* stopped at its limit, .* 6 later/, {
    timeout: 30_000,
  });
  await app.button('Search Further').click();
  await expect(answer).toContainText('was written by an upload', { timeout: 30_000 });
});
