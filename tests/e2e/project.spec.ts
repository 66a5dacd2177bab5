import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './app';

const TOTAL = `#import gain
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = subgroupMax(gain) * id.x;
}`;

test("a project's shader is set up, repaired and kept as a test of its folder", async ({ app }) => {
  const kernel = app.write('project/kernels/total.wgsl', TOTAL);
  app.write('project/lib/gain.wgsl', 'const gain = ${GAIN};');
  const page = await app.start(kernel);
  await expect(app.problems).toContainText('gain was not found');

  await page.keyboard.press('ControlOrMeta+,');
  await page.getByLabel('Include folders').fill('../lib');
  await expect(app.problems).toContainText('lies outside');
  await app.choosing(join(app.folder, 'project'), () => page.keyboard.press('ControlOrMeta+Shift+O'));
  await expect(app.problems).toContainText("template's placeholder");
  await page.getByLabel('Define GAIN').fill('3u');
  await expect(app.button('Add enable subgroups;')).toBeVisible();
  await app.button('Add enable subgroups;').click();
  await app.run();
  await app.button('Keep as Expected').click();
  await expect(app.row('kernels/total.wgsl')).toBeVisible();
  expect(app.read('project/kernels/total.wgsl')).toBe(`enable subgroups;\n${TOTAL}`);

  const tests = page.getByRole('region', { name: 'Tests in project' });
  await app.button('Run the tests in project').click();
  // The row has the tab's pass already, so it cannot tell when this run has read the files.
  await expect
    .poll(async () => (await app.storedRuns())[0])
    .toMatchObject({ title: 'project', counts: { pass: 1 } });
  await expect(tests.getByRole('treeitem').getByRole('img', { name: 'pass' })).toBeVisible();
  app.write('project/lib/gain.wgsl', 'const gain = 4u;');
  await app.button('Run the tests in project').click();
  await expect(tests.getByRole('treeitem').getByRole('img', { name: 'fail' })).toBeVisible();
  await app.row('kernels/total.wgsl').click();
  await expect(app.verdict).toContainText('1,023 of 1,024 values are wrong');

  // Dawn in Node has another name for the same device.
  app.write('project/lib/gain.wgsl', 'const gain = 3u;');
  const mark = (name: string) => tests.getByRole('treeitem').getByRole('img', { name, exact: true });
  await expect(mark('fail edited since')).toBeVisible();
  await app.cli('test', 'project', '--on', 'gpu');
  // A browser may hide the device's name.
  if (app.electron) await expect(mark('pass not checked')).toBeVisible();
});
