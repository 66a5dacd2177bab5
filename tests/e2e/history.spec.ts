import { rmSync } from 'node:fs';
import { expect } from '@playwright/test';
import { type App, test } from './app';

/** Two runs of one file: the second gives invocation 5 one too many, and fails its expectation. */
async function breakTriple(app: App) {
  const source = app.fixture('examples/triple.wgsl');
  const values = Array.from({ length: 64 }, (_, index) => 3 * index);
  app.write(
    'triple.lanescope.json',
    JSON.stringify({ fill: 'iota', elements: 64, expect: [{ buffer: 'out', values }] }),
  );
  const runs: string[] = [];
  for (const text of [source, source.replace('* FACTOR', '* FACTOR + u32(id.x == 5)')]) {
    const path = app.write('triple.wgsl', text);
    runs.push((await app.cli('run', path)).run);
    rmSync(path);
  }
  return runs;
}

test('two runs are compared by value and by source, and the comparison is handed on', async ({ app }) => {
  await breakTriple(app);
  const page = await app.start();
  await app.tab('History').click();
  await app.row(/^fail triple/).click();
  await app.button('Compare').click();

  await expect(page.getByRole('region', { name: 'Overview' })).toContainText('1 regression');
  const differences = page.getByRole('status', { name: 'Differences' });
  await expect(differences).toContainText('1 of 64 values differs. out[5] was 15, and is 16');
  const valueOn = (side: string, of = page) =>
    of.getByRole('region', { name: side }).getByRole('status', { name: 'Selected value' });
  await expect(valueOn('Before')).toContainText('out[5] = 15');
  await expect(valueOn('After')).toContainText('out[5] = 16');
  await expect(valueOn('Before')).toContainText('later run 16');
  await expect(valueOn('After')).toContainText('earlier run 15');
  await page.getByRole('application').first().press('ArrowRight');
  await expect(valueOn('After'), 'the sides share one selection').toContainText('out[6] = 18');

  await app.tab('Source').click();
  await expect(page.locator('.editor.modified .view-lines').last()).toContainText('u32(id.x == 5)');
  await expect(page.locator('.char-insert')).toBeVisible();

  const path = await app.exporting('comparison.html', () => page.keyboard.press('ControlOrMeta+e'));
  const report = await app.openReport(path);
  await expect(report.locator('.added')).toContainText('u32(id.x == 5)');
  await report.locator('[data-view]').scrollIntoViewIfNeeded();
  await expect(valueOn('After', report)).toContainText('out[5] = 16');
});

test('a run is named, found, run again without its files, charted, moved and deleted', async ({ app }) => {
  const [, broken] = await breakTriple(app);
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await app.tab('History').click();
  const rows = page.getByRole('tree', { name: 'Runs', exact: true }).getByRole('treeitem');
  await expect(rows).toHaveCount(3);

  await app.row(/^fail triple/).click();
  await page.getByLabel('Name of the run').fill('off by one');
  await page.getByLabel('Note on the run').fill('seen on Tuesday');
  await app.button(/^Pin, /).click();
  await expect
    .poll(() => app.cli('runs', 'off by one'))
    .toMatchObject({ run: broken, note: 'seen on Tuesday', pinned: true });

  await page.getByLabel('Search History').fill('tuesday');
  await expect(rows).toHaveText([/off by one/]);
  await page.getByLabel('Note on the run').fill('s');
  await expect(rows).toHaveCount(0);
  await page.getByLabel('Note on the run').fill('seen on Tuesday');
  await page.getByLabel('Search History').fill('');
  await app.button('Filters').click();
  await page.getByLabel('Has a case that is').selectOption('pass');
  await expect(rows).toHaveCount(2);
  await page.getByLabel('To', { exact: true }).fill('2001-01-01');
  await expect(page.getByText('No run matches.')).toBeVisible();
  await app.button('Filters').click();

  await app.row(/off by one/).click();
  await app.button('Run again').click();
  await expect(page.getByRole('status', { name: 'Differences' })).toContainText('the same, bit for bit');
  await expect(page.getByRole('region', { name: 'After' })).toContainText('1 of 64 values is wrong');

  await app.row(/off by one/).click();
  await app.button('This case across runs').click();
  await expect(page.getByRole('tree', { name: 'Runs of this case' }).getByRole('treeitem')).toHaveText([
    /is wrong/,
    /is wrong.*edited/,
    /match/,
  ]);
  const trend = await app.openReport(
    await app.exporting('trend.html', () => page.keyboard.press('ControlOrMeta+e')),
  );
  await expect(trend.getByRole('row')).toContainText([/rerun/, /edited/, /match/]);
  await expect(trend.getByRole('img', { name: 'The verdict and the time of each run' })).toBeVisible();

  const path = await app.exporting('run.lanescope', () => app.button('Export for another machine').click());
  await app.button('Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(rows).toHaveCount(3);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Import Runs…').click()]);
  await chooser.setFiles(path);
  await expect(rows).toHaveCount(4);
  await expect(page.getByLabel('Note on the run')).toHaveValue('seen on Tuesday');

  await page.evaluate(async (run) => {
    const { call } = globalThis.lanescope;
    const { createdAt, adapter } = (await call('readRun', { run })).result;
    for (let id = 1e11; id < 1e11 + 60; id++)
      await call('appendCases', {
        header: { id: String(id), title: 'filler', createdAt, adapter },
        cases: [],
      });
  }, broken);
  const list = page.getByRole('tree', { name: 'Runs', exact: true });
  await expect.poll(() => list.evaluate((box) => box.scrollHeight)).toBe(64 * 40);
  await list.evaluate((box) => (box.scrollTop = 900));
  await expect(rows.filter({ hasText: 'triple' })).toHaveCount(0);
  await page.getByLabel('Search History').fill('tuesday');
  await expect(app.row(/off by one/), 'a search in a scrolled list').toBeInViewport();
});

test('runs on two adapters make one report, whose matrix leads to the failing lane', async ({ app }) => {
  // Right only where a subgroup has 8 lanes.
  const path = app.write(
    'sum.wgsl',
    `enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: array<u32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) index: u32) {
  out[index] = subgroupAdd(index);
}`,
  );
  app.write('sum.lanescope.json', JSON.stringify({ dispatch: 1, expect: [{ buffer: 'out', values: 28 }] }));
  for (const size of ['8', '4']) await app.cli('trace', path, '--on', 'reference', '--subgroup-size', size);

  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await app.tab('History').click();
  await app.row(/^fail sum/).click();
  await page.keyboard.press('Shift+ArrowDown');
  await app.button('Compare').click();
  await app.tab('Lanes').click();
  await expect(page.getByRole('status', { name: 'Difference' })).toContainText(
    /28 in Before, and .*6 in After/,
  );
  await app.button('Matrix').click();
  await expect(page.getByRole('region', { name: 'Overview' })).toContainText(
    'CPU reference, subgroup size 4',
  );

  const file = await app.exporting('fleet.html', () => page.keyboard.press('ControlOrMeta+e'));
  const report = await app.openReport(file);
  await report.getByRole('tree', { name: 'Cases by adapter' }).getByRole('img', { name: 'fail' }).click();
  const section = report.locator('details:target');
  await section.getByRole('application').press('End');
  await expect(section.getByRole('status', { name: 'Selected step' })).toContainText(
    /lane 0, ran it with lanes 0-3.*out\[0\] = 6/,
  );
  await section.getByRole('tab', { name: 'Output' }).click();
  await expect(section.getByRole('status', { name: 'Selected value' })).toContainText(
    /out\[0\] = 6 +expected 28/,
  );

  const plain = await app.openReport(file, { javaScriptEnabled: false });
  await expect(plain.getByRole('row', { name: 'sum.wgsl fail pass' })).toBeVisible();
  await expect(
    plain.getByText('lanescope trace sum.wgsl --workgroup 0,0,0 --on reference --subgroup-size 4'),
  ).toBeVisible();
});
