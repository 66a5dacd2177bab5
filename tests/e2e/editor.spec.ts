import { expect } from '@playwright/test';
import { type App, test } from './app';

const openParticles = (app: App) =>
  app.start(app.write('particles.wgsl', app.fixture('examples/particles.wgsl')));

/** The text under each error squiggle. */
const squiggled = (app: App) =>
  app.page.evaluate(() =>
    Array.from(document.querySelectorAll('.squiggly-error'), (squiggle) => {
      const { left, right, top, height } = squiggle.getBoundingClientRect();
      const [start, end] = [left + 1, right - 1].map((x) =>
        document.caretPositionFromPoint(x, top + height / 2)!,
      );
      const range = new Range();
      range.setStart(start.offsetNode, start.offset);
      range.setEnd(end.offsetNode, end.offset);
      return range.toString();
    }),
  );

test('errors show as you type, at the right columns, whatever the encoding and line ends', async ({
  app,
}) => {
  const source = app.fixture('examples/triple.wgsl').replace('out[id.x] =', '/* größe 😀 */ out[id.x] =');
  await app.start(app.write('triple.wgsl', `\ufeff${source.replaceAll('\n', '\r\n')}`));
  await app.replace('* FACTOR', '* FAKTOR');
  await expect(app.problems).toContainText(/unresolved value 'FAKTOR'.*triple\.wgsl:9:46/s);
  await expect.poll(() => squiggled(app)).toEqual(['FAKTOR']);

  await app.run();
  await expect(app.verdict).toContainText('error');
  await app.problems.getByRole('button').click();
  await app.page.keyboard.insertText('FACTOR');
  await expect(app.problems).toBeHidden();
  await app.run();
  await expect(app.verdict).not.toContainText('error');
});

test('hovers explain structs and builtins', async ({ app }) => {
  const page = await openParticles(app);
  const hover = page.locator('.monaco-hover:visible');
  // Monaco may drop a pending hover while the editor settles, and only a move of the mouse starts another.
  const expectHover = (word, text: string) =>
    expect(async () => {
      await page.mouse.move(0, 0);
      await word.hover();
      await expect(hover).toContainText(text, { timeout: 3000 });
    }).toPass();
  await expectHover(app.code.getByText('Particle', { exact: true }).first(), 'size 32, align 16, stride 32');
  await expect(hover.getByRole('row').nth(2)).toContainText(/12\s*4\s*padding/);

  await app.replace('particle.moves + 1', 'subgroupAdd(particle.moves)');
  await expectHover(app.code.getByText('subgroupAdd'), 'The sum over the active lanes');
});

test('completion offers members, own names and builtins', async ({ app }) => {
  const page = await openParticles(app);
  const suggestions = page.locator('.suggest-widget .monaco-list-row');
  await app.replace('particles[id.x].velocity = vec3f();', 'particles[id.x]');
  await page.keyboard.type('.');
  await expect(suggestions).toHaveText([/moves/, /position/, /velocity/]);
  await page.keyboard.type('moves = subgroupExclusiveM');
  await expect(suggestions).toHaveText([/subgroupExclusiveMul/]);
  await page.keyboard.type('ul(DRA');
  await expect(suggestions.first()).toContainText('DRAG');
});

test('go to definition follows an import into its file', async ({ app }) => {
  app.write('lib/scale.wgsl', '\n\nfn scaled(x: u32) -> u32 { return x * 5; }\n');
  const source = app.fixture('examples/triple.wgsl').replace('input[id.x] * FACTOR', 'scaled(input[id.x])');
  const page = await app.start(app.write('main.wgsl', `import package::lib::scale::scaled;\n${source}`));
  await expect(app.tab('lib/scale.wgsl')).toBeVisible();
  await app.selectText('scaled(input');
  for (const key of ['ArrowLeft', 'ArrowRight', 'F12']) await page.keyboard.press(key);
  await expect(app.tab('lib/scale.wgsl')).toHaveAttribute('aria-selected', 'true');
  await expect(app.code).toContainText('return x * 5');

  await app.replace('x * 5', 'x * 5.5');
  await expect(app.problems).toContainText('lib/scale.wgsl:3:');
});

test('rerun on edit shows each edit, and keeps only the last of its runs', async ({ app }) => {
  app.write('triple.lanescope.json', '{ "fill": "iota" }');
  await app.start(app.write('triple.wgsl', app.fixture('examples/triple.wgsl')));
  await app.button('Rerun on Edit').click();
  expect(await app.storedRuns(), 'opening a file runs nothing').toEqual([]);

  await app.replace('* FACTOR', '* 7');
  await app.goTo('10');
  await expect(app.selectedValue).toContainText('out[10] = 70');
  await app.replace('* 7', '* 9');
  await expect(app.selectedValue).toContainText(/out\[10\] = 90.*last run 70/);
  await expect.poll(async () => (await app.storedRuns()).length).toBe(1);
});

test('a runaway loop is stopped and named, and the app goes on', async ({ app }) => {
  // The loop is long but not endless, so a guard that failed would not hang a real GPU.
  const source = `@group(0) @binding(0) var<storage, read_write> out: array<u32, 1>;
@compute @workgroup_size(1) fn main() {
  var trips = 0u;
  while trips < 5000000 { trips++; }
  out[0] = trips;
}`;
  await app.start(app.write('long.wgsl', source));
  await app.run();
  await expect(app.verdict).toContainText('The guard stopped this loop');
  await expect.poll(() => squiggled(app)).toEqual(['while']);
  await app.row('Lane ids').click();
  await expect(app.verdict).toContainText('pass');
});
