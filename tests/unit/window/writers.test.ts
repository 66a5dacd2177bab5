import { expect, test } from 'vitest';
import { openOne, shownIn, TWO_PASSES } from '../../support/debugger';
import { notices, windowWith } from '../../support/window';
import { nameWriter } from '@core/present/writers';
import { follow, followWriter, narrowToWrite, trace, traceWriter } from '@renderer/state/debugging';
import { traceOrContinue } from '@renderer/state/run-to';
import { useRunner } from '@renderer/state/runner';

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

test('Go to Write takes the value that the output shows for an invocation that the log has selected', async () => {
  const tab = await (await windowWith(TWO_PASSES)).open('k.wgsl');
  await useRunner().run(tab);
  const { probes, rows } = tab.outcome!.result.prints!;
  await follow(tab, { place: probes[0].place, invocation: rows[0] });
  await traceWriter(tab);
  expect(shownIn(tab)).toBe('pass 1 turn 1 [1:2] line 8 out[6] = 606');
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
