import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_GPUS } from '@core/backend/choice';
import { concludeRun, tallyOf } from '@core/judge/run-verdict';
import { ProblemError } from '@core/problem';
import { BadEntry } from '@core/recording/contents';
import { jobOfDispatch } from '@core/recording/dispatch-case';
import { parseLine } from '@core/recording/format';
import { Intake } from '@core/recording/intake';
import { KernelNames } from '@core/recording/kernel-names';
import { FIRST_FEW, Selection } from '@core/recording/selection';
import { CaptureJudge } from '@core/run/capture-judge';
import { gatherEvidence } from '@core/run/perform';
import { BYTE_TOOLS } from '@main/capture/byte-tools';
import { readRecording } from '@main/capture/recording-file';
import { folderWith } from '../support/folder';

function contentsOf(...words: number[]) {
  const bytes = Buffer.from(Uint32Array.from(words).buffer);
  const hash = createHash('sha256').update(bytes).digest('hex');
  return { kind: 'contents', hash, size: bytes.length, base64: bytes.toString('base64') };
}

const [THREE, FOUR] = [contentsOf(3), contentsOf(4)];
const info = { vendor: '', architecture: '', device: '', description: '' };
const code =
  '@group(0) @binding(0) var<storage, read_write> n: u32; @compute @workgroup_size(1) fn main() { n += 1u; }';
const part = { resource: 7, offset: 0, size: 4 };
const bindings = [{ group: 0, binding: 0, part, mayWrite: true }];
const dispatch = { kind: 'dispatch', pipeline: 0, labels: [], workgroups: [1, 1, 1], bindings, stack: 5 };

/** Together, these lines record a program that uploads a 3, adds 1 to it, and reads the 4. */
const HEAD = [
  { kind: 'start', format: 'lanescope-recording', version: 1 },
  { kind: 'adapter', id: 0, info, features: [], languageFeatures: [], limits: {} },
  { kind: 'stack', id: 5, frames: [{ file: 'sim.py', line: 41 }] },
  { kind: 'module', id: 0, code },
  { kind: 'pipeline', id: 0, adapter: 0, module: 0, entry: 'main', constants: {} },
  { kind: 'create', id: 7, label: 'n', usage: ['STORAGE', 'COPY_DST'], size: 4 },
  THREE,
  { kind: 'upload', to: part, contents: THREE.hash },
  FOUR,
];
const SUBMIT = { kind: 'submit', id: 0, commands: [dispatch] };
const OUTCOME = { kind: 'outcome', submit: 0 };
const held = [{ group: 0, binding: 0, before: THREE.hash, after: FOUR.hash }];
const SNAPSHOTS = { kind: 'snapshots', submit: 0, command: 0, bindings: held };
const END = { kind: 'end' };
const WHOLE = [...HEAD, SUBMIT, OUTCOME, SNAPSHOTS, { kind: 'read', from: part, contents: FOUR.hash }, END];

const textOf = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

function intakeOf(lines: object[], filter = {}) {
  const arrived = [];
  const intake = new Intake(filter, BYTE_TOOLS, (each) => arrived.push(each));
  const accept = (line: object) => {
    const parsed = parseLine(JSON.stringify(line));
    if (typeof parsed === 'string') throw new Error(parsed);
    return intake.accept(String(parsed.recorder), parsed.entry);
  };
  lines.forEach(accept);
  return { intake, arrived, accept };
}

/** Takes a file through the reader, the intake and the judge, as `capture --from` does on more threads. */
async function judged(text: string) {
  const { intake, arrived } = intakeOf([]);
  const listener = { onEntry: intake.accept.bind(intake), onGap: intake.report.bind(intake) };
  await readRecording({ recording: join(folderWith({ file: text }), 'file') }, listener);
  intake.close();
  const request = { task: 'run', on: 'auto' } as const;
  const judge = new CaptureJudge(intake, request);
  for (const each of arrived)
    judge.add(each.event, await gatherEvidence(jobOfDispatch(each, request), NO_GPUS));
  const cases = judge.advance(true);
  // A capture waits until the judge has passed every event.
  expect(judge.position).toBe(intake.log.events.length);
  const run = concludeRun({ capture: { ...intake.tally, isFinished: true } }, tallyOf(cases));
  return { ...run, cases, intake };
}

function unlessRefused(error: unknown) {
  if (!(error instanceof ProblemError) || error.message.includes('cannot be read')) throw error;
  return undefined;
}

test('past the budget, only the first few dispatches of a new kernel are kept', () => {
  const selection = new Selection();
  const consider = (kernel: string) =>
    selection.consider({ number: 1, names: [kernel], kernel, bytes: 10 }, { budget: 100 }) ?? 'kept';
  const [old, fresh] = ['old', 'fresh'].map((kernel) => Array.from({ length: 12 }, () => consider(kernel)));
  expect(old.lastIndexOf('kept') + 1).toBe(10);
  expect(fresh.lastIndexOf('kept') + 1).toBe(FIRST_FEW);
  expect(fresh.at(-1)).toBe('budget');
});

test('a capture that ran out of budget is no pass, but one that was narrowed is', () => {
  const verdictWith = (omitted: object) =>
    concludeRun(
      { capture: { submitted: 4, omitted, notes: [], isFinished: true } },
      { counts: { pass: 3 }, gaps: [] },
    ).verdict;
  expect([verdictWith({ budget: 1 }), verdictWith({ unwanted: 1 })]).toEqual(['unchecked', 'pass']);
});

test('a recording written by hand passes, and fails if the GPU gave another value', async () => {
  const cases = [{ dispatch: { host: { file: 'sim.py', line: 41 } } }];
  expect(await judged(textOf(WHOLE))).toMatchObject({ verdict: 'pass', coverage: { complete: true }, cases });
  const unchanged = { ...SNAPSHOTS, bindings: [{ ...held[0], after: THREE.hash }] };
  expect(await judged(textOf([...HEAD, SUBMIT, OUTCOME, unchanged, END]))).toMatchObject({ verdict: 'fail' });
});

/** Gives the lines of a program that submits one dispatch under each label. */
const labelled = (labels: string[]) => [
  ...HEAD,
  { ...SUBMIT, commands: labels.map((label) => ({ ...dispatch, labels: [label] })) },
];

test("no dispatch has another's label, and labels that count or never repeat make few kernels", () => {
  const namesOf = (labelOf: (at: number) => string) => {
    const labels = Array.from({ length: 1000 }, (_, at) => labelOf(at));
    const { intake } = intakeOf(labelled(labels));
    const names = intake.log.events.flatMap(({ kernel }) => kernel ?? []);
    return [...new Set(names.map((name, at) => (name === labels[at] ? 'own' : name))), new Set(names).size];
  };
  expect(namesOf(() => 'step')).toEqual(['own', 1]);
  expect(namesOf((at) => `scan ${1 << (at % 6)}`)).toEqual(['own', 6]);
  expect(namesOf((at) => `step ${at}`)).toEqual(['own', 'step N', 9]);
  expect(namesOf((at) => String.fromCodePoint(0x4e00 + at))).toEqual(['own', 'main', 65]);
});

test('a new label earns a shader no further room past the budget', () => {
  const labels = Array.from({ length: 5010 }, (_, at) => (at < 5000 ? 'step' : `late ${at}`));
  expect(intakeOf(labelled(labels)).intake.tally.omitted).toEqual({ budget: 10 });
});

test('each entry point of a shader with no label has a file of its own name', () => {
  const names = new KernelNames();
  const files = ['plan', 'add'].map((entry) => names.count('@compute @compute', entry, undefined).file);
  expect(files).toEqual(['plan.wgsl', 'add.wgsl']);
});

test.each([
  ['n = n * 2;', { buffer: 'n', scalar: 0 }],
  ['_ = n;', undefined],
])('an infinity that is there already is written by %s: %j', async (statement, nan) => {
  const infinity = contentsOf(0x7f80_0000);
  const floats = code.replace('u32', 'f32').replace('n += 1u;', statement);
  const head = HEAD.map((line) => (line.kind === 'module' ? { ...line, code: floats } : line));
  const snapshots = { ...SNAPSHOTS, bindings: [{ ...held[0], before: infinity.hash, after: infinity.hash }] };
  const { cases } = await judged(textOf([...head, infinity, SUBMIT, OUTCOME, snapshots, END]));
  expect(cases[0].dispatch.nan).toEqual(nan);
});

/** Judges two dispatches that see these words as `p`, and write the buffer `out` of the same size. */
async function judgedTwice(type: string, statement: string, words: number[], written: number[]) {
  const source = `struct P { rate: u32, wind: vec3u }
    @group(0) @binding(0) var<storage> p: ${type};
    @group(0) @binding(1) var<storage, read_write> out: array<u32, 8>;
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { ${statement} }`;
  const [upload, input, zeros, output] = [words, eight(words), eight([]), written].map((each) =>
    contentsOf(...each),
  );
  const slots = [0, 1].map((binding) => ({ group: 0, binding }));
  const parts = slots.map((slot, resource) => ({
    ...slot,
    part: { resource, offset: 0, size: 32 },
    mayWrite: resource === 1,
  }));
  const steps = [zeros, output].flatMap((before, id) => [
    { ...SUBMIT, id, commands: [{ ...dispatch, bindings: parts }] },
    { ...OUTCOME, submit: id },
    {
      ...SNAPSHOTS,
      submit: id,
      bindings: [
        { ...slots[0], before: input.hash },
        { ...slots[1], before: before.hash, after: output.hash },
      ],
    },
  ]);
  const { cases, intake } = await judged(
    textOf([
      ...HEAD.slice(0, 5).map((line) => (line.kind === 'module' ? { ...line, code: source } : line)),
      ...['ping', 'pong'].map((label, id) => ({
        kind: 'create',
        id,
        label,
        usage: ['STORAGE', 'COPY_DST'],
        size: 32,
      })),
      ...[upload, input, zeros, output],
      { kind: 'upload', to: { resource: 0, offset: 0, size: upload.size }, contents: upload.hash },
      ...steps,
      END,
    ]),
  );
  return [...cases[0].problems, ...(intake.tally.problems ?? [])];
}

const eight = (words: number[], rest = 0) => Array.from({ length: 8 }, (_, at) => words[at] ?? rest);

test.each([
  ['out[i] = p[i] * 2;', ['unread-output']],
  ['out[i] = p[0] * 2;', []],
])('a pair that is never swapped holds one value throughout, and %s has %j', async (statement, kinds) => {
  const problems = await judgedTwice('array<u32, 8>', statement, eight([], 1), eight([], 2));
  expect(problems.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  ['layout-mismatch', 'P', 'out[i] = p.rate;', [3, 5, 6, 7], eight([], 3), 0],
  ['unwritten-input', 'array<u32, 8>', 'out[i] = p[i];', [3, 5, 6], eight([3, 5, 6]), 3],
])('a %s links to its value', async (kind, type, statement, words, written, scalar) => {
  const problems = await judgedTwice(type, statement, words, written);
  expect(problems.find((each) => each.kind === kind).cell).toEqual({ buffer: 'p', scalar });
});

test("the manual's example is a whole recording", async () => {
  const [, example] = /```jsonl\n(.*?)```/s.exec(readFileSync('docs/recording.md', 'utf8'))!;
  const { intake, coverage } = await judged(example);
  expect(coverage.gaps).toEqual([]);
  expect(intake.log.events).toMatchObject([{ kind: 'create' }, { kind: 'upload', stack: 0 }]);
  expect([...intake.contents.get(intake.log.events[1].contents)!]).toEqual([1, 0, 0, 0]);
});

test('each recorder has ids of its own, and contents that both send count once', () => {
  const { intake, accept } = intakeOf(HEAD);
  const isTaken = HEAD.slice(5, 8).map((line) => accept({ ...line, recorder: 1 }));
  expect(isTaken).toEqual([true, false, true]);
  expect(intake.log.events.flatMap(({ to }) => to?.resource ?? [])).toEqual([0, 1]);
});

test('contents are put together from their pieces', () => {
  const whole = contentsOf(1, 2);
  const { intake } = intakeOf([1, 2].map((word) => ({ ...whole, base64: contentsOf(word).base64 })));
  expect([...intake.contents.get(whole.hash)!]).toEqual([1, 0, 0, 0, 2, 0, 0, 0]);
});

test('a dispatch whose contents have no room is past the budget', () => {
  const { intake, arrived } = intakeOf(WHOLE, { budget: 2 });
  expect([arrived, intake.tally.omitted, intake.log.events[3].isKept]).toEqual([[], { budget: 1 }, false]);
});

test.each([
  ['a wrong hash', [{ ...contentsOf(9), base64: THREE.base64 }]],
  ['too many bytes', [{ ...contentsOf(9), size: 2 }]],
  ['an upload of unknown contents', [{ kind: 'upload', to: part, contents: contentsOf(9).hash }]],
  [
    'a snapshot of unknown contents',
    [SUBMIT, { ...SNAPSHOTS, bindings: [{ ...held[0], after: '0'.repeat(64) }] }],
  ],
  ['an unknown resource', [{ kind: 'destroy', resource: 0 }]],
  [
    'a box of a buffer',
    [{ kind: 'upload', to: { resource: 7, level: 0, origin: [0, 0, 0], size: [1, 1, 1] } }],
  ],
  ['the outcome of no submit', [OUTCOME]],
  ['a second submit with one id', [SUBMIT, OUTCOME, SNAPSHOTS, SUBMIT]],
])('%s is a bad entry', (_, lines) => {
  const { accept } = intakeOf([...HEAD, ...lines.slice(0, -1)]);
  expect(() => accept(lines.at(-1)!)).toThrow(BadEntry);
});

test('a bad submit leaves nothing behind', () => {
  const { intake, accept } = intakeOf(HEAD);
  expect(() => accept({ ...SUBMIT, commands: [dispatch, { ...dispatch, pipeline: 1 }] })).toThrow(BadEntry);
  expect([intake.log.events.length, intake.isAwaiting]).toEqual([2, false]);
});

test('a submit is not settled until its outcome and its snapshots have come', () => {
  const { intake, accept } = intakeOf(HEAD);
  expect([SUBMIT, SNAPSHOTS, OUTCOME].map((line) => accept(line) && intake.settled)).toEqual([2, 2, 4]);
});

test('a refusal marks its submit and its commands, and no later event', () => {
  const { intake } = intakeOf([...HEAD, SUBMIT, HEAD[7], { ...OUTCOME, refusal: 'No.' }]);
  expect(intake.log.events.map(({ isRefused }) => isRefused ?? false)).toEqual([
    false,
    false,
    true,
    true,
    false,
  ]);
  expect(intake.tally.problems).toMatchObject([{ kind: 'refused-command', event: 2 }]);
});

test('a command knows which uploads were made after it was encoded', () => {
  const commands = [1, 2].map((uploadsBefore) => ({ ...dispatch, uploadsBefore }));
  const { intake } = intakeOf([...HEAD, HEAD[7], { ...SUBMIT, commands }]);
  expect(intake.log.events.slice(4).map(({ encodedAt }) => encodedAt)).toEqual([2, 3]);
});

test.each([
  ['its snapshots', [OUTCOME], { omitted: { unsent: 1 } }],
  ['its outcome', [SNAPSHOTS], { problems: [{ kind: 'dispatches-lost' }] }],
  [
    'the results of an overdue dispatch',
    [OUTCOME, { kind: 'overdue' }],
    { problems: [{ kind: 'never-finished' }] },
  ],
])('a submit that ends without %s says so', (_, lines, tally) => {
  expect(intakeOf([...HEAD, SUBMIT, ...lines, END]).intake.tally).toMatchObject(tally);
});

test('a gap is listed once, however often it comes', () => {
  const gap = { kind: 'gap', gap: 'not-recorded', message: 'Lost.', repair: '' };
  expect(intakeOf([gap, gap]).intake.tally.problems).toMatchObject([{ kind: 'not-recorded', count: 2 }]);
});

test('a dropped dispatch keeps the counts that were asked for', () => {
  const indirect = { ...SUBMIT, commands: [{ ...dispatch, workgroups: part }] };
  const { arrived } = intakeOf([
    ...HEAD,
    indirect,
    { ...SNAPSHOTS, workgroups: [70_000, 1, 1], isDropped: true },
  ]);
  expect(arrived).toMatchObject([{ workgroups: [0, 0, 0], dropped: [70_000, 1, 1] }]);
});

test('a file that is cut off is never green', async () => {
  const text = textOf(WHOLE).trimEnd();
  const cuts = [...text.matchAll(/\n/g)].flatMap(({ index }) => [index - 1, index, index + 1]);
  for (const cut of [...cuts, text.length - 1]) {
    const run = await judged(text.slice(0, cut)).catch(unlessRefused);
    expect(run?.coverage.complete ?? false, `cut at ${cut}`).toBe(false);
  }
});

test('a damaged recording is refused or judged to its end, and nothing else is thrown', async () => {
  const line = fc.nat(WHOLE.length - 1);
  const value = fc.constantFrom(
    '0',
    '1',
    '7',
    '-1',
    '65536',
    '1e15',
    '""',
    'null',
    'true',
    '[]',
    '{}',
    `"${FOUR.hash}"`,
  );
  const LEAF = /(?<=[:,[])(?:\d+|true|"[^"]*"(?!:))/g;
  const altered = (text = '', leaf: number, replacement: string) => {
    let left = leaf % (text.match(LEAF)?.length ?? 1);
    return text.replace(LEAF, (old) => (left-- === 0 ? replacement : old));
  };
  const mutation = fc.oneof(
    line.map((at) => (lines: string[]) => lines.splice(at, 1)),
    fc.tuple(line, line).map(
      ([from, to]) =>
        (lines: string[]) =>
          lines.splice(to, 0, lines[from]),
    ),
    fc.tuple(line, line).map(
      ([from, to]) =>
        (lines: string[]) =>
          lines.splice(to, 0, ...lines.splice(from, 1)),
    ),
    fc.tuple(line, fc.nat(30), value).map(
      ([at, leaf, text]) =>
        (lines: string[]) =>
          (lines[at] = altered(lines[at], leaf, text)),
    ),
  );
  let judgedCount = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(mutation, { minLength: 1, maxLength: 3 }), async (mutations) => {
      const lines = WHOLE.map((each) => JSON.stringify(each));
      for (const mutate of mutations) mutate(lines);
      if (await judged(lines.join('\n')).catch(unlessRefused)) judgedCount++;
    }),
    { numRuns: 300 },
  );
  expect(judgedCount).toBeGreaterThan(30);
});
