import { expect, test } from 'vitest';
import { eventually, notices, windowWith } from '../../support/window';
import { call } from '@renderer/host/api';
import { useAnnotation } from '@renderer/state/annotation';
import { check } from '@renderer/state/check';
import { useFolders } from '@renderer/state/folders';
import { useHistory } from '@renderer/state/history';
import { useRunner } from '@renderer/state/runner';
import { useTabs } from '@renderer/state/tabs';

const SOURCE = `@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main() { out = 1; }`;

async function runsOf(...names: string[]) {
  const tab = await (await windowWith({ 'k.wgsl': SOURCE })).open('k.wgsl');
  const ids: string[] = [];
  for (const name of names) {
    ids.push((await useRunner().run(tab))!.header.id);
    await useHistory().annotate(ids.at(-1)!, { name });
  }
  return ids;
}

test('a selected run stays selected when a search does not list it', async () => {
  const [baseline, mine] = await runsOf('baseline', 'mine');
  const history = useHistory();
  history.selected = [mine];
  history.filter = { text: 'baseline' };
  await eventually(() => history.runs.map(({ id }) => id)).toEqual([baseline]);
  history.selected = [mine, baseline];
  await history.annotate(baseline, { name: 'r' });
  expect([history.runs, history.chosen.map(({ name }) => name)]).toEqual([[], ['mine', 'r']]);
});

test('a name that is refused leaves the name from before the edit', async () => {
  const [run] = await runsOf('first');
  const name = useAnnotation(() => useHistory().runs[0], 'name');
  const stored = async () => (await call('readRun', { run })).name;
  for (const text of ['baseline', 'lates', 'latest']) {
    name.text = text;
    if (text !== 'latest') await eventually(stored).toBe(text);
    if (text === 'baseline') name.finish();
  }
  await eventually(notices).toEqual([expect.stringContaining('Choose another name')]);
  await eventually(stored).toBe('baseline');
});

test('an automatic run replaces the last one, whatever ran between them', async () => {
  const tab = await (await windowWith({ 'k.wgsl': SOURCE })).open('k.wgsl');
  await useRunner().run(tab, { isAutomatic: true });
  await check(tab);
  await useRunner().run(tab, { isAutomatic: true });
  expect(useHistory().runs.map(({ title }) => title)).toEqual(['k.wgsl', 'check of k.wgsl']);
});

test('a reopened case whose setup could not be read keeps its error until it is edited', async () => {
  const { pathOf } = await windowWith({ 'k.wgsl': SOURCE, 'k.lanescope.json': '{"bufers": {}}' });
  await useFolders().open(pathOf(''));
  await useFolders().run(pathOf(''), 'folder');
  const [{ id }] = await call('listRuns', { filter: {}, limit: 1 });
  await useHistory().openCase(id, 0);
  const tab = useTabs().active!;
  const run = async () => (await useRunner().run(tab))!.result;
  expect(await run()).toMatchObject({ verdict: 'error', summary: expect.stringContaining('bufers') });
  tab.files[tab.setupFile].edit('{"expect": [{"buffer": "out", "values": 1}]}');
  expect(await run()).toMatchObject({ verdict: 'pass', isEdited: true });
});
