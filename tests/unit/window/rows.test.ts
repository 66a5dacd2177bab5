import { renameSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { answering, eventually, windowWith } from '../../support/window';
import { newRun } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { RunStore } from '@main/store/run-store';
import { call } from '@renderer/host/api';
import { useAnnotation } from '@renderer/state/annotation';
import { check } from '@renderer/state/check';
import { useFolders } from '@renderer/state/folders';
import { useHistory } from '@renderer/state/history';
import { useOverview } from '@renderer/state/overview';
import { caveatOf } from '@renderer/state/row-result';
import { describeTarget, otherTargetOf, runAgain } from '@renderer/state/run-again';
import { useRunner } from '@renderer/state/runner';
import { close, save } from '@renderer/state/save-files';
import { useSession } from '@renderer/state/session';
import { openRow } from '@renderer/state/tab-rows';
import { useTabs } from '@renderer/state/tabs';

const storing = (value: string, size = 1) => `override N = 1u;
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(${size}) fn main(@builtin(local_invocation_index) i: u32) { out = ${value}; }`;
const setup = (more = {}) => JSON.stringify({ dispatch: 1, expect: [{ buffer: 'out', values: 1 }], ...more });

async function folderWith(files) {
  const window = await windowWith(files);
  const folder = window.pathOf('');
  await useFolders().open(folder);
  return {
    ...window,
    runFolder: () => useFolders().run(folder, 'folder'),
    write: (name, text) => writeFileSync(window.pathOf(name), text),
    row(id = 'k.wgsl') {
      const result = useFolders().latest.get(`${folder}/${id}`);
      return result && [result.verdict, caveatOf(result)].filter(Boolean).join(', ');
    },
    /** A second connection, as the command line has. */
    otherStore() {
      const store = new RunStore(window.home);
      onTestFinished(() => store.close());
      return store;
    },
  };
}

test('a run that looks for no faults turns no row green', async () => {
  const racing = storing('min(i, 1u)', 4);
  const { open, row, runFolder } = await folderWith({ 'k.wgsl': racing, 'k.lanescope.json': setup() });
  await runFolder();
  expect(row()).toBe('fail');
  const tab = await open('k.wgsl');
  const unchecked = async () => {
    const { result } = (await useRunner().run(tab))!;
    const request = { ...result.request, noCheck: true };
    await useHistory().record(newRun('k.wgsl', referenceAdapter()), [
      { ...result, verdict: 'pass', problems: [], request },
    ]);
    await useFolders().refresh();
  };
  await unchecked();
  expect(row()).toBe('fail');

  tab.files['k.wgsl'].edit(storing('1'));
  await unchecked();
  await eventually(row).toBe('pass, not checked');
  await runFolder();
  expect(row()).toBe('pass');
});

test("Run again keeps a run's subgroup size, and offers the status bar's", async () => {
  const sizing = `enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main(@builtin(subgroup_size) size: u32) { out = size / 4; }`;
  const { open } = await folderWith({ 'k.wgsl': sizing, 'k.lanescope.json': setup() });
  const { preferences } = useSession();
  preferences.referenceSize = 8;
  const { header } = (await useRunner().run(await open('k.wgsl')))!;
  const run = await call('readRun', { run: header.id });
  expect(otherTargetOf(run)).toBeUndefined();

  preferences.referenceSize = 4;
  const again = async (target?) => {
    await runAgain(run.id, target);
    return useOverview().subject.comparison.cases[0].after;
  };
  expect(await again()).toMatchObject({ verdict: 'fail', scope: { sizes: { tried: [8] } } });
  expect(describeTarget(otherTargetOf(run)!)).toBe('the reference at size 4');
  expect(await again(otherTargetOf(run))).toMatchObject({
    verdict: 'pass',
    scope: { sizes: { tried: [4] } },
  });
});

test('a row stands for the files as they are, and a tab takes the result of the folder', async () => {
  const { open, row, runFolder, write } = await folderWith({
    'k.wgsl': storing('2'),
    'k.lanescope.json': setup({ buffers: { out: { input: '@in.csv' } } }),
    'in.csv': '7',
  });
  await runFolder();
  const discarded = await open('k.wgsl');
  discarded.files['k.wgsl'].edit(storing('1'));
  await eventually(row).toBe('fail, edited since');
  await useRunner().run(discarded);
  await eventually(row).toBe('pass');
  await answering(close(discarded), 'Discard');
  await eventually(row).toBe('fail');

  write('k.wgsl', storing('1'));
  write(
    'k.lanescope.json',
    setup({ buffers: { out: { mapping: { order: 'global', count: 2 }, input: '@in.csv' } } }),
  );
  await eventually(row).toBe('pass');
  write('in.csv', '8');
  await eventually(row).toBe('pass, edited since');

  const tab = await open('k.wgsl');
  await useRunner().run(tab);
  write('k.wgsl', storing('3'));
  await runFolder();
  await eventually(() => [tab.outcome!.result.verdict, tab.isStale]).toEqual(['fail', false]);
});

test('a combination wins over a setting that names its override otherwise, in Run and in Check', async () => {
  const { pathOf } = await folderWith({
    'k.wgsl': `@id(7) ${storing('N')}`,
    'k.lanescope.json': setup({ overrides: { N: 1 }, sweep: { overrides: { 7: [1, 2] } } }),
  });
  await openRow(pathOf('k.wgsl'), '?7=2');
  const tab = useTabs().active!;
  expect((await useRunner().run(tab))!.result).toMatchObject({ id: 'k.wgsl?7=2', verdict: 'fail' });
  tab.combination = '?7=1';
  await check(tab);
  expect(tab.outcome!.result).toMatchObject({ id: 'k.wgsl?7=2', verdict: 'fail' });
});

test("a combination's row opens the file, whose runs are of that combination", async () => {
  const sweep = setup({ sweep: { overrides: { N: [1, 2] } } });
  const { pathOf, read, reload, row, write } = await folderWith({
    'k.wgsl': storing('N'),
    'k.lanescope.json': sweep,
  });
  const rows = () => [1, 2].map((value) => row(`k.wgsl?N=${value}`));
  const run = async () => (await useRunner().run(useTabs().active!))!.result;
  await openRow(pathOf('k.wgsl'), '?N=2');
  expect(await run()).toMatchObject({ id: 'k.wgsl?N=2', verdict: 'fail' });
  await eventually(rows).toEqual([undefined, 'fail']);

  await openRow(pathOf('k.wgsl'), '?N=1');
  expect(useTabs().active!.outcome).toBeUndefined();
  await openRow(pathOf('k.wgsl'), '?N=2');
  expect(useTabs().active!.outcome!.result.id).toBe('k.wgsl?N=2');
  await reload();
  await useFolders().refresh();
  write('k.wgsl', storing('N - 1'));
  expect(await run()).toMatchObject({ id: 'k.wgsl?N=2', verdict: 'pass' });
  await eventually(rows).toEqual([undefined, 'pass']);

  const tab = useTabs().active!;
  tab.files['k.wgsl'].edit(storing('1'));
  await save(tab);
  expect([read('k.wgsl'), read('k.lanescope.json')]).toEqual([storing('1'), sweep]);
  tab.files[tab.setupFile].edit(setup());
  await expect(run()).rejects.toThrow('no combination N=2');
});

test("the command line's runs, notes and deletions reach an open window", async () => {
  const { open, otherStore, row } = await folderWith({ 'k.wgsl': storing('1'), 'k.lanescope.json': setup() });
  const [history, store, tab] = [useHistory(), otherStore(), await open('k.wgsl')];
  const { header, result } = (await useRunner().run(tab))!;
  const note = useAnnotation(() => history.runs.find(({ id }) => id === header.id), 'note');
  await eventually(row).toBe('pass');
  for (const text of ['f', 'fi', 'first']) note.text = text;
  expect(note.text).toBe('first');
  await eventually(() => store.readHeader(header.id).note).toBe('first');
  store.annotate(header.id, { note: 'second' });
  await eventually(() => note.text).toBe('second');

  const failOn = (name) => {
    const run = newRun('k.wgsl', { ...header.adapter, name });
    store.append(run, [{ ...result, verdict: 'fail' }]);
    return run.id;
  };
  failOn('cpu-reference-2');
  await eventually(() => history.runs.length).toBe(2);
  await useFolders().refresh();
  expect(row()).toBe('pass');
  const failed = failOn('cpu-reference');
  await eventually(() => [row(), tab.lastRun?.run]).toEqual(['fail', failed]);
  store.delete([failed]);
  await eventually(() => [row(), tab.lastRun, history.runs.length]).toEqual(['pass', undefined, 2]);
  expect((await call('listRuns', { filter: {}, limit: 1 }))[0].file).toBe(result.identity!.local);
});

test('a folder that has been moved away says so', async () => {
  const { pathOf } = await windowWith({ 'a/k.wgsl': storing('1'), 'a/k.lanescope.json': setup() });
  await useFolders().open(pathOf('a'));
  expect(useFolders().all[0].fault).toBeUndefined();
  renameSync(pathOf('a'), pathOf('b'));
  await eventually(() => useFolders().all[0].fault).toContain('cannot be listed');
});
