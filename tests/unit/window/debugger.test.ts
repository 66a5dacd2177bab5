import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reactive } from 'vue';
import { openOne, shownIn, TWO_PASSES } from '../../support/debugger';
import { eventually, notices, windowWith } from '../../support/window';
import { call } from '@renderer/host/api';
import { check } from '@renderer/state/check';
import { follow, trace } from '@renderer/state/debugging';
import { runTo, traceOrContinue } from '@renderer/state/run-to';
import { useRunner } from '@renderer/state/runner';
import { useTabs } from '@renderer/state/tabs';

async function atSecondTrip() {
  const window = await windowWith(TWO_PASSES);
  const tab = await window.open('k.wgsl');
  await trace(tab);
  const { probes, rows } = tab.outcome!.result.prints!;
  await follow(tab, { place: probes[0].place, invocation: rows[4] });
  await runTo(tab, [{ file: 'k.wgsl', line: 8 }], 1, 'that line');
  return { ...window, tab };
}
const SECOND_TRIP = 'pass 1 turn 1 [1:2] line 8 out[6] = 605';

test('a row of the log sets the pass, turn, workgroup, invocation and trip', async () => {
  expect(shownIn((await atSecondTrip()).tab)).toBe(SECOND_TRIP);
});

test('the place outlives a run that does not compile, a check and a reload', async () => {
  const { tab, reload } = await atSecondTrip();
  const file = tab.files['k.wgsl'];
  file.edit(`broken ${TWO_PASSES['k.wgsl']}`);
  expect((await useRunner().run(tab))?.result.verdict).toBe('error');
  file.edit(TWO_PASSES['k.wgsl']);
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  await useRunner().run(tab);
  expect(shownIn(tab)).toBe(SECOND_TRIP);
  await reload();
  expect(shownIn(useTabs().active!)).toBe(SECOND_TRIP);
});

test('tracing starts in the dispatch that has the breakpoint, which follows its line, and goes on to the next turn', async () => {
  const { open, pathOf } = await windowWith(TWO_PASSES);
  const tab = await open('k.wgsl');
  tab.files['k.wgsl'].toggleBreakpoint(8);
  writeFileSync(pathOf('k.wgsl'), `// One line\n// and another.\n${TWO_PASSES['k.wgsl']}`);
  await eventually(() => tab.breakpoints[0].line).toBe(10);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 1 turn 0 [0:0] line 10 out[0] = 1');
  for (let stop = 0; stop < 3; stop++) await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 1 turn 1 [0:0] line 10 out[0] = 4');
});

test('each place of a race leads to its own invocation', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x == 1 { out[0] = 7; }
  if id.x == 6 {
    out[1] = out[0] + 1;
  }
}`,
    { dispatch: 2, elements: 2, fill: 'zeros' },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  const race = tab.problems.find(({ kind }) => kind === 'data-race')!;
  await follow(tab, race);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [0:1] line 3 out[0] = 7');
  await follow(tab, race.related![0]);
  expect(shownIn(tab)).toMatch(/^pass 0 turn 0 \[1:2\] line 5 out\[1\] =/);
});

test('a finding about subgroup sizes opens a size at which it fails', async () => {
  const tab = await openOne(
    `enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(32) fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = subgroupAdd(1u);
}`,
    { dispatch: 1, elements: 32 },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  await follow(
    tab,
    tab.problems.find(({ kind }) => kind === 'subgroup-size-dependent')!,
  );
  expect(shownIn(tab)).toMatch(/line 4 .*out\[0\] = 4$/);
});

test("Vue's proxies reach a worker and the host as plain data, however deep they lie", async () => {
  const { open, pathOf } = await windowWith(TWO_PASSES);
  const tab = await open('k.wgsl');
  await useRunner().run(tab);
  await trace(tab, {}, { lines: reactive({ file: 'k.wgsl', first: 3, last: 3 }) });
  expect(shownIn(tab)).toMatch(/^pass 0 turn 0/);
  const folder = { path: pathOf('.') };
  expect(await call('listFolder', reactive(folder))).toEqual(await call('listFolder', folder));
});

test("F5 goes through the turns to a breakpoint, which may be on a statement's second line", async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main() {
  out[0] += 1;
  if out[0] == 3 {
    out[1] = 5 +
      out[0];
  }
}`,
    { dispatch: 1, elements: 2, fill: 'zeros', repeat: 4 },
  );
  tab.files['k.wgsl'].toggleBreakpoint(6);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 2 [0:0] line 5 out[1] = 8');
});

test('a finding about a scalar opens the failing subgroup size too', async () => {
  const tab = await openOne(
    `enable subgroups;
@group(0) @binding(0) var<storage, read_write> count: u32;
@compute @workgroup_size(32) fn main(@builtin(local_invocation_index) i: u32) {
  let lanes = subgroupAdd(1u);
  if i == 5 { count = lanes; }
}`,
    { dispatch: 1 },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  await follow(
    tab,
    tab.problems.find(({ kind }) => kind === 'subgroup-size-dependent')!,
  );
  expect(shownIn(tab)).toMatch(/\[0:5\] line 4 lanes = 4$/);
});

test("F5 on a check's assert and a click on its size finding stay at a size that fails, and keep the verdict", async () => {
  const tab = await openOne(
    `enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  let lanes = subgroupAdd(1u);
  // @assert lanes < 64
  out[i] = lanes;
}`,
    { dispatch: 1, elements: 64, subgroupSizes: [4, 32, 64] },
  );
  const { header } = (await useRunner().run(tab, { task: 'check', on: 'reference' }))!;
  const [size, assert] = tab.problems;
  await follow(tab, assert);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [0:0] line 5');
  await follow(tab, size);
  expect(shownIn(tab)).toMatch(/line 4 lanes = 64$/);
  expect([tab.outcome!.header, tab.outcome!.result.verdict, tab.problems]).toEqual([
    header,
    'fail',
    [size, assert],
  ]);
});

test('a finding in a loop opens its own trip', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<f32, 4>;
@compute @workgroup_size(1) fn main() {
  var sum = 0.0;
  for (var k = 0; k < 6; k++) {
    let at = f32(k) + out[k];
    sum += sqrt(f32(2 - k));
    out[0] = at;
  }
  out[1] = sum;
}`,
    { dispatch: 1, fill: 'zeros' },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  const [stray, nan] = ['out-of-bounds', 'non-finite'].map((kind) =>
    tab.problems.find((each) => each.kind === kind)!,
  );
  expect(nan.message).toContain('makes NaN from -1 ');
  await follow(tab, stray);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toMatch(/line 5 at = 4$/);
  await follow(tab, nan);
  expect(shownIn(tab)).toMatch(/line 6 sum = NaN$/);
  expect(tab.debug.place.step?.visit).toBe(3);
});

test('Check takes every combination of a sweep, and leaves the tab and its debugger at the worst', async () => {
  const tab = await openOne(
    `override N = 4u;
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(N) fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) i: u32) {
  out[4 * group.x + i] = N + i;
}`,
    { dispatch: 2, elements: 32, sweep: { overrides: { N: [4, 8, 2] } } },
  );
  await check(tab);
  expect(tab.outcome!.result).toMatchObject({ id: 'k.wgsl?N=8', verdict: 'fail' });
  expect([tab.isStale, notices()]).toEqual([false, [expect.stringContaining('1 fail, 2 pass')]]);
  await follow(tab, tab.problems[0]);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [0:4] line 4 out[4] = 12');
  expect((await useRunner().run(tab))!.result).toMatchObject({ id: 'k.wgsl?N=8', verdict: 'fail' });
});

test('F5 on a race in a loop says that it may be in another trip', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
  for (var k = 0u; k < 3; k++) {
    out[select(i, 3, k == 2)] = i;
  }
}`,
    { dispatch: 1 },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  await follow(tab, tab.problems[0]);
  await traceOrContinue(tab);
  expect(notices()).toEqual([expect.stringMatching(/3 times.*may be in another/)]);
});
