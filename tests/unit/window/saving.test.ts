import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { watch } from 'vue';
import { answering, eventually, notices, windowWith } from '../../support/window';
import { SetupDraft } from '@renderer/setup/setup-draft';
import { loadTab } from '@renderer/state/assemble';
import { perform } from '@renderer/state/commands';
import { useFolders } from '@renderer/state/folders';
import { forgetFile, reload } from '@renderer/state/follow-disk';
import { keepExpected } from '@renderer/state/keep-expected';
import { usePrompts } from '@renderer/state/prompts';
import { useRunner } from '@renderer/state/runner';
import { close, save, saveAs } from '@renderer/state/save-files';
import { useSession } from '@renderer/state/session';
import { Tab } from '@renderer/state/tab';
import { qualifierOf } from '@renderer/state/tab-qualifier';
import { useTabs } from '@renderer/state/tabs';

const FILES = {
  'k.wgsl': `#include "lib.wgsl"
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main() { out[0] += gain; }`,
  'k.lanescope.json': `{ "dispatch": 1, "buffers": { "out": { "input": "@in.csv" } },
  "expect": [{ "buffer": "out", "values": [12] }] }`,
  'lib.wgsl': 'const gain = 2u;',
  'in.csv': '10\n',
};
const EDITS = {
  'k.lanescope.json': FILES['k.lanescope.json'].replace('12', '13'),
  'lib.wgsl': 'const gain = 3u;',
};

const verdictOf = async (tab) => (await useRunner().run(tab))?.result.verdict;

async function project() {
  const window = await windowWith(
    Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`old/${name}`, text])),
  );
  const tab = await window.open('old/k.wgsl');
  await loadTab(tab);
  const contents = (folder: string) =>
    Object.fromEntries(
      readdirSync(window.pathOf(folder)).map((name) => [name, window.read(`${folder}/${name}`)]),
    );
  return { ...window, tab, contents };
}

test.each([
  ['a new folder', 'copy', []],
  ['the renamed folder', 'new', ['Overwrite']],
  ['the same path', 'old', []],
])('after its folder is renamed, Save As to %s writes all that the tab has', async (_, folder, answers) => {
  const { tab, pathOf, contents } = await project();
  for (const [name, text] of Object.entries(EDITS)) tab.files[name].edit(text);
  renameSync(pathOf('old'), pathOf('new'));
  await expect(verdictOf(tab)).rejects.toThrow('gone from disk');
  expect(await answering(saveAs(tab), pathOf(`${folder}/k.wgsl`), ...answers)).toBe(true);
  expect(contents(folder)).toEqual({ ...FILES, ...EDITS });
  expect([tab.isEdited, tab.goneFiles, await verdictOf(tab)]).toEqual([false, [], 'pass']);
});

test('a setup and data that are gone outlive a run and a new mapping, and closing asks about them', async () => {
  const { tab, pathOf, contents } = await project();
  for (const name of ['k.lanescope.json', 'in.csv']) rmSync(pathOf(`old/${name}`));
  await verdictOf(tab);
  await answering(close(tab), undefined);
  expect(useTabs().all).toEqual([tab]);
  SetupDraft.of(tab).set(['buffers', 'out', 'mapping'], { order: 'global' });
  await answering(close(tab), 'Save As', pathOf('copy/k.wgsl'));
  expect(contents('copy')).toEqual({
    ...FILES,
    'k.lanescope.json': expect.stringContaining('"values": [12]'),
  });
});

test('closing asks about data that only the tab has, until the setup no longer names it', async () => {
  const { tab, pathOf } = await project();
  rmSync(pathOf('old/in.csv'));
  await loadTab(tab);
  await answering(close(tab), undefined);
  writeFileSync(pathOf('old/k.lanescope.json'), '{}');
  await verdictOf(tab);
  await close(tab);
  expect(useTabs().all).toEqual([]);
});

test.each(['{ "buffers": { "out": { "input": "@in.csv", "length": -1 } } }', '{ "dispatch": '])(
  'Save As writes a faulty setup as it is: %s',
  async (text) => {
    const { tab, pathOf, contents } = await project();
    tab.files[tab.setupFile].edit(text);
    await answering(saveAs(tab), pathOf('copy/k.wgsl'));
    expect(contents('copy')).toEqual({ ...FILES, 'k.lanescope.json': text });
  },
);

test('Save As asks about, and replaces, a file that differs only in its last bytes', async () => {
  const { tab, pathOf, read } = await project();
  tab.files['lib.wgsl'].edit('const gain = 2u; //');
  writeFileSync(pathOf('lib.wgsl'), 'const gain = 2u;   ');
  await answering(saveAs(tab), pathOf('k.wgsl'), 'Overwrite');
  expect(read('lib.wgsl')).toBe('const gain = 2u; //');
});

test.each([
  ['after one that is missing', '#include "typo.wgsl"\n#include "lib/a.wgsl"'],
  ['after a faulty directive', '#if\n#include "lib/a.wgsl"'],
  ['in a branch that is off', '#ifdef FAST\n#include "lib/a.wgsl"\n#endif'],
  ['under an @if', '@if(FAST) import package::lib::{a::f};\n@if(FAST) const c = f();'],
  ['by a path, after a fault', '#if\nimport package::lib;\nfn g( { lib::a::f(); }'],
])('Save As copies a source that is named %s, and those that it names', async (_, text) => {
  const { open, pathOf } = await windowWith({
    'old/k.wgsl': `// #include "lib/unused.wgsl"\n${text}`,
    'old/lib/a.wgsl': '#include "b.wgsl"\nimport package::lib::c::h;',
    'old/lib/b.wgsl': '#include "a.wgsl"',
    'old/lib/c.wesl': 'fn h() {}',
    'old/lib/unused.wgsl': '',
  });
  await answering(saveAs(await open('old/k.wgsl')), pathOf('copy/k.wgsl'));
  expect([readdirSync(pathOf('copy/lib')), notices()]).toEqual([['a.wgsl', 'b.wgsl', 'c.wesl'], []]);
});

test('Save As names a source that it cannot copy, and a place that cannot take the copy', async () => {
  const { open, pathOf } = await windowWith({
    'p/src/k.wgsl': '#ifdef FAST\n#include "../fast.wgsl"\n#endif',
    'p/fast.wgsl': '',
  });
  await answering(saveAs(await open('p/src/k.wgsl')), pathOf('copy/k.wgsl'));
  expect(notices()).toEqual([expect.stringContaining('The copy lacks ../fast.wgsl.')]);
  await useFolders().open(pathOf('p'));
  await expect(answering(saveAs(await open('p/src/k.wgsl')), pathOf('p/k.wgsl'))).rejects.toThrow(
    'The copy needs its own ../fast.wgsl, which would lie outside',
  );
});

const MANY = { 'f.lanescope.json': '{ "dispatch": 1, "elements": 32 }' };
const storing = (value: number) => `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main() { out[0] = ${value}; }`;

test('a copy has expected values of its own', async () => {
  const { open, pathOf } = await windowWith({ ...MANY, 'f.wgsl': storing(1) });
  const copy = await open('f.wgsl');
  await verdictOf(copy);
  await keepExpected(copy);
  await answering(saveAs(copy), pathOf('g.wgsl'));
  const original = await open('f.wgsl');
  original.files['f.wgsl'].edit(storing(2));
  expect(await verdictOf(original)).toBe('fail');
  await answering(keepExpected(original), 'Keep');
  expect([await verdictOf(original), await verdictOf(copy)]).toEqual(['pass', 'pass']);
});

const APPEND = `@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32, 4>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { out[atomicAdd(&count, 1u)] = i; }`;

test.each([
  ['Keep Only count', ['count']],
  ['Keep All', ['count', 'out']],
])('of an append, "%s" expects %j', async (answer, buffers) => {
  const { open, read } = await windowWith({
    'f.wgsl': APPEND,
    'f.lanescope.json': '{ "dispatch": 1, "buffers": { "count": { "input": "zeros" } } }',
  });
  const tab = await open('f.wgsl');
  await verdictOf(tab);
  await answering(keepExpected(tab), answer);
  expect(JSON.parse(read('f.lanescope.json')).expect.map(({ buffer }) => buffer)).toEqual(buffers);
});

test.each([
  ['enable subgroups;', 'subgroupAdd(1u)', 8],
  ['', '8u', undefined],
])("with `%s`, the values of `%s` are kept at the status bar's size %s", async (head, value, size) => {
  const { open, read } = await windowWith({
    'f.lanescope.json': '{ "dispatch": 1 }',
    'f.wgsl': `${head} @group(0) @binding(0) var<storage, read_write> out: array<u32, 16>;
      @compute @workgroup_size(16) fn main(@builtin(local_invocation_index) i: u32) { out[i] = ${value}; }`,
  });
  const tab = await open('f.wgsl');
  useSession().preferences.referenceSize = 8;
  await verdictOf(tab);
  await keepExpected(tab);
  expect(JSON.parse(read('f.lanescope.json')).subgroupSize).toBe(size);
  useSession().preferences.referenceSize = undefined;
  expect(await verdictOf(tab)).toBe('pass');
});

test('the output of a run that stopped after a pass is not kept', async () => {
  const setup = '{ "dispatch": 1, "passes": [{}, {}] }';
  const { open, read } = await windowWith({ 'f.lanescope.json': setup, 'f.wgsl': storing(1) });
  const tab = await open('f.wgsl');
  tab.stopAfter = 1;
  await verdictOf(tab);
  await expect(keepExpected(tab)).rejects.toThrow('This run stopped after pass 1.');
  expect(read('f.lanescope.json')).toBe(setup);
});

test('Reload changes the text once, so that one Undo reaches the edits', async () => {
  const { tab, pathOf } = await project();
  tab.files['lib.wgsl'].edit('// mine');
  writeFileSync(pathOf('old/lib.wgsl'), '// theirs');
  const texts: string[] = [];
  watch(
    () => tab.files['lib.wgsl'].text,
    (text) => texts.push(text),
  );
  await reload(tab, 'lib.wgsl');
  expect([texts, tab.isEdited]).toEqual([['// theirs'], false]);
});

test('a result is stale once an include comes to mean another file', async () => {
  const { open, pathOf } = await windowWith({
    'k.wgsl': FILES['k.wgsl'],
    'k.lanescope.json': '{ "dispatch": 1, "includeFolders": ["libs"] }',
    'libs/lib.wgsl': FILES['lib.wgsl'],
  });
  const tab = await open('k.wgsl');
  await verdictOf(tab);
  expect(tab.isStale).toBe(false);
  writeFileSync(pathOf('lib.wgsl'), EDITS['lib.wgsl']);
  await eventually(() => tab.isStale).toBe(true);
  await verdictOf(tab);
  expect(tab.isStale).toBe(false);
});

test('a run that misses an include is not marked as edited since', async () => {
  const { tab, pathOf } = await project();
  rmSync(pathOf('old/lib.wgsl'));
  expect([await verdictOf(tab), tab.isStale]).toEqual(['error', false]);
});

test('Keep as Expected asks before it replaces values that the setup does not name', async () => {
  const { open, read } = await windowWith({ ...MANY, 'f.wgsl': storing(1), 'f.out.expected.npy': 'mine' });
  const tab = await open('f.wgsl');
  await verdictOf(tab);
  await answering(keepExpected(tab), undefined);
  expect(read('f.out.expected.npy')).toBe('mine');
});

test('the floats of a struct are kept with a tolerance, and its integers exactly', async () => {
  const source = (x: number, id: number) => `struct Item { x: f32, id: u32 }
    @group(0) @binding(0) var<storage, read_write> out: Item;
    @compute @workgroup_size(1) fn main() { out = Item(bitcast<f32>(${0x3f800000 + x}u), ${id}); }`;
  const { open } = await windowWith({ 'f.wgsl': source(0, 7) });
  const tab = await open('f.wgsl');
  await verdictOf(tab);
  await keepExpected(tab);
  tab.files['f.wgsl'].edit(source(1, 7));
  expect(await verdictOf(tab)).toBe('pass');
  tab.files['f.wgsl'].edit(source(0, 8));
  expect(await verdictOf(tab)).toBe('fail');
});

test('a result follows its kernel to a new name', async () => {
  const { open, pathOf } = await windowWith({ ...MANY, 'f.wgsl': storing(1) });
  const tab = await open('f.wgsl');
  await verdictOf(tab);
  await answering(saveAs(tab), pathOf('g.wgsl'));
  tab.files['g.wgsl'].edit(storing(2));
  expect(tab.isStale).toBe(true);
  tab.files['g.wgsl'].edit(storing(1));
  await keepExpected(tab);
  expect(readdirSync(pathOf('')).filter((name) => name.endsWith('.npy'))).toEqual(['g.out.expected.npy']);
});

test.each(Object.entries(EDITS))('Forget It asks before it drops the edits to %s', async (name, text) => {
  const { tab, pathOf } = await project();
  tab.files[name].edit(text);
  rmSync(pathOf(`old/${name}`));
  await verdictOf(tab);
  await answering(forgetFile(tab, name), undefined);
  expect(tab.files[name].text).toBe(text);
  await answering(forgetFile(tab, name), 'Discard');
  expect([tab.goneFiles, tab.isEdited]).toEqual([[], false]);
});

test('a folder that is renamed back is no longer gone', async () => {
  const { tab, pathOf } = await project();
  await verdictOf(tab);
  renameSync(pathOf('old'), pathOf('new'));
  await eventually(() => tab.goneFiles).toHaveLength(3);
  renameSync(pathOf('new'), pathOf('old'));
  await eventually(() => [tab.goneFiles, tab.isStale]).toEqual([[], false]);
});

test.each(['k.wgsl', 'k.lanescope.json', 'lib.wgsl'])(
  '%s does not run once it is no text on disk, and is overwritten only on request',
  async (name) => {
    const { tab: first, pathOf, reload } = await project();
    const latin = Buffer.from('// café', 'latin1');
    await verdictOf(first);
    writeFileSync(pathOf(`old/${name}`), latin);
    await eventually(() => first.isStale).toBe(true);
    await expect(verdictOf(first)).rejects.toThrow(`${name} is neither UTF-8`);

    await reload();
    const [tab] = useTabs().all;
    expect([tab.files[name].fault, notices()]).toEqual([expect.stringContaining('UTF-8'), []]);
    tab.files[name].edit(`${FILES[name]}\n`);
    expect(await answering(save(tab), undefined)).toBe(false);
    expect(readFileSync(pathOf(`old/${name}`))).toEqual(latin);
    await answering(save(tab), 'Overwrite');
    expect(await verdictOf(tab)).toBe('pass');
  },
);

test('a run reads what another editor has just saved', async () => {
  const { tab, pathOf } = await project();
  writeFileSync(pathOf('old/lib.wgsl'), EDITS['lib.wgsl']);
  expect([await verdictOf(tab), tab.isStale]).toEqual(['fail', false]);
  writeFileSync(pathOf('old/k.lanescope.json'), EDITS['k.lanescope.json']);
  expect([await verdictOf(tab), tab.isStale]).toEqual(['pass', false]);
});

test('other data makes a result stale, and another mapping does not', async () => {
  const { tab, pathOf } = await project();
  tab.files['lib.wgsl'].edit(EDITS['lib.wgsl']);
  expect(await verdictOf(tab)).toBe('fail');
  const messages = () => tab.problems.map(({ message }) => message);
  const before = messages();
  SetupDraft.of(tab).set(['buffers', 'out', 'mapping'], { order: 'global', count: 2 });
  expect([tab.isStale, messages()]).toEqual([false, before]);
  writeFileSync(pathOf('old/in.csv'), '11\n');
  await eventually(() => tab.isStale).toBe(true);
  writeFileSync(pathOf('old/in.csv'), FILES['in.csv']);
  await eventually(() => tab.isStale).toBe(false);
  SetupDraft.of(tab).set(['dispatch'], 2);
  expect(tab.isStale).toBe(true);
});

test("an action's error goes at the next command, and a standing one stays", async () => {
  await windowWith();
  usePrompts().tell({ text: 'Two texts', isError: true });
  usePrompts().complain(new Error('No replay'));
  expect(notices()).toHaveLength(2);
  await perform('newKernel');
  expect(notices()).toEqual(['Two texts']);
});

test('a missing include is named once', async () => {
  const { tab, pathOf } = await project();
  rmSync(pathOf('old/lib.wgsl'));
  const { result } = (await useRunner().run(tab))!;
  expect(result.problems[0].message).toMatch(/^lib.wgsl was not found\. /);
});

test('tabs of one name are told apart', () => {
  const origins = [
    { kind: 'file', path: '/a/src/k.wgsl' },
    { kind: 'file', path: '/b/src/k.wgsl' },
    { kind: 'file', path: '/b/old/k.wgsl' },
    { kind: 'run', caseId: '#3 k', run: 'abcdef012345', position: 0 },
  ] as const;
  const tabs = origins.map((origin) => new Tab({ origin, file: 'k.wgsl', documents: {} }));
  expect(tabs.map((tab) => qualifierOf(tab, tabs))).toEqual(['a/src', 'b/src', 'old', '#3 of run abcdef']);
  expect(qualifierOf(tabs[0], [tabs[0]])).toBeUndefined();
});
