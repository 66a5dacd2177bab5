import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../../support/folder';
import { answering, eventually, notices, settled, windowWith } from '../../support/window';
import { fileRowsOf } from '@renderer/sidebar/file-tree';
import { loadTab } from '@renderer/state/assemble';
import { useFolders } from '@renderer/state/folders';
import { useRunner } from '@renderer/state/runner';
import { close, save, saveAs, write } from '@renderer/state/save-files';
import { useSession } from '@renderer/state/session';
import { useTabs } from '@renderer/state/tabs';

const kernelWith = (include = 'lib.wgsl') => `#include "${include}"
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main() { out[0] += gain; }`;
const SETUP = '{ "dispatch": 1, "elements": 1, "expect": [{ "buffer": "out", "values": [2] }] }';
const [LIB, OTHER_LIB] = ['const gain = 2u;', 'const gain = 3u;'];
const PROJECT = { 'k.wgsl': kernelWith(), 'k.lanescope.json': SETUP, 'lib.wgsl': LIB };

const verdictOf = async (tab) => (await useRunner().run(tab))?.result.verdict;
const textsOf = (name: string) => useTabs().all.map(({ files }) => files[name]?.text);

test('a kernel runs the unsaved text of an include, in whichever tab that was typed', async () => {
  const { open } = await windowWith({ ...PROJECT, 'twin.wgsl': kernelWith() });
  const [kernel, lib] = [await open('k.wgsl'), await open('lib.wgsl')];
  expect(await verdictOf(kernel)).toBe('pass');
  lib.files['lib.wgsl'].edit(OTHER_LIB);
  expect(kernel.isStale).toBe(true);
  expect(await verdictOf(kernel)).toBe('fail');
  expect((await loadTab(await open('twin.wgsl'))).kernel.sources['lib.wgsl']).toBe(OTHER_LIB);
});

test("a folder's tests run unsaved text too", async () => {
  const { open, pathOf } = await windowWith(PROJECT);
  (await open('lib.wgsl')).files['lib.wgsl'].edit(OTHER_LIB);
  await useFolders().open(pathOf(''));
  await useFolders().run(pathOf(''), 'project');
  expect(useFolders().latest.get(`${pathOf('')}/k.wgsl`)?.verdict).toBe('fail');
});

test('closing asks only about edits that would be lost, and Discard reaches every tab', async () => {
  const { open } = await windowWith({ ...PROJECT, 'twin.wgsl': kernelWith() });
  const [kernel, twin, lib] = [await open('k.wgsl'), await open('twin.wgsl'), await open('lib.wgsl')];
  await Promise.all([kernel, twin].map((tab) => loadTab(tab)));
  lib.files['lib.wgsl'].edit(OTHER_LIB);
  await close(twin);
  await answering(close(lib), 'Discard');
  expect(textsOf('lib.wgsl')).toEqual([LIB]);
});

test('a file that is gone from disk is not run, and is written only on request', async () => {
  const { open, pathOf, read } = await windowWith(PROJECT);
  const tab = await open('k.wgsl');
  expect(await verdictOf(tab)).toBe('pass');
  renameSync(pathOf('lib.wgsl'), pathOf('moved.wgsl'));
  rmSync(pathOf('k.lanescope.json'));
  await eventually(() => [tab.files['lib.wgsl'].isGone, tab.files[tab.setupFile].isGone]).toEqual([
    true,
    true,
  ]);
  expect(tab.isStale).toBe(true);
  expect((await loadTab(tab)).kernel.setup).toEqual({});
  expect(await verdictOf(tab)).toBe('error');

  await save(tab);
  expect(readdirSync(pathOf(''))).toEqual(['k.wgsl', 'moved.wgsl']);
  await write(tab, 'lib.wgsl');
  expect(read('lib.wgsl')).toBe(LIB);
  writeFileSync(pathOf('k.lanescope.json'), SETUP);
  await eventually(() => tab.isStale && !tab.files[tab.setupFile].isGone).toBe(true);
  expect(await verdictOf(tab)).toBe('pass');
});

test('Save asks before it brings back an edited file that has just been deleted', async () => {
  const { open, pathOf } = await windowWith(PROJECT);
  const tab = await open('lib.wgsl');
  tab.files['lib.wgsl'].edit(OTHER_LIB);
  rmSync(pathOf('lib.wgsl'));
  expect(await answering(save(tab), undefined)).toBe(false);
  expect(existsSync(pathOf('lib.wgsl'))).toBe(false);
});

test('text that is typed after the host has stopped is warned of, and is there with the next host', async () => {
  const { open, stopHost, reload } = await windowWith(PROJECT);
  const tab = await open('lib.wgsl');
  await settled();
  stopHost();
  tab.files['lib.wgsl'].edit(OTHER_LIB);
  await eventually(notices).toContain('Lanescope has stopped.');
  await reload();
  expect(textsOf('lib.wgsl')).toEqual([OTHER_LIB]);
  await reload();
  expect(textsOf('lib.wgsl')).toEqual([OTHER_LIB]);
});

test.each([
  ['closes the tab', (tab) => close(tab), ['first']],
  ['moves a breakpoint', (tab) => tab.files['lib.wgsl'].toggleBreakpoint(1), ['first']],
  ['types too', (tab) => tab.files['lib.wgsl'].edit('second'), ['first', 'second']],
])("one window's unsaved text is kept when another %s", async (_, act, texts) => {
  const { open, openWindow, reload } = await windowWith(PROJECT);
  const first = await open('lib.wgsl');
  await settled();
  await openWindow();
  first.files['lib.wgsl'].edit('first');
  await settled();
  await act(useTabs().all[0]);
  await reload();
  expect(textsOf('lib.wgsl').sort()).toEqual(texts);
  await reload();
  expect(textsOf('lib.wgsl').sort()).toEqual(texts);
});

test('a window keeps its unsaved text, and its files, when another discards its copy', async () => {
  const { open, openWindow, turnToFirst, reload } = await windowWith(PROJECT);
  const first = await open('k.wgsl');
  first.files['k.wgsl'].edit(`${kernelWith()}\n`);
  await settled();
  await openWindow();
  await answering(close(useTabs().all[0]), 'Discard');
  turnToFirst();
  expect(await verdictOf(first)).toBe('pass');
  await reload();
  expect(textsOf('k.wgsl')).toEqual([`${kernelWith()}\n`]);
});

const WITH_DATA = { ...PROJECT, 'k.lanescope.json': '{ "fill": "@data/in.csv" }', 'data/in.csv': '1\n' };

test('Save As takes the sources and the data along', async () => {
  const { open, pathOf, read } = await windowWith(WITH_DATA);
  const tab = await open('k.wgsl');
  expect(await answering(saveAs(tab), pathOf('copy/mine.wgsl'))).toBe(true);
  expect(
    ['mine.wgsl', 'mine.lanescope.json', 'lib.wgsl', 'data/in.csv'].map((name) => read(`copy/${name}`)),
  ).toEqual(Object.values(WITH_DATA));
  expect([tab.path, tab.isEdited]).toEqual([pathOf('copy/mine.wgsl'), false]);
});

test('Save As writes nothing if it is cancelled, if a file cannot be reached, or if one cannot be written', async () => {
  const { open, pathOf } = await windowWith({
    ...WITH_DATA,
    'deep/up.wgsl': kernelWith('../lib.wgsl'),
    'taken/lib.wgsl': OTHER_LIB,
    'blocked/data': 'a file, where a folder is needed',
  });
  const [tab, away] = [await open('k.wgsl'), folderWith()];
  expect(await answering(saveAs(tab), pathOf('taken/k.wgsl'), undefined)).toBe(false);
  await expect(answering(saveAs(tab), pathOf('blocked/k.wgsl'))).rejects.toThrow('Nothing was saved');
  await useFolders().open(pathOf(''));
  await expect(answering(saveAs(await open('deep/up.wgsl')), `${away}/up.wgsl`)).rejects.toThrow(
    'Nothing was saved',
  );
  expect([pathOf('taken'), pathOf('blocked'), away].map((folder) => readdirSync(folder))).toEqual([
    ['lib.wgsl'],
    ['data'],
    [],
  ]);
  expect(tab.path).toBe(pathOf('k.wgsl'));
  expect(useSession().recent).toHaveLength(2);
});

test('a folder without setups opens as a tree of its kernels', async () => {
  const { pathOf } = await windowWith({
    'a.wgsl': '',
    'src/gpu/b.wgsl': '',
    'src/gpu/fx/c.wesl': '',
    'notes.md': '',
  });
  await useFolders().open(pathOf(''));
  expect(useSession().preferences.sidebar).toBe('files');
  const rows = fileRowsOf(useFolders().all[0].shaders, () => true);
  expect(rows.map(({ depth, label }) => `${depth} ${label}`)).toEqual([
    '0 src/gpu',
    '1 fx',
    '2 c.wesl',
    '1 b.wgsl',
    '0 a.wgsl',
  ]);
});

test('breakpoints follow their lines when another program changes the file, and outlive a reload', async () => {
  const { open, pathOf, reload } = await windowWith({ 'k.wgsl': 'a\nb\nc\nlet d = 1;' });
  const tab = await open('k.wgsl');
  for (const line of [2, 4]) tab.files['k.wgsl'].toggleBreakpoint(line);
  await new Promise((resolve) => setTimeout(resolve, 50));
  writeFileSync(pathOf('k.wgsl'), 'new\na\nb\nc\nnew\nlet d = 2;');
  await eventually(() => tab.breakpoints.map(({ line }) => line)).toEqual([3, 6]);
  await reload();
  expect(useTabs().all[0].breakpoints.map(({ line }) => line)).toEqual([3, 6]);
});

test('a file that another program adds to an open folder is listed by itself', async () => {
  const { pathOf } = await windowWith({ 'sub/a.wgsl': '' });
  const folders = useFolders();
  await folders.open(pathOf(''));
  writeFileSync(pathOf('sub/b.wgsl'), '');
  await eventually(() => folders.all[0].shaders).toEqual(['sub/a.wgsl', 'sub/b.wgsl']);
});
