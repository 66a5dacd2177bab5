import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { test } from './app';

async function seriousFindings(page: Page) {
  // Monaco has an audit and a screen-reader mode of its own.
  const { violations } = await new AxeBuilder({ page }).exclude('.monaco-editor').setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`),
    );
}

/** Controls that stick out of the window, or out of a pane that cannot scroll to them. */
const cutOffControls = (page: Page) =>
  page.locator('button:visible, input:visible, select:visible').evaluateAll((controls) =>
    controls.flatMap((control) => {
      const room = control.closest('.splitpanes__pane, body')!.getBoundingClientRect();
      const isCut =
        control.getBoundingClientRect().right > room.right + 1 &&
        !control.closest('.scroll, [role=tablist], .monaco-editor');
      return isCut ? control.outerHTML.slice(0, 120) : [];
    }),
  );

test('the main views have no serious axe finding, in light and dark, and hold at 1024 × 700 and at 4K', async ({
  app,
}) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await page.setViewportSize({ width: 1024, height: 700 });
  const audit = async () =>
    expect([...(await seriousFindings(page)), ...(await cutOffControls(page))]).toEqual([]);

  await app.replace('result.w = S(id)', 'result.w = 1');
  await app.run();
  await audit();
  await page.getByLabel('Run on', { exact: true }).selectOption('reference');
  await page.keyboard.press('F5');
  await expect(page.getByRole('status', { name: 'Selected step' })).toBeVisible();
  await audit();
  await app.button('Switch Theme').click();
  await app.tab('Setup').click();
  await app.tab('History').click();
  await audit();
  await expect(app.tab('Catalog')).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 3840, height: 2160 });
  expect(await cutOffControls(page)).toEqual([]);
});

test('the palette lists every command with its keys, and the keyboard alone runs a case', async ({ app }) => {
  const page = await app.start();
  await expect(app.verdict).toContainText('pass');
  await page.keyboard.press('ControlOrMeta+Shift+p');
  await page.keyboard.type('step over');
  await expect(page.getByRole('dialog').getByRole('treeitem')).toHaveText([
    /Step Over\s*F10/,
    /Step Over Backwards\s*Alt\+F10/,
  ]);
  expect(await seriousFindings(page)).toEqual([]);
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+1');
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(app.code).toContainText('odd_lanes_only');
  await expect(app.verdict).toContainText('pass');
});
