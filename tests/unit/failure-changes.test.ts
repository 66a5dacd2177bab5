import { expect, test } from 'vitest';
import { runBefore } from '@core/history/baseline';
import { matrixOf } from '@core/history/comparison/matrix';
import { compareRuns, describeChanges } from '@core/history/comparison/runs';
import { listChangedFiles, pairTexts } from '@core/history/comparison/texts';
import { trendRowsOf } from '@core/history/trend';
import { referenceAdapter } from '@core/reference/adapter';
import { trendChart } from '@renderer/views/compare/trend-chart';
import { performOnReference } from '../support/reference';
import { keep, openStore, tripled } from '../support/runs';

/** The default has an index out of bounds, and no race. */
const shifting = ({ barrier = 'workgroupBarrier();', index = 'i + 1' } = {}) => ({
  file: 'k.wgsl',
  setup: { dispatch: 1 },
  data: {},
  sources: {
    'k.wgsl': `@group(0) @binding(0) var<storage, read_write> out: array<u32, 8>;
var<workgroup> tile: array<u32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
  tile[i] = i;
  ${barrier}
  out[${index}] = tile[i & 6];
}`,
  },
});

function compared(...results) {
  const store = openStore();
  const [before, after] = results.map((result) => store.read(keep(store, [result])));
  const comparison = compareRuns(before, after);
  return [describeChanges(comparison), comparison.regressions, comparison.cases[0].note];
}

test('a finding that is accepted is not fixed, and does not break when it counts again', async () => {
  const failing = await performOnReference(shifting());
  const accepted = await performOnReference(shifting(), { accepted: 'all' });
  const mended = await performOnReference(shifting({ index: 'i' }), { accepted: 'all' });
  expect(compared(failing, accepted)).toEqual(['1 accepted', 0, expect.stringContaining('out-of-bounds')]);
  expect(compared(accepted, failing).slice(0, 2)).toEqual(['1 not accepted', 0]);
  expect(compared(failing, mended)[0]).toBe('1 fixed');
  const racy = await performOnReference(shifting({ barrier: '' }));
  expect(compared(accepted, racy).slice(0, 2)).toEqual(['1 broke', 1]);
});

test('a new failure in a case that already fails is a regression', async () => {
  const [one, moved, two, uncompiled] = await Promise.all(
    [{}, { index: 'i + 2' }, { barrier: '' }, { barrier: '?' }].map((edit) =>
      performOnReference(shifting(edit)),
    ),
  );
  expect(compared(one, two)).toEqual(['1 broke', 1, expect.stringContaining('data-race')]);
  expect(compared(one, uncompiled).slice(0, 2)).toEqual(['1 broke', 1]);
  for (const pair of [
    [two, one],
    [one, moved],
    [uncompiled, two],
  ])
    expect(compared(...pair)[1]).toBe(0);

  const sweep = (failing: number[], values = [32, 48, 64]) => ({
    ...one,
    sweep: {
      override: 'WG',
      points: values.map((value) => ({
        value,
        summary: '',
        verdict: failing.includes(value) ? 'fail' : 'pass',
      })),
    },
  });
  expect(compared(sweep([48]), sweep([48, 64]))).toEqual(['1 broke', 1, expect.stringContaining('WG=64')]);
  expect(compared(sweep([48], [48]), sweep([48, 64]))[1], 'a value that is new').toBe(0);

  const store = openStore();
  keep(store, [sweep([48])]);
  expect(trendRowsOf(store.tests.trend(one))).toMatchObject([{ work: 'run, fails with WG=48' }]);
});

test("the reference's verdict is not that of the GPU which it stood in for", async () => {
  const own = await tripled({
    expect: [{ buffer: 'out', values: Array.from({ length: 64 }, (_, i) => 3 * i) }],
  });
  const note = { severity: 'warning', kind: 'ran-on-reference', message: '' } as const;
  const standIn = { ...own, problems: [note] };
  expect(compared(own, standIn)).toEqual(['1 reference only', 0, expect.stringContaining('later run')]);

  const store = openStore();
  const run = keep(store, [standIn], { adapter: { ...referenceAdapter(), name: 'GPU' } });
  expect(matrixOf([store.read(run)])).toMatchObject({
    columns: [{ counts: { skip: 1 } }],
    rows: [{ cells: [{ verdict: 'skip', isStandIn: true }] }],
  });
  expect(store.search.list({}, 1)).toMatchObject([{ verdict: 'pass', standIns: 1 }]);
  expect(trendRowsOf(store.tests.trend(own))[0].work).toBe('run, reference only');
});

test('a setup is compared by its settings, and not at all if it could not be read', () => {
  const kernel = { ...shifting(), data: { 'x.csv': Buffer.from('1') } };
  const set = { ...kernel, setup: { dispatch: 1, overrides: { WG: 48 } } };
  const changed = (before, after) => listChangedFiles(pairTexts(before, after));
  const whole = { kernel, problems: [] };
  expect(changed({ kernel: set, problems: [] }, whole)).toBe('the setup (overrides.WG: 48 → not set)');
  const unread = { kernel: { ...shifting(), setup: {} }, problems: [{ kind: 'not-loaded' }] };
  expect([changed(whole, unread), changed(unread, whole)]).toEqual(['', '']);
});

const pointsOf = (...works) =>
  works.map((work, at) => ({
    ...{ createdAt: `2026-01-0${at + 1}`, device: 'a', adapter: 'A', verdict: 'pass' },
    ...{ scope: { work }, measure: { nanoseconds: at + 1 } },
  }));

test('neither a trace nor a repeated run is the run before a run', () => {
  const points = pointsOf('run', 'trace', 'repeat', 'run');
  expect(runBefore(points[3], points)).toBe(points[0]);
});

test("a trend's chart has a line for each kind of run", () => {
  const { datasets } = trendChart(pointsOf('run', 'bench', 'run'), {}).data;
  expect(datasets.slice(0, -1)).toMatchObject([
    { label: 'A, run', data: [1, null, 3] },
    { label: 'A, benchmark', data: [null, 2, null] },
  ]);
});
