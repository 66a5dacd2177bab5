import { expect } from '@playwright/test';
import { App, launchChromium, test, WITHOUT_WEBGPU } from './app';

test('Check names a race by both its lines, and is content once it is repaired', async ({ app }) => {
  await app.start(app.write('table.wgsl', app.fixture('faults/missing-barrier.bug.wgsl')));
  await app.button('Check').click();
  await expect(app.problems).toContainText(
    /data-race.*table\.wgsl:9:5.*table\.wgsl:11:16.*workgroupBarrier/s,
  );
  await expect(app.page.locator('.squiggly-error')).toHaveCount(2);
  await expect(app.selectedValue, 'the finding links to its invocation').toContainText('invocation 63');

  await app.replace('out[gid.x] =', 'workgroupBarrier(); out[gid.x] =');
  await app.button('Check').click();
  await expect(app.verdict).toContainText('No findings');
});

test('a kernel with no setup gets its expected values from the reference, and runs at any size there', async ({
  app,
}) => {
  const source = `enable subgroups;\n${app.fixture('examples/triple.wgsl')}`
    .replace('size(16)', 'size(128)')
    .replace('  if id.x <', '  let lanes = subgroupAdd(1u);\n  if id.x <')
    .replace('input[id.x] * FACTOR', 'lanes');
  const page = await app.start(app.write('lanes.wgsl', source));
  await app.run();
  await expect(app.verdict).toContainText('match the reference');

  await page.getByLabel('Run on', { exact: true }).selectOption('reference');
  await page.getByLabel('Subgroup size of the reference').selectOption('128');
  await app.run();
  await app.goTo('100');
  await expect(app.selectedValue).toContainText(/out\[100\] = 128.*lane 100/);

  await expect(page.getByLabel('Origin')).toBeHidden();
  await page.getByLabel('Subgroup size of the reference').selectOption('8');
  await expect(page.getByLabel('Origin')).toHaveText('at subgroup size 128');
  await app.tab('Setup').click();
  await expect(page.getByRole('note')).toContainText("the status bar's subgroup size of 8");
});

test('with no adapter, kernels run on the reference, and the window says so', async ({ app }) => {
  const browser = await launchChromium(...WITHOUT_WEBGPU);
  const bare = new App(browser, app.folder, app.host);
  bare.switches = WITHOUT_WEBGPU;
  try {
    const page = await bare.start();
    await expect(page.getByRole('contentinfo')).toContainText(
      'Kernels run on the CPU reference. WebGPU has no adapter here.',
    );
    await expect(bare.verdict).toContainText('All 560 values match');
  } finally {
    await bare.stop();
    await browser.close();
  }
});

test('the window records the requests that the command line does, and a check runs again as a check', async ({
  app,
}) => {
  const file = app.write('table.wgsl', app.fixture('faults/missing-barrier.bug.wgsl'));
  const page = await app.start(file);
  await app.run();
  await app.button('Check').click();
  await expect.poll(async () => (await app.storedRuns()).length).toBe(2);
  await expect(app.verdict).toContainText(/^fail .* with no workgroupBarrier\(\) between them/);
  await app.tab('History').click();
  await app.row(/check of table/).click();
  await app.button('Run again').click();
  await expect.poll(async () => (await app.storedRuns()).length).toBe(3);
  await expect(page.getByText(/fixed/i)).toHaveCount(0);

  const stored = [];
  // A rerun performs the stored request, and prints it.
  for (const { id } of await app.storedRuns()) stored.push((await app.cli('rerun', id)).cases[0].request);
  const [run, check] = [await app.cli('run', file), await app.cli('check', file)].map(
    ({ cases }) => cases[0].request,
  );
  expect(stored).toEqual([check, check, run]);
  expect([run.task, check.task]).toEqual(['run', 'check']);
});
