import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deviceKeyOf } from '@core/gpu/adapter';
import { statisticsOf } from '@core/gpu/statistics';
import { runBefore } from '@core/history/baseline';
import { matrixOf } from '@core/history/comparison/matrix';
import { compareRuns, describeChanges, describeTimes, labelOfCase } from '@core/history/comparison/runs';
import { diffLines, followLines, listChangedFiles, pairTexts } from '@core/history/comparison/texts';
import { compareTimes } from '@core/history/comparison/times';
import type { KeptCase, Measure, Run } from '@core/history/history';
import { newRun } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import type { Verdict } from '@core/verdict';
import { range } from '../support/kernels';

/** Samples spread evenly from `low` to `high` microseconds. */
function timed(low: number, high: number, samples = 31, clock: Measure['clock'] = 'timestamps'): Measure {
  const spread = statisticsOf(
    range(samples, (index) => 1000 * (low + ((high - low) * index) / (samples - 1))),
  )!;
  return { nanoseconds: spread.median, spread, samples, clock };
}

function runOf(name: string, cases: Record<string, Verdict | Partial<KeptCase>>, createdAt = ''): Run {
  const header = { ...newRun('catalog', { ...referenceAdapter(), name, software: false }), createdAt };
  const kept = Object.entries(cases).map(([id, given], position): KeptCase => ({
    ...{ id, run: header.id, position, summary: '', verdict: 'pass' },
    ...(typeof given === 'string' ? { verdict: given } : given),
  }));
  return { ...header, name: '', note: '', pinned: false, cases: kept };
}

test.each([
  ['a tight 20%', timed(990, 1010), timed(1190, 1210), 'slower'],
  ['half the time', timed(900, 1100), timed(450, 550), 'faster'],
  ['a tight 5%, under the threshold', timed(999, 1001), timed(1049, 1051), 'noise'],
  ['40% within a wide spread', timed(500, 1500), timed(900, 1900), 'noise'],
  ['an empty pass that doubles', timed(1, 1), timed(2, 2), 'noise'],
  [
    'one step of a quantized clock',
    timed(65.536, 65.536, 31, 'quantized'),
    timed(131.072, 131.072, 31, 'quantized'),
    'noise',
  ],
  ['three samples', timed(990, 1010, 3), timed(5000, 5010, 3), 'unknown'],
  ['another clock', timed(990, 1010), timed(5000, 5010, 31, 'wall'), 'unknown'],
])('the change in time of %s', (_, before, after, finding) => {
  expect(compareTimes(before, after, 0.1).finding).toBe(finding);
});

test('a case that breaks is a regression anywhere, and one that slows down only on the same adapter', () => {
  const before = runOf('A', {
    a: 'pass',
    b: 'fail',
    c: { measure: timed(99, 101) },
    d: 'pass',
    e: 'fail',
    f: { valuesHash: '1' },
    g: 'pass',
  });
  const cases = {
    a: 'error',
    b: 'pass',
    c: { measure: timed(199, 201) },
    d: 'allowed',
    e: 'skip',
    f: { valuesHash: '2' },
    h: 'pass',
  } as const;
  const comparison = compareRuns(before, runOf('A', cases));
  expect(comparison.cases.map(({ id, change }) => `${id} ${change}`).join()).toBe(
    'a broke,c slower,e unchecked,b fixed,d verdict,f values,h added,g removed',
  );
  expect([comparison.regressions, compareRuns(before, runOf('B', cases)).regressions]).toEqual([2, 1]);
});

test('a fault is not fixed by a run that did not check it', () => {
  const unchecked = { verdict: 'unchecked', coverage: { complete: false, gaps: [] } } as const;
  const { cases } = compareRuns(runOf('A', { a: 'fail' }), runOf('A', { a: unchecked }));
  expect(cases.map(({ change }) => change)).toEqual(['unchecked']);
});

test('two sweeps are compared value by value, whichever was the fastest', () => {
  const swept = (times: Record<string, number>, hashes = {}) => {
    const points = Object.entries(times).map(([value, time]) => ({
      label: `N=${value}`,
      verdict: 'pass' as const,
      measure: timed(time - 1, time + 1),
      valuesHash: hashes[value] ?? value,
    }));
    const [{ measure, valuesHash }] = points.toSorted(
      (a, b) => a.measure.nanoseconds - b.measure.nanoseconds,
    );
    return runOf('A', { k: { points, measure, valuesHash } });
  };
  const changeTo = (after: Run) => compareRuns(swept({ 1: 100, 2: 101 }), after).cases[0];
  const slower = changeTo(swept({ 1: 50, 2: 1818 }));
  expect(slower).toMatchObject({ change: 'slower', isRegression: true });
  expect(describeTimes(slower)).toMatch(/^N=2: .*×18.00, slower$/);
  expect(changeTo(swept({ 1: 101, 2: 100 })).change).toBe('same');
  expect(changeTo(swept({ 2: 101, 3: 10 })).change).toBe('same');
  expect(changeTo(swept({ 1: 100, 2: 101 }, { 2: 'other' })).change).toBe('values');
});

test('another subgroup size is no edit', () => {
  const sized = (kernelHash: string, unsizedHash?: string) => runOf('A', { k: { kernelHash, unsizedHash } });
  expect(summaryOf(sized('a'), sized('a at 8', 'a'))).toEqual(['1 changed size', 0]);
  expect(summaryOf(sized('a'), sized('b at 8', 'b'))).toEqual(['1 edited', 0]);
});

const fileAt = (local: string, verdict: Verdict = 'pass', inProject?: string) => ({
  verdict,
  identity: { local, inProject },
  kernelHash: local + verdict,
});
function summaryOf(before: Run, after: Run): [string, number] {
  const comparison = compareRuns(before, after);
  return [describeChanges(comparison), comparison.regressions];
}

test('the one error of an unreadable setup breaks each combination of its sweep', () => {
  const swept = runOf('A', {
    'k.wgsl?N=1': fileAt('k'),
    'k.wgsl?N=2': fileAt('k'),
    'j.wgsl?N=1': fileAt('j'),
  });
  const unread = runOf('A', { 'k.wgsl': fileAt('k', 'error'), 'new.wgsl': fileAt('new', 'fail') });
  expect(summaryOf(swept, unread)).toEqual(['2 broke, 1 added (1 failing), 1 removed', 2]);
  expect(summaryOf(unread, swept)).toEqual(['2 fixed, 1 added, 1 removed', 0]);
});

test('a card is one adapter under the names that the window and the command line give it', () => {
  const [inWindow, inNode] = ['NVIDIA H200', 'nvidia-h200'];
  const before = runOf(inWindow, { a: { measure: timed(99, 101) } });
  const slowerOn = (name: string) => summaryOf(before, runOf(name, { a: { measure: timed(199, 201) } }));
  expect([slowerOn(inNode), slowerOn('nvidia-h100')]).toEqual([
    ['1 slower', 1],
    ['1 slower', 0],
  ]);

  const earlier = [
    { createdAt: '1', device: deviceKeyOf(inWindow) },
    { createdAt: '2', device: deviceKeyOf('CPU reference') },
  ];
  expect(runBefore({ createdAt: '3', device: deviceKeyOf(inNode) }, earlier)).toBe(earlier[0]);
});

test('a folder that has moved to another project still has its regressions', () => {
  const here = runOf('A', { 'a.wgsl': fileAt('a', 'pass', '1'), 'b.wgsl': fileAt('b', 'fail', '2') });
  const moved = runOf('A', { 'a.wgsl': fileAt('c', 'fail', '3'), 'b.wgsl': fileAt('d', 'pass', '4') });
  expect(summaryOf(here, moved)).toEqual(['2 another file (1 failing)', 1]);
});

test('two lone files are set side by side under both names, and one never fixes the other', () => {
  const alone = (id: string, entry: Partial<KeptCase>) => ({ ...runOf('A', { [id]: entry }), title: id });
  const passing = alone('a.wgsl', { ...fileAt('a'), measure: timed(99, 101) });
  const failing = alone('b.wgsl', fileAt('b', 'fail'));
  expect(summaryOf(failing, passing)).toEqual(['1 another file', 0]);
  expect(summaryOf(passing, failing)).toEqual(['1 another file (1 failing)', 1]);
  expect(summaryOf(passing, alone('c.wgsl', { ...fileAt('c'), measure: timed(199, 201) }))).toEqual([
    '1 slower',
    1,
  ]);
  expect(compareRuns(failing, passing).cases.map(labelOfCase)).toEqual(['b.wgsl → a.wgsl']);
});

test('the cases that an unfinished run never reached were not removed', () => {
  const whole = runOf('A', { a: 'pass', b: 'pass', c: 'pass' });
  const part = runOf('A', { a: 'pass' });
  expect(summaryOf(whole, part)).toEqual(['2 removed, 1 unchanged', 0]);
  expect(summaryOf(whole, { ...part, planned: 3 })).toEqual(['2 not run, 1 unchanged', 0]);
  expect(summaryOf({ ...part, planned: 3 }, whole)).toEqual(['2 not run before, 1 unchanged', 0]);
  const shard = { options: { shard: { index: 1, count: 2 } } };
  expect(summaryOf(whole, { ...part, ...shard })).toEqual(['2 not run, 1 unchanged', 0]);
  expect(summaryOf({ ...whole, ...shard }, { ...part, ...shard })).toEqual(['2 removed, 1 unchanged', 0]);
});

test("a matrix says where a file's runs had different sources", () => {
  const { rows } = matrixOf([
    runOf('A', { edited: fileAt('a'), same: fileAt('b') }),
    runOf('B', { edited: fileAt('a', 'fail'), same: { ...fileAt('b'), verdict: 'fail' } }),
  ]);
  expect(rows).toMatchObject([
    { id: 'edited', differs: true, kernelsDiffer: true },
    { id: 'same', differs: true, kernelsDiffer: false },
  ]);
});

test('a matrix has the latest result of each adapter, and lines up cases that were fitted to each', () => {
  const { columns, rows } = matrixOf([
    runOf('A', { x: 'pass' }, '2026-02'),
    runOf('A', { x: 'fail', 's/t?subgroup=4&n=1': 'pass' }, '2026-01'),
    runOf('B', { y: 'pass', x: 'pass', 's/t?subgroup=8&n=1': 'pass', 's/t?subgroup=16&n=1': 'fail' }),
  ]);
  expect(columns).toEqual([
    { label: 'A', counts: { pass: 2 } },
    { label: 'B', counts: { pass: 3, fail: 1 } },
  ]);
  expect(rows.map(({ id, cells }) => [id, ...cells.map((cell) => cell?.verdict)])).toEqual([
    ['s/t?subgroup=*&n=1', 'pass', 'fail'],
    ['x', 'pass', 'pass'],
    ['y', undefined, 'pass'],
  ]);
});

const looking = (lookedFor: string[], found: string[] = [], sizes?) =>
  ({
    verdict: found.length > 0 ? 'fail' : 'pass',
    scope: { work: 'run', lookedFor, found, sizes },
  }) as KeptCase;

test('a failure stays in a matrix until a run looks for it again', () => {
  const [racy, sound] = [looking(['values', 'faults'], ['faults']), looking(['values', 'faults'])];
  const [wrong, unchecked] = [looking(['values'], ['values']), looking(['values'])];
  const cellAfter = (...results) =>
    matrixOf(results.map((k, at) => runOf('A', { k }, String(at)))).rows[0].cells[0];
  expect(cellAfter(racy, unchecked)).toMatchObject(racy);
  expect(cellAfter(racy, wrong, unchecked)).toMatchObject(racy);
  expect(cellAfter(racy, { ...sound, verdict: 'error' }, unchecked)).toMatchObject(racy);
  expect(cellAfter(wrong, unchecked)).toMatchObject(unchecked);
  expect(cellAfter(racy, unchecked, sound)).toMatchObject(sound);
});

test('adapters differ only in what both of their runs looked for', () => {
  const at = (tried: number[], failing: number[] = []) =>
    looking(['faults'], failing.length > 0 ? ['faults'] : [], { tried, failing });
  const gpu = runOf('A', {
    race: looking(['values']),
    unjudged: { ...looking([]), verdict: 'unchecked' },
    checkedAtItsSize: at([4]),
    atAnotherSize: at([4]),
    miscompiled: looking(['reference'], ['reference']),
  });
  const cpu = runOf('B', {
    race: looking(['values', 'faults'], ['faults']),
    unjudged: looking(['faults']),
    checkedAtItsSize: at([4, 8], [8]),
    atAnotherSize: at([8], [8]),
    miscompiled: { ...looking([]), verdict: 'unchecked' },
  });
  const { rows } = matrixOf([{ ...gpu, adapter: { ...gpu.adapter, vendor: 'acme' } }, cpu]);
  const idsWhere = (key: string) => rows.flatMap((row) => (row[key] ? row.id : []));
  expect(idsWhere('differs')).toEqual(['atAnotherSize', 'miscompiled']);
  expect(idsWhere('checksDiffer')).toEqual(['checkedAtItsSize', 'race', 'unjudged']);
});

test('a data file that changed is named, and is diffed if it is text', () => {
  const kernelWith = (csv: string, ...bytes: number[]) => ({
    problems: [],
    kernel: {
      ...{ file: 'k.wgsl', sources: { 'k.wgsl': '' }, setup: {} },
      data: { 'in.csv': Buffer.from('1'), 'want.csv': Buffer.from(csv), 'in.bin': Uint8Array.from(bytes) },
    },
  });
  const before = kernelWith('1\n2', 0, 1, 2);
  const pairs = pairTexts(before, kernelWith('1\n3', 0, 255, 2));
  expect(listChangedFiles(pairs)).toBe('want.csv, in.bin');
  expect(pairs.flatMap(diffLines).map(({ sign, text }) => sign + text)).toEqual([
    ...[' 1', '-2', '+3'],
    ...['-3 bytes, with 0x01 at offset 1', '+3 bytes, with 0xff at offset 1'],
  ]);
  expect(listChangedFiles(pairTexts(before, kernelWith('1\n2', 0, 1)))).toBe('in.bin');
  expect(listChangedFiles(pairTexts(before, before))).toBe('');
});

test('a line diff removes and adds as few lines as any can, and what is left is equal', () => {
  const common = ([a, ...as]: string[], [b, ...bs]: string[]): number => {
    if (a === undefined || b === undefined) return 0;
    return a === b ? 1 + common(as, bs) : Math.max(common(as, [b, ...bs]), common([a, ...as], bs));
  };
  const lines = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 9 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const diff = diffLines({ file: '', before: before.join('\n'), after: after.join('\r\n') });
      const without = (text: string[], sign: string) =>
        text.filter((_, row) => !diff.some((entry) => entry.sign === sign && entry.line === row + 1));
      expect(without(before, '-')).toEqual(without(after, '+'));
      expect(without(before, '-')).toHaveLength(common(before, after));
    }),
    { numRuns: 500 },
  );
});

test('a diff too large to search keeps the common start and end, and replaces the rest', () => {
  const text = (name: string) =>
    ['start', ...range(5000, (row) => (row === 9 ? '}' : name + row)), 'end'].join('\n');
  const diff = diffLines({ file: '', before: text('a'), after: text('b') });
  expect(diff.map(({ sign }) => sign).join('')).toBe(` ${'-'.repeat(5000)}${'+'.repeat(5000)} `);
  expect(followLines(text('a'), `${'\n'.repeat(3000)}${text('a')}`, [1, 11])).toEqual([3001, 3011]);
});
