import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareRuns, describeChanges } from '@core/history/comparison/runs';
import { newRun } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { baselineOf } from '@main/store/compare-stored';
import { RunStore } from '@main/store/run-store';
import { cliWith } from '../support/cli';
import { keep, openStore, tripled } from '../support/runs';

const shifting = (barrier: string) => `@group(0) @binding(0) var<storage, read_write> out: array<u32, 8>;
var<workgroup> tile: array<u32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
  tile[i] = i;
  ${barrier}
  out[i] = tile[(i + 1) % 8];
}`;

const filling = (value: number) => `override N = 0u;
@group(0) @binding(0) var<storage, read_write> out: array<u32, 300000>;
@compute @workgroup_size(1) fn main() { out[299999] = ${value} + N; }`;

test('a race is fixed only by a run that looks for races, and the run before is one of the same kind', async () => {
  const cli = cliWith({ 'k.wgsl': shifting('') });
  const idOf = async (...args: string[]) => (await cli.json(...args)).run;
  const racy = await idOf('run', 'k.wgsl', '--on', 'reference');
  const unchecked = await idOf('rerun', racy, '--on', 'gpu');
  const profiled = await idOf('profile', 'k.wgsl');
  const again = await idOf('rerun', racy);
  writeFileSync(join(cli.folder, 'k.wgsl'), shifting('workgroupBarrier();'));
  const mended = await idOf('run', 'k.wgsl', '--on', 'reference');

  expect(await cli.json('compare', 'latest')).toMatchObject({ before: racy, cases: [{ change: 'fixed' }] });
  const store = new RunStore(cli.home);
  const changesOf = (before: string, after: string) => {
    const comparison = compareRuns(store.read(before), store.read(after));
    return [describeChanges(comparison), comparison.regressions, comparison.cases[0].note];
  };
  for (const blind of [unchecked, profiled]) {
    expect(changesOf(racy, blind)).toEqual(['1 not checked', 0, expect.stringContaining('races')]);
    expect(changesOf(blind, racy)).toEqual(['1 newly found', 1, expect.stringContaining('races')]);
  }
  expect(changesOf(mended, racy)).toEqual(['1 broke', 1, undefined]);
  expect(baselineOf(store, profiled)).toBeUndefined();
  const reruns = store.tests.trend(store.read(racy).cases[0]).filter(({ isRerun }) => isRerun);
  expect(reruns.map(({ run }) => run)).toEqual([unchecked, again]);

  const unfinished = newRun('k.wgsl', store.read(racy).adapter, { planned: 1 });
  store.append(unfinished, []);
  store.close();
  expect(await cli.json('compare', mended)).toMatchObject({ status: 3, cases: [{ change: 'unreached' }] });
});

const racingAtLane4 = `enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_invocation_id) lane: u32) {
  if lane == 4 { out = i; }
}`;

/** Gives the change and the note of the one case of two runs. */
function changeIn(cli, before: string, after: string) {
  const store = new RunStore(cli.home);
  const [{ change, note }] = compareRuns(store.read(before), store.read(after)).cases;
  store.close();
  return note ? `${change}: ${note}` : change;
}

test('a failure at a subgroup size, or in an order, is fixed only by a run that tries it', async () => {
  // Two subgroups have a lane 4 only at sizes 8 and 16.
  const cli = cliWith({ 'k.wgsl': racingAtLane4, 'k.lanescope.json': '{"dispatch": 1}' });
  const idOf = async (...args: string[]) => (await cli.json(args[0], 'k.wgsl', ...args.slice(1))).run;
  const at = (size: number, ...more: string[]) =>
    idOf('run', '--on', 'reference', '--subgroup-size', String(size), ...more);
  const checked = await idOf('check');
  for (const blind of [await idOf('run', '--on', 'reference'), await idOf('check', '--subgroup-size', '4')]) {
    expect(changeIn(cli, checked, blind)).toMatch(/^unchecked: .* did not try subgroup sizes 8, 16, so/);
    expect(changeIn(cli, blind, checked)).toMatch(/^found: .* did not try subgroup sizes 8, 16\./);
  }
  const [at8, reversed] = [await at(8), await at(8, '--reverse-workgroups')];
  expect(changeIn(cli, at8, await at(4))).toMatch(/^unchecked: .* subgroup size 8,/);

  const trend = (await cli.run('trend', 'k.wgsl')).text;
  expect(trend).toMatch(
    /check, every subgroup size .*\n.* run, subgroup size 32 .*\n.* check, subgroup size 4 /,
  );
  expect(trend, 'another size is no edit').not.toContain('edited');
  expect((await cli.run('rerun', checked, '--on', 'gpu')).text).toContain('A check always runs on');
  const moved = await cli.json('rerun', await at(128), '--on', 'gpu');
  expect(moved.counts, "the reference's size stays behind").toEqual({ unchecked: 1 });

  writeFileSync(join(cli.folder, 'k.wgsl'), racingAtLane4.replace('lane == 4', 'lane == 4 && i == 4'));
  const mended = await at(8);
  expect((await cli.run('trend', 'k.wgsl')).text.match(/edited/g)).toHaveLength(1);
  expect(changeIn(cli, at8, mended)).toBe('fixed');
  expect(changeIn(cli, mended, checked)).toBe('broke');
  expect(changeIn(cli, checked, mended)).toMatch(/^unchecked: .* subgroup size 16,/);
  expect(changeIn(cli, reversed, mended)).toMatch(/^unchecked: .* workgroups from last to first,/);
  expect(changeIn(cli, checked, await idOf('check'))).toBe('fixed');
  writeFileSync(join(cli.folder, 'k.wgsl'), shifting('workgroupBarrier();'));
  expect(changeIn(cli, checked, await at(4)), 'without subgroups, one size stands for all').toBe('fixed');
});

test("a sweep's values are stored one by one, and one that failed is fixed only by a sweep that has it", async () => {
  const writing = (value: string) => `override N = 1u;
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(N) fn main(@builtin(local_invocation_index) i: u32) { if i == 0 { out = ${value}; } }`;
  const cli = cliWith({ 'k.wgsl': writing('N'), 'k.lanescope.json': '{"dispatch": 1}' });
  const sweep = async (values: string) =>
    (await cli.json('bench', 'k.wgsl', '--repeats', '1', '--sweep', `N=${values}`)).run;
  const [first, refused] = [await sweep('1,2'), await sweep('0,1')];
  writeFileSync(join(cli.folder, 'k.wgsl'), writing('N * N'));
  const squared = await sweep('2,3');
  expect(changeIn(cli, refused, first)).toMatch(/^unchecked: .* did not try N=0,/);
  const { text } = await cli.run('compare', first, squared);
  expect(text).toMatch(
    /N=2: .* changed values\n +N=3: only in the later run\n +N=1: only in the earlier run/,
  );
  for (const command of ['runs', 'rerun'])
    expect((await cli.run(command, squared)).text).toMatch(/N=2: [\d.]+ .?s/);
  expect((await cli.run('runs')).text).toContain('; benchmark');
});

test("a folder's run hashes its large buffers, names no folder above its own, and offers its sweeps", async () => {
  const setup = JSON.stringify({ dispatch: 1, sweep: { overrides: { N: [1, 2] } } });
  const cli = cliWith({ 'client/one/k.wgsl': filling(1), 'client/one/k.lanescope.json': setup });
  const folder = join(cli.folder, 'client/one');
  await cli.run('test', folder, '--on', 'gpu');
  writeFileSync(join(folder, 'k.wgsl'), filling(1).replace('1 + N', 'N * 2'));
  expect(await cli.json('test', folder, '--on', 'gpu')).toMatchObject({ title: 'one' });
  expect((await cli.json('compare', 'latest')).cases).toMatchObject([
    { id: 'k.wgsl?N=2', change: 'values' },
    { id: 'k.wgsl?N=1', change: 'kernel' },
  ]);
  await cli.run('rerun', 'latest', 'k.wgsl?N=1');
  expect((await cli.run('compare', 'latest~1')).text).toContain('1 not run, 1 unchanged.');
  await cli.run('delete', 'latest');
  expect((await cli.run('trend', 'client/one/k.wgsl')).text).toContain(
    "'client/one/k.wgsl?N=1', 'client/one/k.wgsl?N=2'",
  );

  rmSync(join(folder, 'k.lanescope.json'));
  mkdirSync(join(folder, 'k.lanescope.json'));
  const checked = await cli.json('check', folder);
  expect(checked).toMatchObject({ title: 'check of one', cases: [{ id: 'one/k.wgsl', verdict: 'error' }] });
  expect(JSON.stringify(checked)).not.toContain('client');
  const broken = await cli.json('compare', 'latest~1');
  expect(broken).toMatchObject({ status: 1, cases: [{ change: 'broke' }, { change: 'broke' }] });
});

test("a comparison's report says why a new test fails, and the runs are titled by what they did", async () => {
  const setup = '{"dispatch": 1}';
  const cli = cliWith({
    'package.json': '{"name": "sorter"}',
    'a.wgsl': filling(1),
    'a.lanescope.json': setup,
  });
  const first = await cli.json('test', '.', '--on', 'gpu');
  writeFileSync(join(cli.folder, 'new.wgsl'), shifting(''));
  writeFileSync(join(cli.folder, 'new.lanescope.json'), setup);
  const second = await cli.json('test', '.');
  await cli.run('compare', first.run, second.run, '--report', 'r.html');
  const report = cli.read('r.html').toString();
  expect(report).toContain(`id="case-${second.run}-1"`);
  expect(report).toMatch(/<td>(?:(?!<\/td>).)*new.wgsl(?:(?!<\/td>).)*tile.* is written by/);

  for (const task of ['check', 'profile']) await cli.run(task, 'new.wgsl');
  const titles = (await cli.json('runs')).runs.map(({ title }) => title);
  expect(titles).toEqual(['profile of new.wgsl', 'check of new.wgsl', 'sorter', 'sorter']);
});

test("a ? in a file's path starts no sweep", async () => {
  const cli = cliWith({ 'a?/b?x=1.wgsl': filling(1), 'a?/b?x=1.lanescope.json': '{"dispatch": 1}' });
  await cli.run('test', '.', '--on', 'gpu');
  await cli.run('run', 'a?/b?x=1.wgsl', '--on', 'gpu');
  const { cases } = await cli.json('trend', 'a?/b?x=1.wgsl', '--report', 'r.html');
  expect(cases.map(({ id }) => id)).toEqual(['a?/b?x=1.wgsl', 'b?x=1.wgsl']);
  expect(cli.read('r.html').toString()).toContain('b?x=1.wgsl across 2 runs');
});

test('History lists a card once, and either of its names finds all of its runs', () => {
  const store = openStore();
  for (const name of ['NVIDIA H200', 'nvidia-h200', 'nvidia-h100'])
    store.append(newRun('k', { ...referenceAdapter(), name }), []);
  expect(store.status().adapters).toEqual(['nvidia-h100', 'nvidia-h200']);
  for (const text of ['NVIDIA H200', 'nvidia-h200', 'nv*200'])
    for (const filter of [{ adapter: text }, { text }]) expect(store.search.list(filter, 9)).toHaveLength(2);
  expect(store.search.list({ adapter: '()' }, 9)).toEqual([]);
});

test('an import says when it takes over a name, and no run can be named "latest"', async () => {
  const cli = cliWith();
  cpSync('tests/frozen/version-1/runs.lanescope', join(cli.folder, 'old.lanescope'));
  const store = new RunStore(cli.home);

  const mine = { ...newRun('mine', referenceAdapter()), createdAt: '2001-01-01T00:00:00.000Z' };
  store.append(mine, []);
  for (const name of ['latest', 'Latest~1'])
    expect(() => store.annotate(mine.id, { name })).toThrow('Choose another name');
  store.annotate(mine.id, { name: 'wrong', pinned: true });
  store.close();
  const { text } = await cli.run('import', 'old.lanescope');
  expect(text.match(/The name .*/g)).toEqual([
    expect.stringMatching(`"wrong" now means .* meant run ${mine.id}`),
  ]);
  expect(text).toMatch(/added +wrong \(/);

  const newer = keep(openStore(cli.home), [await tripled()]);
  openStore(cli.home).annotate(newer, { name: 'wrong' });
  expect((await cli.run('import', 'old.lanescope')).text).toContain(`"wrong" still means run ${newer}`);
});
