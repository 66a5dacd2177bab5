// Files that each version of each format wrote. Never make them anew: a change of format adds a folder beside them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { readExport } from '@main/store/archive/read-export';
import { jobsOf, latestVerdicts } from '@main/store/catalog-runs';
import type { RunStore } from '@main/store/run-store';
import { RunUpgrade } from '@main/store/version-1';
import { compareRuns } from '@core/history/comparison/runs';
import { Timeline } from '@core/trace/timeline';
import { cliWith } from '../support/cli';
import { folderWith } from '../support/folder';
import { wordsAfter } from '../support/kernels';
import { openStore } from '../support/runs';

const frozen = (name: string) => readFileSync(`tests/frozen/version-1/${name}`);
/** What sample.wgsl leaves in `out`: its input, scaled, and three times its bias of 2. */
const sampleOutput = (factor: number) => [3, 1, 4, 1, 5, 9, 2, 6].map((value) => factor * value + 6);

function expectSampleRuns(store: RunStore) {
  const [traced, wrong, timed, catalog] = ['traced', 'wrong', 'timed', 'catalog'].map((name) =>
    store.read(store.search.resolve(name)),
  );
  expect(traced).toMatchObject({ note: 'A note.', pinned: true, cases: [{ verdict: 'pass' }] });
  const result = store.readCase(traced.id, 0);
  expect(result.kernel.sources['sample.wgsl']).toBe(frozen('sample.wgsl').toString());
  expect(wordsAfter(result)).toEqual(sampleOutput(10));
  const timeline = Timeline.of(result.traces![0]);
  expect(timeline.valuesAt(timeline.rows.length - 1, 2)).toMatchObject([{ scalars: [40] }]);

  expect(wrong.cases).toMatchObject([{ verdict: 'fail' }]);
  expect(wordsAfter(store.readCase(wrong.id, 0))).toEqual(sampleOutput(11));
  expect(store.readCase(timed.id, 0).timing?.total.samples).toHaveLength(10);
  expect(store.readCase(catalog.id, 1).litmus?.counts.forbidden).toBe(0);

  // These runs stored no request, and the catalog's did not say that it was one.
  const requests = [traced, wrong, timed, catalog].map(({ id }) => jobsOf(store, id)[0].request);
  expect(requests).toEqual([
    { task: 'trace', on: 'both', trace: { pass: 0, turn: 0, workgroup: 0 } },
    { task: 'run', on: 'both' },
    { task: 'run', on: 'gpu' },
    { task: 'catalog', on: 'gpu' },
  ]);
  const verdicts = latestVerdicts(store, catalog.adapter);
  expect(verdicts.sort((a, b) => a.position - b.position)).toEqual(catalog.cases);
}

test('a store of version 1 opens', () => {
  expectSampleRuns(openStore(folderWith({ 'runs.db': frozen('runs.db') })));
});

/** The store of version 1, after `sql` has changed it into another that this version could have left. */
function storeAfter(sql: string) {
  const folder = folderWith({ 'runs.db': frozen('runs.db') });
  const database = new Database(join(folder, 'runs.db'));
  database.exec(sql);
  database.close();
  return openStore(folder);
}

test.each([
  [
    'a check',
    'wrong',
    `UPDATE runs SET header = json_set(header, '$.options.isCheck', json('true'))`,
    { task: 'check' },
  ],
  [
    'a seed',
    'wrong',
    `UPDATE runs SET header = json_set(header, '$.options.permuteLanes', 7)`,
    { permuteLanes: 7 },
  ],
  [
    'a trace that the cap dropped',
    'traced',
    "DELETE FROM parts WHERE part = 'bulk'",
    { task: 'trace', on: 'both' },
  ],
])('%s in a store of version 1 moves into the request', (_, name, sql, request) => {
  const store = storeAfter(sql);
  const run = store.search.resolve(name);
  expect(store.readJob(run, 0).request).toMatchObject(request);
  expect(store.readHeader(run).options).toEqual({});
});

test('a damaged record in a store of version 1 costs only its own case', () => {
  const store = storeAfter(`UPDATE parts SET packed = x'c1'
    WHERE part = 'record' AND position = 0 AND run = (SELECT number FROM runs WHERE name = 'catalog')`);
  const run = store.search.resolve('catalog');
  expect(() => store.readCase(run, 0)).toThrow('is damaged');
  expect(store.readCase(run, 1).litmus?.counts.forbidden).toBe(0);
});

test('the ids of version 1 become identities, so that trends go on', () => {
  const store =
    storeAfter(`UPDATE runs SET header = json_set(header, '$.subject', 'c0ffee') WHERE name = 'wrong';
    UPDATE runs SET header = json_set(header, '$.subject', 'decaf') WHERE name = 'timed';
    UPDATE cases SET id = 'sub/' || id WHERE run = (SELECT number FROM runs WHERE name = 'traced');
    UPDATE cases SET id = 'edited ' || id WHERE run = (SELECT number FROM runs WHERE name = 'catalog')`);
  const { id, identity } = store.readCase(store.search.resolve('wrong'), 0);
  const points = store.tests.trend({ id, identity }, join('project', 'sub', id));
  expect(points.map(({ run }) => store.readHeader(run).name).sort()).toEqual(['traced', 'wrong']);

  const edited = store.readCase(store.search.resolve('catalog'), 0);
  expect(store.tests.trend({ id: edited.id })).toMatchObject([{ isEdited: true }]);
});

test('a folder run of version 1 pairs with a lone file only if one file had that name', () => {
  const store = storeAfter('');
  const lone = store.read(store.search.resolve('wrong'));
  const changesAgainst = (...ids: string[]) => {
    const cases = ids.map((id) => ({ ...lone.cases[0], id, identity: undefined, verdict: 'pass' as const }));
    return compareRuns({ ...lone, title: '.', cases }, lone).cases.map(({ change }) => change);
  };
  expect(changesAgainst('other.wgsl', 'sub/sample.wgsl')).toEqual(['broke']);
  expect(changesAgainst('sample.wgsl', 'sub/sample.wgsl')).toEqual(['added', 'removed', 'removed']);
});

test('an export of version 1 opens', () => {
  const store = openStore();
  store.adopt(readExport('runs.lanescope', frozen('runs.lanescope')));
  expectSampleRuns(store);
});

test('a setup of version 1 runs, and so does a run from a store of version 1', async () => {
  const files = ['sample.wgsl', 'sample.lanescope.json', 'input.json'].map((name) => [name, frozen(name)]);
  const cli = cliWith({ ...Object.fromEntries(files), 'home/runs.db': frozen('runs.db') });
  expect(await cli.json('run', 'sample.wgsl', '--save', 'out=out.json')).toMatchObject({ status: 0 });
  expect(JSON.parse(cli.read('out.json').toString())).toEqual(sampleOutput(10));

  const again = openStore(cli.home).readCase((await cli.json('rerun', 'traced')).run, 0);
  expect([wordsAfter(again), again.traces?.length]).toEqual([sampleOutput(10), 2]);
  expect((await cli.run('rerun', 'traced')).text).toContain('1 unchanged');
});

// verdicts.json is what the build that wrote these runs said of them.
const everyKind = (name: string) => readFileSync(`tests/frozen/version-1-every-kind/${name}`);
const OPENERS = {
  'a store': () => openStore(folderWith({ 'runs.db': everyKind('runs.db') })),
  'an export': () => {
    const store = openStore();
    store.adopt(readExport('runs.lanescope', everyKind('runs.lanescope')));
    return store;
  },
};

test.each(Object.entries(OPENERS))('every kind of run in %s of version 1 keeps its verdicts', (_, open) => {
  const store = open();
  const kept = store.search.list({}, 100).map(({ id, name, verdict }) => {
    const cases = store.read(id).cases.map(({ position }) => store.readCase(id, position));
    return [name, { verdict, cases: cases.map(({ id, verdict, summary }) => ({ id, verdict, summary })) }];
  });
  expect(Object.fromEntries(kept)).toEqual(JSON.parse(everyKind('verdicts.json').toString()));

  const first = (name: string) => store.readCase(store.search.resolve(name), 0);
  expect(wordsAfter(first('run'))).toEqual([0, 2, 4, 6, 8, 10, 12, 14]);
  expect(store.readHeader(store.search.resolve('check')).options).toEqual({});
  expect(first('reference').request.shuffleWorkgroups).toBe(3);
  const refused = jobsOf(store, store.search.resolve('folder')).filter(({ refusal }) => refusal);
  expect(refused.map(({ id }) => id)).toEqual(['unreadable.wgsl']);
  expect(first('profile').profile?.lines).toMatchObject([{ line: 5 }]);
  expect(first('bench').sweep?.points.map(({ value }) => value)).toEqual([2, 3]);
  expect(first('writer').traces?.[0].writers?.writes).toMatchObject([{ workgroup: 1, localIndex: 1 }]);
  expect(first('capture').dispatch).toMatchObject({ number: 1, kernel: 'root' });
  expect(first('capture-sampled').dispatch?.sample?.seed).toBe(1);
});

test('a check that the window recorded only in its title is read as a check', () => {
  const store = OPENERS['a store']();
  const run = store.search.resolve('check');
  const result = { ...store.readCase(run, 0), request: undefined };
  const taskUnder = (title: string) =>
    new RunUpgrade({ ...store.readHeader(run), title }).upgradeCase(result).request?.task;
  expect([taskUnder('check of racy.wgsl'), taskUnder('racy.wgsl')]).toEqual(['check', 'run']);
});

test('old cases that the catalog has changed since are a catalog run, unless one alone may be an edit', () => {
  const store = storeAfter('');
  const run = store.search.resolve('catalog');
  const result = { ...store.readCase(run, 1), request: undefined };
  result.kernel.sources[result.kernel.file] += '// Changed.';
  const upgrade = new RunUpgrade({ ...store.readHeader(run), options: {} });
  const afterOneMore = () => upgrade.upgradeCase(result) && upgrade.header().options?.isCatalog;
  expect([afterOneMore(), afterOneMore()]).toEqual([undefined, true]);
});

// The capture is of tests/programs/long-run.mjs, whose fortieth dispatch overruns its buffer.
const second = (name: string) => readFileSync(`tests/frozen/version-2/${name}`);

test.each(['runs.db', 'runs.lanescope'])('%s of version 2 opens, with the events of its capture', (name) => {
  const store = openStore(folderWith(name === 'runs.db' ? { [name]: second(name) } : {}));
  if (name !== 'runs.db') store.adopt(readExport(name, second(name)));
  expect(wordsAfter(store.readCase(store.search.resolve('run'), 0))).toEqual(sampleOutput(10));

  const capture = store.search.resolve('capture');
  expect(store.readCase(capture, 3)).toMatchObject({
    verdict: 'fail',
    dispatch: { number: 40, screening: { flagged: [0] } },
    problems: expect.arrayContaining([expect.objectContaining({ kind: 'out-of-bounds' })]),
  });
  expect(store.readLog(capture).events.filter(({ kind }) => kind === 'dispatch')).toHaveLength(40);
});

test('a recording of version 1 is checked', async () => {
  const cli = cliWith({ 'run.jsonl': gunzipSync(second('recording-1.jsonl.gz')) });
  expect(await cli.json('capture', '--from', 'run.jsonl')).toMatchObject({
    status: 1,
    findings: [{ kind: 'out-of-bounds', line: 4, dispatch: 40, host: { file: 'kit.mjs' } }],
    coverage: { complete: true },
  });
});

test('the cases of an old store learn what they looked for from their requests', () => {
  const store = storeAfter('');
  const [{ scope }] = store.read(store.search.resolve('wrong')).cases;
  expect(scope).toMatchObject({ work: 'run', found: ['values'] });
  const [name] = store.status().adapters;
  expect(store.search.list({ adapter: name.toUpperCase().replaceAll('-', ' ') }, 9)).toHaveLength(4);
});

// The capture is of a Python program that sums in two dispatches, with a barrier left out of the kernel on line 21.
const fourth = (name: string) => readFileSync(`tests/frozen/version-4/${name}`);

test.each(['runs.db', 'runs.lanescope'])('%s of version 4 opens, with its rerun and its replay', (name) => {
  const store = openStore(folderWith(name === 'runs.db' ? { [name]: fourth(name) } : {}));
  if (name !== 'runs.db') store.adopt(readExport(name, fourth(name)));
  const [folder, rerun, calls, replay] = ['folder', 'rerun', 'calls', 'replay'].map((run) =>
    store.search.resolve(run),
  );
  for (const run of [folder, rerun]) expect(wordsAfter(store.readCase(run, 0))).toEqual(sampleOutput(10));
  expect([folder, rerun].map((run) => store.readHeader(run).options?.isRerun)).toEqual([undefined, true]);

  expect(store.readHeader(calls).capture?.isCallsOnly).toBe(true);
  expect(store.readHeader(replay).capture?.replay).toMatchObject({ of: calls });
  for (const run of [calls, replay]) {
    expect(store.read(run).cases.map(({ verdict }) => verdict)).toEqual(['fail', 'fail']);
    expect(store.readCase(run, 0).problems).toContainEqual(expect.objectContaining({ kind: 'data-race' }));
    expect(store.readLog(run).events.filter(({ kind }) => kind === 'dispatch')).toHaveLength(2);
  }
});

// The store has two sweeps of N over 1 and 2, of which the later writes another value with 2.
test('a store of version 5 opens, with the values of its sweeps', () => {
  const store = openStore(folderWith({ 'runs.db': readFileSync('tests/frozen/version-5/runs.db') }));
  const [before, after] = ['before', 'after'].map((name) => store.read(store.search.resolve(name)));
  expect(compareRuns(before, after).cases).toMatchObject([{ change: 'values' }]);
  expect(store.readCase(after.id, 0).sweep?.points.map(({ value }) => value)).toEqual([1, 2]);
});

test('a recording of calls alone is replayed and checked', async () => {
  const cli = cliWith({ 'run.jsonl': gunzipSync(fourth('recording-of-calls.jsonl.gz')) });
  const { status, findings } = await cli.json('capture', '--from', 'run.jsonl');
  expect(status).toBe(1);
  expect(findings).toContainEqual(
    expect.objectContaining({ kind: 'data-race', line: 12, host: expect.objectContaining({ line: 21 }) }),
  );
});
