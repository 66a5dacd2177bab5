// The window, in a browser: from Run to a painted result, and frames of large views beside small ones.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, expect, type Page } from '@playwright/test';
import { formatBytes } from '@core/wording';
import starter from '@shaders/starter.wgsl?raw';
import { App, launchChromium } from '../tests/e2e/app';
import counting from './kernels/counting.wgsl?raw';
import { demand, median, type Row } from './measure';

const [EDITS, FRAMES, FRAME_MILLISECONDS] = [31, 120, 1000 / 60];
const CYCLES = { first: 200, all: 1000 };
const PATIENCE = { timeout: 300_000 };

const milliseconds = (value: number): string => `${value.toFixed(1)} ms`;

async function inApp<Result>(
  browser: Browser,
  source: string,
  setup: object,
  use: (app: App) => Promise<Result>,
): Promise<Result> {
  const app = new App(browser, mkdtempSync(join(tmpdir(), 'lanescope-bench-')));
  try {
    app.write('k.lanescope.json', JSON.stringify(setup));
    await (
      await app.start(app.write('k.wgsl', source))
    )
      .getByLabel('Run on', { exact: true })
      .selectOption('gpu');
    return await use(app);
  } finally {
    await app.stop();
    rmSync(app.folder, { recursive: true });
  }
}

/** Until the selected value has changed, and a frame with it has been drawn. */
function runToPaint(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const inspector = document.querySelector('[aria-label="Selected value"]') ?? document;
    const changed = new Promise((resolve) =>
      new MutationObserver(resolve).observe(inspector, {
        subtree: true,
        characterData: true,
        childList: true,
      }),
    );
    const start = performance.now();
    dispatchEvent(
      new KeyboardEvent('keydown', {
        key: 'Enter',
        [navigator.userAgent.includes('Mac') ? 'metaKey' : 'ctrlKey']: true,
      }),
    );
    await changed;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  });
}

/** Compile, dispatch and read back, with nothing around them. */
function bareRun(page: Page, code: string): Promise<number> {
  return page.evaluate(async (code) => {
    const shared = window as { device?: GPUDevice };
    const device = (shared.device ??= await (await navigator.gpu.requestAdapter())?.requestDevice());
    if (!device) return NaN;
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const start = performance.now();
    const pipeline = await device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code }) },
    });
    const [input, output, staging] = [STORAGE, STORAGE | COPY_SRC, COPY_DST | MAP_READ].map((usage) =>
      device.createBuffer({ size: 4096, usage }),
    );
    const entries = [input, output].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(16);
    pass.end();
    encoder.copyBufferToBuffer(output, 0, staging, 0, 4096);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    return performance.now() - start;
  }, code);
}

/** In a pause after an edit, the window builds the pipeline ahead of the run. */
async function rerunRow(app: App, pause: number): Promise<Row> {
  const [own, bare]: number[][] = [[], []];
  await app.run();
  await app.goTo('0');
  for (let edit = 1; edit <= EDITS; edit++) {
    await app.replace(`2 + ${edit};`, `2 + ${edit + 1};`);
    await app.page.waitForTimeout(pause);
    own.push(await runToPaint(app.page));
    await expect(app.selectedValue).toContainText(`output[0] = ${edit + 1}`);
    await app.page.waitForTimeout(300);
    bare.push(await bareRun(app.page, starter.replace('+ 1;', `+ ${1000 + edit};`)));
  }
  const allowed = 1.25 * median(bare) + 2 * FRAME_MILLISECONDS;
  const baseline = `${milliseconds(allowed)}, which is 1.25 times a bare ${milliseconds(median(bare))} and two frames`;
  return {
    what: `From Run to a painted result, ${pause} ms after an edit`,
    measured: milliseconds(median(own)),
    baseline,
    ratio: median(own) / allowed,
    goal: { most: 1 },
  };
}

/** The main thread's time for a frame, painting included, while a view scrolls or steps. */
async function frameTime({ page }: App, action: 'scroll' | 'step'): Promise<number> {
  const times = await page.getByRole('application').evaluate(
    async (view, { frames, action }) => {
      const times: number[] = [];
      for (let frame = 0; frame < frames; frame++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        if (action === 'step')
          view.dispatchEvent(
            new KeyboardEvent('keydown', { key: frame % 40 < 20 ? 'ArrowUp' : 'ArrowDown' }),
          );
        else {
          view.scrollTop = ((frame * 0.618) % 1) * (view.scrollHeight - view.clientHeight);
          view.dispatchEvent(new Event('scroll'));
        }
        await new Promise((resolve) => setTimeout(resolve));
        times.push(performance.now() - start);
      }
      return times;
    },
    { frames: FRAMES, action },
  );
  return median(times);
}

function outputFrame(browser: Browser, elements: number): Promise<number> {
  const source = starter.replace('size(64)', 'size(256)').replaceAll('id.x', '(id.x + id.y * 16384)');
  return inApp(browser, source, { elements, dispatch: [64, elements / 16384] }, async (app) => {
    await app.button('Run').click();
    await expect(app.button(/^Export Report/)).toBeEnabled(PATIENCE);
    return frameTime(app, 'scroll');
  });
}

function traceFrames(browser: Browser, steps: number): Promise<number[]> {
  return inApp(browser, counting, { dispatch: 1, overrides: { TRIPS: steps / 4 } }, async (app) => {
    await app.button('Trace').click();
    await expect(app.button(/^Export Report/)).toBeEnabled(PATIENCE);
    const fold = app.button('Fold calls and trips');
    if ((await fold.getAttribute('aria-pressed')) === 'true') await fold.click();
    demand((await app.page.getByText('cut off').count()) === 0, 'the trace is cut off');
    await app.page.getByRole('application').press('End');
    return [await frameTime(app, 'scroll'), await frameTime(app, 'step')];
  });
}

/** The JavaScript heap of the page, once it has been collected. */
async function heapOf({ page }: App): Promise<number> {
  const debugging = await page.context().newCDPSession(page);
  await debugging.send('HeapProfiler.collectGarbage');
  return (await debugging.send('Runtime.getHeapUsage')).usedSize;
}

/** Caches fill in the first cycles, so those are the baseline. */
async function cyclesRow(app: App): Promise<Row> {
  const heaps: number[] = [];
  await app.run();
  await app.goTo('0');
  await app.selectText('2 + 1');
  await app.page.keyboard.press('ArrowRight');
  for (let cycle = 1; cycle <= CYCLES.all; cycle++) {
    for (let digit = 0; digit < String(cycle).length; digit++) await app.page.keyboard.press('Backspace');
    await app.page.keyboard.insertText(String(cycle + 1));
    await runToPaint(app.page);
    if (cycle === CYCLES.first || cycle === CYCLES.all) heaps.push(await heapOf(app));
  }
  await expect(app.selectedValue).toContainText(`output[0] = ${CYCLES.all + 1}`);
  return {
    what: `The page's heap after ${CYCLES.all} edits and reruns`,
    measured: formatBytes(heaps[1]),
    baseline: `${formatBytes(heaps[0])} after ${CYCLES.first}`,
    ratio: heaps[1] / heaps[0],
    goal: { most: 1.2 },
  };
}

export default async function* (): AsyncGenerator<Row> {
  const browser = await launchChromium();
  const row = (what: string, large: number, small: number, size: string): Row => ({
    what,
    measured: milliseconds(large),
    baseline: `${milliseconds(small)} with ${size}`,
    ratio: large / small,
    goal: { most: 1.5 },
  });
  try {
    for (const pause of [500, 0])
      yield await inApp(browser, starter, { fill: 'zeros' }, (app) => rerunRow(app, pause));
    yield row(
      'A frame, scrolling 16 million elements',
      await outputFrame(browser, 2 ** 24),
      await outputFrame(browser, 2 ** 14),
      '16 thousand',
    );
    const [long, short] = [await traceFrames(browser, 20_000), await traceFrames(browser, 200)];
    yield row('A frame, scrolling 20,000 steps of 256 lanes', long[0], short[0], '200');
    yield row('A frame, stepping through them', long[1], short[1], '200');
    yield await inApp(browser, starter, { fill: 'zeros' }, cyclesRow);
  } finally {
    await browser.close();
  }
}
