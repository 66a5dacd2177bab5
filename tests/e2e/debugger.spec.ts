import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { type App, test } from './app';

const stepOf = ({ page }: App) => page.getByRole('status', { name: 'Selected step' });
const variablesOf = ({ page }: App) => page.getByRole('status', { name: 'Variables' });

const SCATTER = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
fn triangle(n: u32) -> u32 {
  var sum = 0u;
  for (var k = 1u; k <= n; k++) {
    sum += k;
  }
  return sum;
}
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let value = triangle(id.x % 8);
  let place = 31 - id.x;
  out[place] = value + u32(id.x == 21);
}
`;

function openScatter(app: App, source = SCATTER) {
  const values = Array.from({ length: 32 }, (_, place) => [0, 1, 3, 6, 10, 15, 21, 28][(31 - place) % 8]);
  app.write(
    'scatter.lanescope.json',
    JSON.stringify({ dispatch: 4, elements: 32, expect: [{ buffer: 'out', values }] }),
  );
  return app.start(app.write('scatter.wgsl', source));
}

test("a wrong cell leads to its line; from there the user steps back, and reads another lane's value", async ({
  app,
}) => {
  const page = await openScatter(app);
  await app.run();
  await expect(app.selectedValue).toContainText('out[10] = 16 expected 15');
  await app.button('Go to Write').click();
  await expect(stepOf(app)).toContainText(/Line 13 .*Invocation 5,.*out\[10\] = 16/);
  await expect(page.getByLabel('Workgroup', { exact: true })).toHaveValue('2');
  await expect(app.code, 'values stand beside their lines').toContainText('place = 10');

  await page.keyboard.press('Alt+F10');
  await expect(stepOf(app)).toContainText(/Line 12 .*place = 10/);
  await page.getByRole('application').press('ArrowRight');
  await expect(stepOf(app)).toContainText(/Invocation 6,.*place = 9/);
  await expect(variablesOf(app)).toContainText('value = 21');

  await page.keyboard.press('Alt+F11');
  await expect(page.getByRole('list', { name: 'Call stack' })).toContainText(/triangle line 7.*main line 11/);
  await page.getByRole('button', { name: 'main line 11' }).click();
  await expect(variablesOf(app), "a caller's variables are its own").not.toContainText('sum =');
  await expect(stepOf(app)).toContainText('Line 7');
  await page.getByLabel('Invocation', { exact: true }).fill('999');
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('Invocation', { exact: true })).toHaveValue('6');
  await app.selectText('sum += k');
  await page.keyboard.press('F9');
  await page.keyboard.press('Shift+F5');
  await expect(stepOf(app)).toContainText(/Line 5 .*sum = 21/);
  await page.getByLabel('Trip').first().fill('2');
  await page.keyboard.press('Tab');
  await expect(stepOf(app)).toContainText(/Line 5 .*sum = 6/);

  await app.replace('var sum = 0u;', '// A line more.\nvar sum = 100u;');
  await app.run();
  await expect(stepOf(app), 'the selection survives an edit').toContainText(
    /Line 6 .*Invocation 6,.*sum = 106/,
  );
  await app.button('Compare with the last run').click();
  await expect(page.getByRole('status', { name: 'Difference' })).toContainText(
    'Line 4: invocation 0 has sum = 100 in this run, and sum = 0 in the last run.',
  );

  await app.restart();
  await expect(stepOf(app), 'the trace is kept with its run').toContainText('Line');
  const report = await app.openReport(
    await app.exporting('trace.html', () => app.page.keyboard.press('ControlOrMeta+e')),
  );
  await report.getByRole('application').press('End');
  await expect(report.getByRole('status', { name: 'Selected step' })).toContainText('out[15] = 100');
});

test('the example of the manual: a sum that one lane took alone', async ({ app }) => {
  for (const name of ['compact.wgsl', 'compact.lanescope.json'])
    app.write(name, readFileSync(`examples/${name}`));
  const page = await app.start(`${app.folder}/compact.wgsl`);
  await app.run();
  await page.keyboard.press('F6');
  await expect(stepOf(app)).toContainText(/Line 13 .*ran it alone/);
  await expect(stepOf(app).getByRole('row')).toHaveText([/lane\s*1$/, /input\s*1$/, /result\s*1$/]);

  await test.step('the smallest window still shows the traced writer, and the values', async () => {
    const usual = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
    await page.setViewportSize({ width: 900, height: 530 });
    const writers = page.getByRole('tree', { name: 'Writers' });
    await expect(writers.getByRole('treeitem', { selected: true })).toBeInViewport({ ratio: 0.9 });
    await page.getByRole('tab', { name: 'Output' }).click();
    await page.getByLabel('Buffer', { exact: true }).selectOption('kept');
    await expect(page.getByRole('application')).toBeInViewport({ ratio: 0.9 });
    expect((await page.getByRole('application').boundingBox())!.height).toBeGreaterThan(100);
    await page.setViewportSize(usual);
  });

  await app.replace('subgroupAdd(slots)', 'total');
  await app.replace('var first = 0u;', 'let total = subgroupAdd(slots); var first = 0u;');
  await app.run();
  await expect(app.verdict).not.toContainText('fail');
});

test('a click on a writer traces its workgroup, and a trace that leaves the write out says so', async ({
  app,
}) => {
  app.write('twice.lanescope.json', JSON.stringify({ dispatch: 2, elements: 32 }));
  const page = await app.start(app.write('twice.wgsl', SCATTER.replace('31 - id.x', 'id.x % 8')));
  await app.run();
  await page.getByRole('application').press('Home');
  await page.keyboard.press('F6');
  const workgroup = page.getByLabel('Workgroup', { exact: true });
  const other = String(1 - Number(await workgroup.inputValue()));
  await app.button('What is logged').click();
  await page.getByLabel('Lines', { exact: true }).fill('12');
  await page.keyboard.press('Tab');
  const caveat = page.getByRole('status', { name: 'Trace' });
  await expect(caveat).toContainText('leaves out the write on line 13');
  await app.button('Trace Line 13').click();
  await expect(caveat).toBeHidden();

  await page.getByRole('tree', { name: 'Writers' }).getByRole('treeitem', { selected: false }).click();
  await expect(workgroup).toHaveValue(other);
  await expect(stepOf(app)).toContainText(/Line 13 .*out\[0\] = 0/);
});

test('prints and a failed assert show in the Log, and each row leads to its invocation', async ({ app }) => {
  const page = await openScatter(
    app,
    SCATTER.replace('id.x == 21', 'false').replace(
      '  out[',
      '  // @assert value < 28 || id.x < 31, place\n  out[',
    ),
  );
  await app.selectText('let place');
  await page
    .locator('.monaco-editor .margin')
    .first()
    .click({ position: { x: 8, y: 6 + 19 * 11.5 }, modifiers: ['Shift'] });
  await page.keyboard.insertText('value if id.x % 16 == 3');
  await app.run();
  await expect(app.verdict).toContainText('The assert "value < 28 || id.x < 31" failed 1 time');
  const rows = page.getByRole('tree', { name: 'Log', exact: true }).getByRole('treeitem');
  await expect(rows).toHaveText([
    /line 12 \[0:3\]value = 6/,
    /line 12 \[2:3\]value = 6/,
    /\[3:7\]assert failedplace = 0/,
  ]);
  await rows.nth(1).click();
  await expect(app.selectedValue).toContainText('workgroup 2, invocation 3');
});

test("the write's line and the last column of Variables are in view, whole", async ({ app }) => {
  app.write('long.lanescope.json', JSON.stringify({ dispatch: 1, elements: 64 }));
  const page = await app.start(app.write('long.wgsl', SCATTER.replace('size(8)', 'size(32)')));
  // The write goes on the editor's last whole line, which the debugger's bar then pushes out of view.
  const { height } = (await page.locator('.monaco-editor').first().boundingBox())!;
  await app.replace('out[place]', `${'\n'.repeat(Math.floor((height - 6) / 19) - 13)}out[place]`);
  await page.keyboard.press('ControlOrMeta+Home');
  await app.run();
  await page.getByRole('application').press('Home');
  await page.keyboard.press('F6');
  await expect(stepOf(app)).toContainText('out[0] =');
  const [line, editor] = await Promise.all(
    ['.present-line', '.monaco-editor'].map((name) => page.locator(name).first().boundingBox()),
  );
  expect.soft(line!.y + line!.height).toBeLessThanOrEqual(editor!.y + editor!.height);

  const hidden = await page.getByRole('img', { name: 'Each variable' }).evaluate((table) => {
    table.scrollLeft = table.scrollWidth;
    return table.firstElementChild!.clientWidth - table.scrollLeft - table.clientWidth;
  });
  expect(hidden).toBeLessThan(1);
});
