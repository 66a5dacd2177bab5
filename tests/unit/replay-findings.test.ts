import { expect, test } from 'vitest';
import { mapValues } from '@core/collections';
import { describeReplay } from '@core/present/replay';
import { replayFindingsOf, throughEdits, tracedFindingsOf } from '@core/present/replay-findings';

const OVERRUN = { kind: 'out-of-bounds', severity: 'error', line: 3, pattern: 'a[g.x + 0] = 0; 1' };

/** Two variants of one generated kernel, of which those named have the overrun. */
const dispatchesWith = (...faulty) =>
  ['scale', 'scale 2'].map((kernel, index) => ({
    number: index + 1,
    kernel,
    file: `${kernel}.wgsl`,
    labels: ['scale'],
    findings: faulty.includes(kernel) ? [OVERRUN] : [],
  }));

test.each([
  ['scale', 'scale 2'],
  ['scale 2', 'scale'],
])('a repair of the variant "%s" leaves the finding of "%s" as it was', (repaired, other) => {
  const findingsBefore = tracedFindingsOf({}, dispatchesWith(repaired, other));
  expect(replayFindingsOf({ replay: { findingsBefore } }, dispatchesWith(other))).toMatchObject({
    gone: [{ kernel: repaired }],
    added: [],
    stayed: [{ kernel: other }],
  });
});

const [A, B, C] = ['a[i + 1] = 1;', 'a[i + 2] = 2;', 'b[j] = 0;'];

/** A line that starts with `!` has an overrun. */
test.each([
  ['the first is deleted', [`!${A}`, `!${B}`], [`!${B}`], { gone: [1], added: [], stayed: [1] }],
  [
    'the first is mended',
    [`!${A}`, `!${B}`],
    ['a[i + 0] = 1;', `!${B}`],
    { gone: [1], added: [], stayed: [2] },
  ],
  ['both are edited', [`!${A}`, `!${B}`], ['!a[k + 2] = 2;'], { gone: [1], added: [], stayed: [1] }],
  ['they read the same', [`!${A}`, C, `!${A}`], [C, `!${A}`], { gone: [1], added: [], stayed: [2] }],
  ['one is split', [`!${A}`, C], ['let k = i + 1;', '!a[k] = 1;', C], { gone: [], added: [], stayed: [2] }],
  ['one moves', [`!${A}`, B, C], [B, C, `!${A}`], { gone: [], added: [], stayed: [3] }],
  ['a repair brings another', [`!${A}`, B, C], [B, `!${C}`], { gone: [1], added: [2], stayed: [] }],
])('findings of one kind keep their lines where %s', (_, before, after, expected) => {
  const sourceOf = (lines) => lines.join('\n').replaceAll('!', '');
  const dispatchOf = (lines) => ({
    ...dispatchesWith()[0],
    findings: lines.flatMap((code, at) =>
      code[0] === '!' ? { ...OVERRUN, line: at + 1, pattern: `${at}` } : [],
    ),
  });
  const edit = { kernels: ['scale'], before: sourceOf(before), after: sourceOf(after) };
  const findingsBefore = throughEdits(tracedFindingsOf({}, [dispatchOf(before)]), [edit]);
  const found = replayFindingsOf({ replay: { findingsBefore, edited: ['scale'] } }, [dispatchOf(after)]);
  expect(mapValues(found, (findings) => findings.map(({ line }) => line))).toEqual(expected);
});

function linesOf(replay, isComplete = true) {
  const changes = { compared: 1, differing: 0, readBacks: [] };
  const whole = { of: 'base', adapter: 'GPU', edited: [], findingsBefore: [], changes, ...replay };
  return describeReplay({ capture: { replay: whole }, adapter: { name: 'GPU' } }, [], isComplete).filter(
    ({ topic }) => topic !== 'values',
  );
}

test('a finding that an incomplete replay did not see is not among those that have gone', () => {
  const findingsBefore = tracedFindingsOf({}, dispatchesWith('scale'));
  const topicsOf = (isComplete) => linesOf({ findingsBefore }, isComplete).map(({ topic }) => topic);
  expect(topicsOf(true)).toEqual(['edit', 'gone']);
  expect(topicsOf(false)).toEqual(['edit', 'caution', 'unseen']);
});

test('a replay says which edited setups it left out', () => {
  expect(linesOf({})).toMatchObject([{ text: 'Replay of run base, with no edit.' }]);
  expect(linesOf({ unusedSetups: ['#2 scale'] })).toMatchObject([
    { text: "Replay of run base, with the program's own shaders." },
    { topic: 'caution', text: expect.stringContaining('edits to the setup of #2 scale were left out') },
  ]);
});

test('a replay says what it could not compare', () => {
  expect(linesOf({ changes: { compared: 0, differing: 0, uncompared: 2, readBacks: [] } })).toMatchObject([
    { topic: 'edit' },
    { topic: 'caution', text: expect.stringContaining('nothing shows whether the values repeat') },
    { topic: 'caution', text: expect.stringContaining('2 read-backs could not be compared') },
  ]);
});
