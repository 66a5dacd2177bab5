import { expect } from '@playwright/test';
import { test } from './app';

test('after the GPU process has died, the next run gets a new device', async ({ app }) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await page.getByLabel('Search the catalog').fill('arithmetic');
  // A card can finish the quick set before its process is killed.
  await page.getByLabel('Full', { exact: true }).check();
  await app.button('All').click();
  await expect(page.getByRole('contentinfo')).toContainText(/[1-9]\d* of /);
  // The notice goes once a new device has run a batch, which a card may do between two polls of `expect`.
  const notice = page.waitForFunction(() => /was lost.*Relaunch/s.test(document.body.textContent!));
  await app.killGpuProcess();
  await notice;
  // The run may end by itself meanwhile. A case that is opened before it has ended does not run.
  await expect(async () => {
    if (await app.button('Cancel').isVisible()) await app.button('Cancel').click({ timeout: 1000 });
    await expect(app.button('Cancel')).toBeHidden({ timeout: 1000 });
  }).toPass();

  const [{ counts }] = (await app.cli('runs')).runs;
  expect(counts, 'finished cases are kept').toMatchObject({
    pass: expect.any(Number),
    error: expect.any(Number),
  });
  await page.getByLabel('Full', { exact: true }).uncheck();
  await page.getByLabel('Search the catalog').fill('elect');
  await app.row('Size, lane and election').click();
  await expect(app.verdict).toContainText('All 560 values match');
});
