import { expect, test } from 'vitest';
import { frameIndexAt, framesOf } from '@core/present/frames';
import { pathTo, timelineOf } from '@core/present/timeline';
import { leafTestOf } from '@core/present/timeline-filter';
import { findRepeats } from '@core/present/timeline-repeats';
import { rowsOf } from '@core/present/timeline-rows';
import { describeNode, describeTimeOf } from '@core/present/timeline-words';
import { formatDuration } from '@core/wording';

const part = { resource: 0, offset: 0, size: 16 };
const CALLS = {
  F: { kind: 'frame' },
  w: { kind: 'upload', to: part, stack: 0 },
  r: { kind: 'read', from: part },
};

/** `F` begins a frame, `w` writes and `r` reads. Any other word is the submit of one dispatch of that kernel. */
function captureOf(script: string, { kept = {}, problems = [], nanoseconds } = {}) {
  let number = 0;
  const dispatch = { kind: 'dispatch', pipeline: 0, labels: [], workgroups: [4, 1, 1], isScreened: true };
  const events = script.split(' ').flatMap(
    (kernel) =>
      CALLS[kernel] ?? [
        { kind: 'submit', commands: 1 },
        { ...dispatch, kernel, number: ++number, isKept: number in kept },
      ],
  );
  const cases = Object.entries(kept).map(([number, { verdict = 'pass', ...rest }], position) => ({
    position,
    verdict,
    dispatch: {
      ...dispatch,
      kernel: 'old',
      number: +number,
      workgroupSize: [64, 1, 1],
      findings: [],
      ...rest,
    },
  }));
  const log = { events, resources: [{ label: 'params' }], stacks: [[{ file: 'sim.ts', line: 41 }]] };
  const run = { cases, capture: { events: events.length, problems } };
  return { run, log, timeline: timelineOf(run, log, nanoseconds && { nanoseconds }) };
}

function outline(timeline, text = '', show = 'all') {
  return rowsOf(timeline, { filter: leafTestOf(timeline, { text, show }) }).map(({ node }) => {
    const { verb, name } = describeNode(timeline, node);
    return `${verb} ${name}${node.trouble ? ' !' : ''}`.trim();
  });
}

const headings = (timeline) => outline(timeline).filter((row) => /^[A-Z]/.test(row));
const RACE = { verdict: 'fail', findings: [{ kind: 'data-race', severity: 'error', line: 7 }] };

test('without frames, a submit has the uploads before it and the read-backs after it', () => {
  const frames = framesOf(captureOf('w w a r w b r r w').log);
  expect(frames).toEqual([
    { name: 'Submit 1', start: 0, end: 5 },
    { name: 'Submit 2', start: 5, end: 11 },
  ]);
  expect([0, 4, 5, 10, 11].map((position) => frameIndexAt(frames, position))).toEqual([0, 0, 1, 1, -1]);
  expect(framesOf(captureOf('w w').log)).toEqual([{ name: 'Setup', start: 0, end: 2 }]);
});

test('like frames fold, whichever of them a read-back lands in', () => {
  const { timeline } = captureOf('w F w a F r w a F w a r F w a F w b');
  expect(headings(timeline)).toEqual(['Setup', 'Frame 1', 'Frames 2–4', 'Frame 5']);
  expect(pathTo(timeline.nodes, 8).map(({ key }) => key)).toEqual(['fold 5', 'frame 5', 'event 8']);
});

test('a cycle of submits folds', () => {
  expect(headings(captureOf('a b a b a b a b c').timeline)).toEqual([
    'Submit 1',
    'Submit 2',
    'Submits 3–8',
    'Submit 9',
  ]);
  expect(findRepeats([...'abcabd'])).toEqual([]);
});

test('the first frame with a fault is in no fold, and a fold of such frames is marked', () => {
  const kept = { 1: {}, 5: { hasNan: true }, 9: RACE, 10: RACE, 11: RACE };
  const problems = [{ kind: 'overwritten-upload', severity: 'error', event: 45 }];
  const { timeline } = captureOf(Array(12).fill('F w a').join(' '), { kept, problems });
  expect(headings(timeline)).toEqual([
    ...['Frame 1', 'Frames 2–4', 'Frame 5 !', 'Frame 6', 'Frames 7–8'],
    ...['Frame 9 !', 'Frames 10–11 !', 'Frame 12 !'],
  ]);
  const opened = rowsOf(timeline).flatMap(({ node, isOpen }) => (isOpen ? node.name : []));
  expect(opened).toEqual(['Frame 1', 'Frame 5', 'Frame 9', 'Frame 12']);
  expect(outline(timeline, 'nan')).toEqual(['Frame 5 !', '#5 a !']);
  expect(outline(timeline, '#1')).toEqual(['Frame 1', '#1 a']);
  expect(outline(timeline, 'Frame 3 sim.ts:41')).toEqual(['Frame 3', 'write params']);
  expect(outline(timeline, 'params', 'findings')).toEqual(['Frame 12 !', 'write params !']);
  expect(outline(timeline, 'race', 'fail')).toHaveLength(6);
  expect(outline(timeline, 'race', 'pass')).toEqual([]);
});

test('frames that were not checked are in no fold with frames that were', () => {
  const { log, run } = captureOf(Array(8).fill('F a').join(' '));
  for (const event of log.events) if (event.number <= 4) event.isScreened = false;
  expect(headings(timelineOf(run, log))).toEqual(['Frame 1', 'Frames 2–4', 'Frame 5', 'Frames 6–8']);
});

test('a group says how many of its dispatches were not checked, and if its time leaves some out', () => {
  const { log, run } = captureOf('F a b F a b F a b');
  for (const event of log.events) if (event.number >= 4) event.isScreened = false;
  const timeline = timelineOf(run, log, { nanoseconds: [10, 20, 10, null, null, null] });
  expect(timeline.nodes.map((node) => [describeNode(timeline, node).caveat, describeTimeOf(node)])).toEqual([
    [undefined, formatDuration(30)],
    ['1 not checked', `≥ ${formatDuration(10)}`],
    ['not checked', ''],
  ]);
});

test('a dispatch that was not kept says so, and has its size and its share of the time', () => {
  const { timeline } = captureOf('F a b F a b', { kept: { 1: {} }, nanoseconds: [10, 30, null, 20] });
  const rows = rowsOf(timeline);
  expect(describeNode(timeline, rows[4].node)).toMatchObject({
    detail: '4 workgroups × 64',
    fate: 'screened',
  });
  expect(describeNode(timeline, rows[2].node).fate).toBeUndefined();
  expect(rows.map(({ share }) => share)).toEqual([1, 0, 0.25, 0, 0.75, 0.5]);
});

test('a capture without events lists its dispatches', () => {
  const { run, log } = captureOf('a a a', { kept: { 1: {}, 3: RACE } });
  const timeline = timelineOf({ ...run, capture: {} }, { ...log, events: [] });
  expect(outline(timeline)).toEqual(['#1 old', '#3 old !']);
  expect(outline(timeline, 'race')).toEqual(['#3 old !']);
});
