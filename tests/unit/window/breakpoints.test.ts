import { expect, test } from 'vitest';
import { eventually, notices, windowWith } from '../../support/window';
import { follow, runUntilPass, trace, traceWriter } from '@renderer/state/debugging';
import { runTo, traceOrContinue } from '@renderer/state/run-to';
import { useRunner } from '@renderer/state/runner';
import { useTabs } from '@renderer/state/tabs';

const SOURCE = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn fill(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = 0;
}
@compute @workgroup_size(4) fn once(@builtin(local_invocation_index) i: u32) {
  out[i] *= 2;
}
@compute @workgroup_size(4) fn grow(@builtin(global_invocation_id) id: vec3u) {
  // @print out[id.x] if id.x == 6
  if out[id.x] == 1 {
    out[id.x] = 10;
  } else {
    out[id.x] += 1;
  }
}`;
const PASSES = [{ entry: 'fill' }, { entry: 'once', dispatch: 1 }, { entry: 'grow', repeat: 4 }];

const linesAt = (...lines: number[]) => lines.map((line) => ({ file: 'k.wgsl', line }));

function placeOf({ debugPosition }) {
  if (!debugPosition) return undefined;
  const { timeline, row, invocation } = debugPosition;
  const { pass, turn, workgroup } = timeline.trace.request;
  return `pass ${pass} turn ${turn} [${workgroup}:${invocation}] line ${timeline.siteAt(row).place.line}`;
}

/** The kernel has run, and `out[6]` is selected, which belongs to invocation 2 of workgroup 1. */
async function withBreakpoints(...lines: number[]) {
  const setup = JSON.stringify({ dispatch: 2, elements: 8, passes: PASSES });
  const window = await windowWith({ 'k.wgsl': SOURCE, 'k.lanescope.json': setup });
  const tab = await window.open('k.wgsl');
  await eventually(() => tab.outline).toBeDefined();
  await useRunner().run(tab);
  for (const line of lines) tab.files['k.wgsl'].toggleBreakpoint(line);
  tab.selection = { buffer: 'out', scalar: 6 };
  return { ...window, tab };
}

test('F5 keeps the selected invocation from pass to pass, and says so where a pass lacks it', async () => {
  const { tab } = await withBreakpoints(3, 11);
  await traceOrContinue(tab);
  expect(placeOf(tab)).toBe('pass 0 turn 0 [1:2] line 3');
  await traceOrContinue(tab);
  expect([placeOf(tab), notices()]).toEqual(['pass 2 turn 1 [1:2] line 11', []]);
  await runTo(tab, linesAt(6), -1, 'that line');
  expect([placeOf(tab), notices()]).toEqual([
    'pass 1 turn 0 [0:2] line 6',
    ['This pass has no workgroup 1, so this is workgroup 0.'],
  ]);
});

test('after Stop Tracing, F5 starts from the first turn', async () => {
  const { tab } = await withBreakpoints(13);
  await traceWriter(tab);
  expect(placeOf(tab)).toBe('pass 2 turn 3 [1:2] line 13');
  tab.debug.stop();
  await traceOrContinue(tab);
  expect(placeOf(tab)).toBe('pass 2 turn 0 [1:2] line 13');
});

test('past the last hit and before the first, the debugger stays where it is', async () => {
  const { tab } = await withBreakpoints(11);
  await traceOrContinue(tab);
  for (const [direction, word] of [
    [1, 'after'],
    [-1, 'before'],
  ] as const) {
    await runTo(tab, tab.breakpoints, direction, 'a breakpoint');
    expect([placeOf(tab), notices()]).toEqual([
      'pass 2 turn 1 [1:2] line 11',
      [`This invocation does not reach a breakpoint ${word} this step.`],
    ]);
  }
});

test('a line that a narrowed trace leaves out is not called unreached', async () => {
  const { tab } = await withBreakpoints(13);
  await trace(tab, { pass: 2 }, { lines: { file: 'k.wgsl', first: 10, last: 11 } });
  await traceOrContinue(tab);
  expect(notices()).toEqual(['This trace is narrowed, and leaves out line 13.']);
});

test.each([
  [[12], 'There is no statement to stop at on line 12.'],
  [[15, 13], 'There is no statement to stop at on line 15.'],
  [[1], 'The kernel runs no function on line 1.'],
])('of the breakpoints %j, one can never be hit', async (lines, notice) => {
  const { tab } = await withBreakpoints(...lines);
  await traceOrContinue(tab);
  expect(notices()).toEqual([notice]);
});

test('the step follows an edit that was not run before a restart', async () => {
  const { tab, reload } = await withBreakpoints();
  await traceWriter(tab);
  tab.files['k.wgsl'].edit(`// One,\n// two,\n// three.\n${SOURCE}`);
  await useTabs().keepAll();
  await reload();
  await traceOrContinue(useTabs().active!);
  expect(placeOf(useTabs().active!)).toBe('pass 2 turn 3 [1:2] line 16');
});

test('a row of the log from before an edit says so, and selects no text', async () => {
  const { tab } = await withBreakpoints();
  const { probes, rows } = tab.outcome!.result.prints!;
  tab.files['k.wgsl'].edit(`\n${SOURCE}`);
  await follow(tab, { place: probes[0].place, invocation: rows[0] });
  expect([tab.sought, notices()]).toEqual([undefined, [expect.stringContaining('before your edit')]]);
});

test('a run that stops before the traced pass takes the debugger along, and F5 says where it ends', async () => {
  const { tab } = await withBreakpoints(13);
  await traceOrContinue(tab);
  await runUntilPass(tab, 1);
  await traceOrContinue(tab);
  expect([placeOf(tab), notices()]).toEqual([
    'pass 0 turn 0 [1:2] line 2',
    ['There is no trace. The run stops after pass 1, before pass 3.'],
  ]);
});
