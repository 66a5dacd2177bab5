import { expect } from '@playwright/test';
import { test } from './app';

test('a sweep fills its map, a cell opens its grid, and the edited case is judged by the same oracle', async ({
  app,
}) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await page.getByLabel('Search the catalog').fill('subgroup-reduce u32');
  await app.row(/^arithmetic/).click();
  await app.button('Selected').click();
  const map = page.getByRole('table', { name: 'Sweep map' });
  await expect(map.getByRole('button', { name: /: 1 pass of 1 case/ })).toHaveCount(21);

  await map.getByRole('button', { name: /^max,/ }).first().click();
  await expect(app.verdict).toContainText('pass');
  await expect(page.getByRole('application')).toBeVisible();
  await app.replace('subgroup_reduce(check.op, value)', 'value');
  await app.run();
  await expect(app.verdict).toContainText('fail');
});

test('a litmus test shows its histogram beside its twin, live, and can be cancelled', async ({ app }) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await page.getByLabel('Search the catalog').fill('message-passing scope=across barrier=storage');
  await page.getByRole('treeitem').last().click();
  const outcomes = page.getByRole('table', { name: 'Outcomes' });
  await expect(outcomes).toContainText('Without the barrier');
  await expect(outcomes.getByRole('row', { name: /r0=1 r1=0 weak/ })).toBeVisible();

  await app.tab('Setup').click();
  await page.getByLabel('Iterations').fill('100000');
  await app.button('Run').click();
  await expect(outcomes).not.toContainText('Without the barrier');
  const earlier = await outcomes.textContent();
  await expect(outcomes).not.toHaveText(earlier!);
  await app.button('Cancel').click();
  await expect(outcomes, 'the last finished run is back').toContainText('Without the barrier');

  await page.getByLabel('Search the catalog').fill('lane-id');
  await app.row('Lane ids').click();
  await expect(app.verdict).toContainText('All 560 values match');
});

test('any kernel is benchmarked, over the values of an override', async ({ app }) => {
  const page = await app.start(app.write('triple.wgsl', app.fixture('examples/triple.wgsl')));
  await app.button(/^Benchmark \(/).click();
  await expect(page.getByRole('table', { name: 'Time by Pass' })).toContainText('Median');

  await app.tab('Setup').click();
  await app.button('Benchmark every run').click();
  await page.getByLabel('Override to sweep').selectOption('FACTOR');
  await page.getByLabel('Its values').fill('1, 2, 4');
  await app.run();
  await expect(page.getByRole('table', { name: 'Time by FACTOR' }).getByRole('row')).toHaveText([
    /Median/,
    /^1.*s$/,
    /^2.*s$/,
    /^4.*s$/,
  ]);
});
