import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reactive } from 'vue';
import { eventually, notices, windowWith } from '../../support/window';
import { describeEmptyLog } from '@core/present/empty-log';
import { nameWriter } from '@core/present/writers';
import { describeValues } from '@core/trace/value-text';
import { call } from '@renderer/host/api';
import { check } from '@renderer/state/check';
import { follow, followWriter, narrowToWrite, trace, traceWriter } from '@renderer/state/debugging';
import { runTo, traceOrContinue } from '@renderer/state/run-to';
import { useRunner } from '@renderer/state/runner';
import { useTabs } from '@renderer/state/tabs';

const TWO_PASSES = {
  'k.wgsl': `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn fill(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = 100 * id.x;
}
@compute @workgroup_size(4) fn grow(@builtin(global_invocation_id) id: vec3u) {
  for (var k = 0u; k < 3; k++) {
    // @print k if id.x == 6
    out[id.x] += 1;
  }
}`,
  'k.lanescope.json':
    '{ "dispatch": 2, "elements": 8, "passes": [{ "entry": "fill" }, { "entry": "grow", "repeat": 2 }] }',
};

/** What is on screen: the traced dispatch and workgroup, the invocation, its line and its values there. */
function shownIn({ debugPosition }) {
  if (!debugPosition) return undefined;
  const { timeline, row, invocation } = debugPosition;
  const { pass, turn, workgroup } = timeline.trace.request;
  const values = describeValues(timeline.trace, timeline.valuesAt(row, invocation));
  return `pass ${pass} turn ${turn} [${workgroup}:${invocation}] line ${timeline.siteAt(row).place.line} ${values}`.trim();
}

const openOne = async (source: string, setup: object) =>
  (await windowWith({ 'k.wgsl': source, 'k.lanescope.json': JSON.stringify(setup) })).open('k.wgsl');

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

test('Go to Write lists the writers, each of which leads to its own step', async () => {
  const tab = await (await windowWith(TWO_PASSES)).open('k.wgsl');
  await useRunner().run(tab);
  tab.selection = { buffer: 'out', scalar: 5 };
  await traceWriter(tab);
  expect(shownIn(tab)).toBe('pass 1 turn 1 [1:1] line 8 out[5] = 506');
  const { writes } = tab.debug.writers!;
  expect(writes.map(({ value }) => Number(value))).toEqual([500, 501, 502, 503, 504, 505, 506]);
  await followWriter(tab, writes[2]);
  expect(shownIn(tab)).toBe('pass 1 turn 0 [1:1] line 8 out[5] = 502');
  expect(tab.debug.writers?.element).toBe('out[5]');
  await followWriter(tab, writes[0]);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [1:1] line 3 out[5] = 500');
  expect(tab.selection, 'the value stays in the output').toMatchObject({ buffer: 'out', scalar: 5 });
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

test('Go to Write takes the value that the output shows for an invocation that the log has selected', async () => {
  const tab = await (await windowWith(TWO_PASSES)).open('k.wgsl');
  await useRunner().run(tab);
  const { probes, rows } = tab.outcome!.result.prints!;
  await follow(tab, { place: probes[0].place, invocation: rows[0] });
  await traceWriter(tab);
  expect(shownIn(tab)).toBe('pass 1 turn 1 [1:2] line 8 out[6] = 606');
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

const caveatIn = (tab) => tab.debug.caveatOf(tab.outcome.result.traces[0])?.message;
const kindsIn = (tab) => tab.problems.map(({ kind }) => kind);

test('with a full log, Go to Write stops at no other store, and keeps the lines that let it reach its own', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32, 2>;
@compute @workgroup_size(1) fn main() {
  var sum = 0u; out[0] = 1;
  for (var k = 0u; k < 100; k++) { sum += k; out[1] = k; }
  out[0] = sum;
}`,
    { dispatch: 1 },
  );
  await trace(tab, {}, { logBytes: 1024 });
  const START = 'pass 0 turn 0 [0:0] line 2';
  for (const [scalar, line] of [
    [1, 4],
    [0, 5],
  ]) {
    tab.selection = { buffer: 'out', scalar };
    await traceWriter(tab);
    expect([shownIn(tab), caveatIn(tab)]).toEqual([
      START,
      expect.stringContaining(`full before the write on line ${line}`),
    ]);
  }
  const lines = { file: 'k.wgsl', first: 5, last: 5 };
  const WRITE = 'pass 0 turn 0 [0:0] line 5 out[0] = 4950';
  await trace(tab, {}, { lines });
  expect([shownIn(tab), caveatIn(tab), kindsIn(tab)]).toEqual([WRITE, undefined, []]);
  await traceWriter(tab);
  expect([shownIn(tab), tab.tracing!.lines]).toEqual([WRITE, lines]);

  await followWriter(tab, tab.debug.writers!.writes[0]);
  expect([shownIn(tab), caveatIn(tab)]).toEqual([
    START,
    expect.stringContaining('leaves out the write on line 3'),
  ]);
  await narrowToWrite(tab);
  expect([shownIn(tab), caveatIn(tab)]).toEqual(['pass 0 turn 0 [0:0] line 3 out[0] = 1', undefined]);
});

test('a value that nothing wrote ends the last list, and what says that there is no trace goes with the next trace', async () => {
  const tab = await (
    await windowWith({
      ...TWO_PASSES,
      'k.lanescope.json': '{ "entry": "fill", "dispatch": 1, "elements": 8 }',
    })
  ).open('k.wgsl');
  const goToWrite = (scalar: number) => ((tab.selection = { buffer: 'out', scalar }), traceWriter(tab));
  await trace(tab, { workgroup: 5 });
  expect(kindsIn(tab)).toContain('not-traced');
  await goToWrite(1);
  expect(kindsIn(tab)).not.toContain('not-traced');
  await goToWrite(7);
  expect([tab.debug.writers, notices()]).toEqual([
    undefined,
    ['There is no trace. No statement wrote out[7].'],
  ]);
  await goToWrite(2);
  expect([tab.debug.writers?.element, notices()]).toEqual(['out[2]', []]);
});

const SCATTERED = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  out[255u - id.x] = id.x;
  if id.x == 130u { out[175] = 9999u; }
}`;

test('Go to Write explains the value on show, which stays there though another run would leave another', async () => {
  const tab = await openOne(SCATTERED, { dispatch: 4, elements: 256 });
  const { header, result } = (await useRunner().run(tab))!;
  // The reference always lets 9999 win. This is the output of a GPU on which the other store did.
  const { after } = result.output!.buffers[0];
  new DataView(after!.buffer, after!.byteOffset).setUint32(4 * 175, 80, true);
  tab.selection = { buffer: 'out', scalar: 175 };
  await traceWriter(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [1:16] line 3 out[175] = 80');
  const { writes } = tab.debug.writers!;
  expect(writes.map(({ value, isMatch }) => `${value} ${isMatch}`)).toEqual(['80 true', '9999 false']);

  await followWriter(tab, writes[1]);
  expect(shownIn(tab)).toMatch(/\[2:2\] line 4 out\[175\] = 9999/);
  expect(tab.outcome!.header).toBe(header);
  expect(tab.outcome!.result.output).toBe(result.output);
  expect(tab.debug.writers?.value).toBe('80');

  await useRunner().run(tab);
  expect(tab.debug.writers, 'the list ends with its run').toBeUndefined();
});

test("a wrong value's invocation is called a guess, and F5 goes to its real writer", async () => {
  const values = Array.from({ length: 256 }, (_, index) => 255 - index);
  const tab = await openOne(SCATTERED, { dispatch: 4, elements: 256, expect: [{ buffer: 'out', values }] });
  await useRunner().run(tab);
  const wrong = tab.problems.find(({ kind }) => kind === 'mismatch')!;
  expect(wrong.message).toContain('(guessed from its index: workgroup 2, invocation 47');
  await follow(tab, wrong);
  await traceOrContinue(tab);
  expect(shownIn(tab)).toMatch(/\[2:2\] line 4 out\[175\] = 9999/);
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

const TICKETS = `@group(0) @binding(0) var<storage, read_write> n: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  let slot = atomicAdd(&n, 1u);
  out[slot] = id.x;
}`;

test('Go to Write after a check takes the order of workgroups that it shows, and so does the next run', async () => {
  const expected = [{ buffer: 'out', values: [0, 1, 2, 3, 4, 5, 6, 7] }];
  const tab = await openOne(TICKETS, { dispatch: 2, elements: 8, fill: 'zeros', expect: expected });
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  await traceWriter(tab);
  expect(shownIn(tab)).toBe('pass 0 turn 0 [1:0] line 5 out[0] = 4');
  expect(tab.problems.filter(({ severity }) => severity === 'warning')).toEqual([]);
  expect((await useRunner().run(tab))!.result.verdict).toBe('fail');
  await trace(tab, { conditions: undefined });
  expect(tab.outcome!.result.verdict).toBe('pass');
});

test('each writer whose step the trace contradicts is said to be of another execution', async () => {
  const tab = await openOne(TICKETS, { dispatch: 2, elements: 8, fill: 'zeros' });
  await useRunner().run(tab);
  tab.selection = { buffer: 'n', scalar: 0 };
  await traceWriter(tab);
  expect(caveatIn(tab)).toBeUndefined();
  // The reference repeats itself. On a GPU, the watched run may have come in another order than the traced one.
  const [write] = tab.debug.writers!.writes;
  write.logged!.old = 4;
  await followWriter(tab, write);
  expect(caveatIn(tab)).toMatch(
    /another execution.*invocation 0 has atomicAdd n 1, was 0, slot = 0 in place of/,
  );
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

test('a print marks a value whose index is out of bounds', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  let pair = array(vec2(1, 2), vec2(3, 4));
  let p = &out;
  // @print out[i + 1], pair[0][i32(i) - 1], i > 0 && out[i - 1] < 9, (*p)[4], p[i]
  _ = out[i];
}`,
    { dispatch: 1, elements: 4, fill: 'iota' },
  );
  const { prints } = (await useRunner().run(tab))!.result;
  expect(prints!.rows.map(({ values }) => values.join(', ').replace(/\d \(out of bounds\)/g, '!'))).toEqual([
    '1, !, false, !, 0',
    '2, 1, true, !, 1',
    '3, 2, true, !, 2',
    '!, !, true, !, 3',
  ]);
});

test('a stored NaN counts the NaNs of its line, and not the infinities', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  let x = f32(50 * i);
  out[i] = exp(x) / (exp(x) + 1);
  out[4 + i] = sqrt(10 - x);
}`,
    { dispatch: 1, elements: 8 },
  );
  await useRunner().run(tab, { task: 'check', on: 'reference' });
  const found = tab.problems.filter(({ kind }) => kind === 'non-finite');
  expect(found.map(({ place, count }) => `line ${place!.line}: ${count}`).sort()).toEqual([
    'line 4: 2',
    'line 5: 3',
  ]);
});

test.each([
  ['', 9, undefined],
  ['// @print k if k > 9', 9, 'No invocation reached a print with its condition true.'],
  ['// @print k', 900, 'The kernel did not run to its end, so there is no log. Problems says why.'],
])('an empty log gives its cause: "%s" in %i trips', async (comment, trips, cause) => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main() {
  for (var k = 0u; k < ${trips}; k++) {
    ${comment}
    out += k;
  }
}`,
    { dispatch: 1, loopLimit: 100 },
  );
  const { result } = (await useRunner().run(tab))!;
  expect(describeEmptyLog(result.kernel.sources, result)).toBe(cause);
});

test('a writer in two dimensions has the name that findings give it', async () => {
  const tab = await openOne(
    `@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
  if all(id.xy == vec2(7, 6)) { out = 77; }
}`,
    { dispatch: [2, 2] },
  );
  const { result } = (await useRunner().run(tab))!;
  tab.selection = { buffer: 'out', scalar: 0 };
  await traceWriter(tab);
  expect(nameWriter(tab.debug.write!, result)).toBe('invocation (3, 2) of workgroup (1, 1)');
});
