import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './app';

test('values are read in each format, found by kind, remapped and saved', async ({ app }) => {
  const setup = {
    elements: 40,
    buffers: { input: { input: 'iota' } },
    expect: [{ buffer: 'out', oracle: 'inclusive-scan', of: 'input', count: 8 }],
  };
  app.write('triple.lanescope.json', JSON.stringify(setup));
  const page = await app.start(app.write('triple.wgsl', app.fixture('examples/triple.wgsl')));
  await app.run();

  // 3i equals the sum of 0 to i only for 0 and 5.
  for (const wrong of [1, 2, 3, 4, 6, 7, 1]) {
    await expect(app.selectedValue).toContainText(
      `out[${wrong}] = ${3 * wrong} expected ${(wrong * (wrong + 1)) / 2}`,
    );
    await page.keyboard.press('F4');
  }
  await app.goTo('2:3');
  await expect(app.selectedValue).toContainText(/out\[35\] = 105.*global id 35/);
  await page.getByLabel('Number format').selectOption('binary');
  await expect(app.selectedValue).toContainText('= 00000000000000000000000001101001');
  await app.goTo('47');
  await expect(app.selectedValue).toContainText('owns no element');

  await page.getByLabel('What to find').selectOption('unchanged element');
  await app.button('Next unchanged element').click();
  await expect(app.selectedValue).toContainText(/out\[0\].*before the same/);

  await page.getByLabel('Elements each').fill('4');
  await app.goTo('[9]');
  await expect(app.selectedValue).toContainText('invocation 2');
  await expect(app.tab('Setup'), 'the mapping goes into the setup').toContainText('•');

  await app.button('Save out as a file').click();
  const path = await app.exporting('out.json', () => app.button('.json').click());
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(Array.from({ length: 40 }, (_, index) => 3 * index));
});

test('the last of 16 million elements is reached', async ({ app }) => {
  app.write(
    'triple.lanescope.json',
    JSON.stringify({ elements: 2 ** 24, buffers: { input: { input: 'iota' } } }),
  );
  const source = app
    .fixture('examples/triple.wgsl')
    .replace('size(16)', 'size(256)')
    .replaceAll('id.x', '(id.x + id.y * 65536)');
  const page = await app.start(app.write('triple.wgsl', source));
  await app.tab('Setup').click();
  await page.getByLabel('Workgroups').fill('256, 256');
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByRole('application').press('End', { timeout: 90_000 });
  await expect(app.selectedValue).toContainText(`out[16777215] = ${3 * 16777215}`);
});
