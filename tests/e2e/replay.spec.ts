import { expect } from '@playwright/test';
import { PROGRAMS, servePrograms } from '../support/programs';
import { test } from './app';

test('goes from a bad value in a late frame to its cause, and replays a repair', async ({ app }) => {
  const server = await servePrograms();
  const page = await app.start();
  await app.button(/^Capture…/).click();
  await page.getByLabel('Address or command').fill(server.url('animation.html?frames=12&weightless=9'));
  await page.getByLabel('Project folder').fill(PROGRAMS);
  await page.keyboard.press('Enter');
  await expect(page.getByText(/Output finished/)).toBeVisible({ timeout: 60_000 });
  await expect(page.getByLabel('Output of the program')).not.toContainText('Electron');
  await app.button('Stop').click();
  await expect(app.button('Start')).toBeVisible({ timeout: 30_000 });
  server.close();

  // The last frame only passes the infinity on.
  const filter = page.getByLabel('Filter events');
  await filter.fill('#24');
  await app.row(/#24 damp/).click();
  await filter.clear();
  await app.goTo('2');
  await expect(app.selectedValue).toContainText('inf');
  await app.button('Capture').click();
  await app.button('First NaN').click();
  const bar = page.getByRole('toolbar', { name: 'Dispatch' });
  await expect(bar).toContainText('#17 push');
  await expect(app.problems).toContainText('1 / mass');
  await page.getByRole('combobox', { name: 'Buffer' }).selectOption({ label: 'mass: f32' });
  await app.button('Go to Producer').click();
  await expect(page.getByRole('status', { name: 'Producer' })).toContainText(
    /^mass.* an upload .* at animation\.mjs:\d+/,
  );

  await app.replace('1 / mass', '1 / max(mass, 1.0)');
  await bar.getByRole('button', { name: 'Replay' }).click();
  const changes = page.getByRole('list', { name: 'What the replay changed' });
  await expect(changes).toContainText(/Gone: non-finite .* in push/, { timeout: 60_000 });
  await expect(changes).toContainText(/First to differ: #17 push .* was inf/);

  let place = 3;
  for (let frame = 1; frame <= 12; frame++) place = (place + 1 / (frame === 9 ? 1 : frame)) / 2;
  await filter.fill('#24');
  await app.row(/pass #24 damp/).click();
  await app.goTo('2');
  await expect(app.selectedValue).toContainText(place.toFixed(8).slice(0, 7));
  expect((await app.storedRuns())[0].title).toMatch(/^replay of /);

  await filter.clear();
  await app.tab('Cost').click();
  await expect(page.getByRole('table', { name: 'Time by kernel' }).getByRole('row')).toHaveCount(3);
  await app.button('push').click();
  await expect(app.tab('Profile')).toHaveAttribute('aria-selected', 'true');
});
