import { existsSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { answering, notices, windowWith } from '../../support/window';
import { newRun } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { Capture } from '@main/capture/capture';
import { useCaptures } from '@renderer/capture/captures';
import { unusedSetupsOf } from '@renderer/capture/replay/unused-setups';
import { elementNamed } from '@renderer/capture/resources/element-named';
import { saveAsTest } from '@renderer/capture/save-as-test';
import { call } from '@renderer/host/api';
import { SetupDraft } from '@renderer/setup/setup-draft';
import { searchCases } from '@renderer/sidebar/catalog-tree';
import { useCatalog } from '@renderer/state/catalog';
import { traceWriter } from '@renderer/state/debugging';
import { useFolders } from '@renderer/state/folders';
import { useHistory } from '@renderer/state/history';
import { useRunner } from '@renderer/state/runner';
import { useTabs } from '@renderer/state/tabs';
import { wordsAfter } from '../../support/kernels';
import { performOnReference } from '../../support/reference';

// The form's tests need no program, so a capture only notes its target.
vi.mock('@main/capture/capture', () => ({
  Capture: vi.fn(function () {
    const intake = { isOpen: true, filter: {} };
    return { intake, isRunning: true, run: () => new Promise((resolve) => setTimeout(resolve)) };
  }),
}));

const DOUBLE = `@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { values[i] *= 2; }`;
const RACY = DOUBLE.replace('values[i] *= 2', 'values[0] = i');

/** Opens a stored dispatch of this source on these values. The reference stands in for the program's GPU. */
function openDispatch(number: number, source: string, ...values: number[]) {
  return openWithFindings([], number, source, values);
}

async function openWithFindings(findings, number: number, source: string, values: number[]) {
  const result = await performOnReference({
    file: 'step.wgsl',
    sources: { 'step.wgsl': source },
    setup: { entry: 'main', dispatch: [1], buffers: { values: { input: '@values.bin', elements: 4 } } },
    data: { 'values.bin': new Uint8Array(Uint32Array.from(values).buffer) },
  });
  const names = { kernel: 'step', entry: 'main', labels: [], bindings: [] };
  const dispatch = { ...names, number, workgroups: [1, 1, 1], isIndirect: false, subgroupSizes: [] };
  const verdict = result.verdict === 'fail' || findings.length > 0 ? 'fail' : 'pass';
  const header = newRun('capture', referenceAdapter());
  await useHistory().record(header, [
    { ...result, verdict, dispatch, problems: [...findings, ...result.problems] },
  ]);
  await useHistory().openCase(header.id, 0);
  return useTabs().active!;
}

async function verdictsIn(folder: string) {
  const folders = useFolders();
  await folders.open(folder);
  await folders.run(folder, 'saved');
  return [...folders.latest.values()].map(({ verdict }) => verdict);
}

const expectedIn = (setup: string) => JSON.parse(setup).expect?.[0].values;

test("Go to Write explains the program's own output, and keeps it on show", async () => {
  await windowWith();
  const tab = await openDispatch(1, RACY, 9, 9, 9, 9);
  const { output } = tab.outcome!.result;
  // The reference lets invocation 3 win the race, and this program's GPU let invocation 1.
  output!.buffers[0].after![0] = 1;
  tab.selection = { buffer: 'values', scalar: 0 };
  await traceWriter(tab);
  expect(tab.debugPosition?.invocation).toBe(1);
  expect(tab.debug.writers!.writes.map(({ isMatch }) => isMatch)).toEqual([false, true, false, false]);
  expect(tab.outcome!.result.dispatch?.number).toBe(1);
  expect(tab.outcome!.result.output).toBe(output);
});

test('two dispatches are saved side by side, and each fails once its kernel is broken', async () => {
  const { pathOf, read } = await windowWith();
  await answering(saveAsTest(await openDispatch(1, DOUBLE, 1, 2, 3, 4)), pathOf('saved'));
  await answering(saveAsTest(await openDispatch(2, DOUBLE, 5, 6, 7, 8)), pathOf('saved'));
  expect(expectedIn(read('saved/0001-step.lanescope.json'))).toEqual([2, 4, 6, 8]);
  expect(await verdictsIn(pathOf('saved'))).toEqual(['pass', 'pass']);
  writeFileSync(pathOf('saved/0001-step.wgsl'), DOUBLE.replace('*= 2', '*= 3'));
  expect(await verdictsIn(pathOf('saved'))).toEqual(['fail', 'pass']);
});

test('a faulty output is never expected, and a repair replaces the test only if the user agrees', async () => {
  const { pathOf, read } = await windowWith();
  const saved = () => [read('0007-step.wgsl'), expectedIn(read('0007-step.lanescope.json'))];
  const tab = await openDispatch(7, RACY, 1, 2, 3, 4);
  await answering(saveAsTest(tab), pathOf(''));
  expect(saved()).toEqual([RACY, undefined]);
  expect(notices().at(-1)).toContain('expects no values, as its verdict is "fail"');

  tab.files['step.wgsl'].text = DOUBLE;
  await answering(saveAsTest(tab), pathOf(''), undefined);
  expect(saved()).toEqual([RACY, undefined]);
  await answering(saveAsTest(tab), pathOf(''), 'Overwrite');
  // With no GPU, nothing confirms the repair's output.
  expect(saved()).toEqual([DOUBLE, undefined]);
});

test('an edit that breaks a dispatch does not inherit its pass', async () => {
  const { pathOf, read } = await windowWith();
  const tab = await openDispatch(1, DOUBLE, 1, 2, 3, 4);
  await answering(saveAsTest(tab), undefined);
  expect(existsSync(pathOf('inputs'))).toBe(false);
  tab.files['step.wgsl'].text = RACY;
  await answering(saveAsTest(tab), pathOf(''));
  expect([read('0001-step.wgsl'), expectedIn(read('0001-step.lanescope.json'))]).toEqual([RACY, undefined]);
});

test('an edit that does not compile is not saved as a test', async () => {
  const { pathOf } = await windowWith();
  const tab = await openDispatch(1, DOUBLE, 1, 2, 3, 4);
  tab.files['step.wgsl'].text = DOUBLE.replace('*= 2', '*=');
  await expect(answering(saveAsTest(tab), pathOf(''))).rejects.toThrow('step.wgsl:2');
  expect(existsSync(pathOf('0001-step.wgsl'))).toBe(false);
});

test.each([
  [
    `var<workgroup> next: atomic<u32>;\n${DOUBLE.replace('*= 2', '= atomicAdd(&next, 1u)')}`,
    'the values of values may depend on the order of atomics',
  ],
  [
    DOUBLE.replace('array<u32>', 'array<f32>').replace(
      'values[i] *= 2',
      'if i == 1 { values[1] = values[0] * 2; }',
    ),
    'it makes or stores a NaN or an infinity',
  ],
])('values that another run may rightly not give are not expected: %#', async (source, cause) => {
  const { pathOf, read } = await windowWith();
  await answering(saveAsTest(await openDispatch(1, source, 0x7fc00000, 0, 0, 0)), pathOf(''));
  expect(expectedIn(read('0001-step.lanescope.json'))).toBeUndefined();
  expect(notices().at(-1)).toContain(`It expects no values, as ${cause}`);
});

const DIFFERENCE = `@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage> bias: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { values[i] -= 1; }`;

test.each([
  [
    'reads a binding that was not recorded',
    ['-= 1', '-= bias[i]'],
    'no contents for bias at @group(0) @binding(1)',
  ],
  [
    'renames a variable',
    [/values/g, 'data'],
    'data is now at @group(0) @binding(0), which was recorded as values',
  ],
  ['adds an output', [/$/, '@group(1) @binding(0) var<storage, read_write> log: u32;'], undefined],
  ['moves a variable to a free slot', ['@binding(0)', '@binding(7)'], undefined],
])('Run of an edit that %s', async (_, [from, to], cause) => {
  await windowWith();
  const tab = await openDispatch(1, DIFFERENCE, 1, 2, 3, 4);
  const edit = DIFFERENCE.replace(from, to);
  tab.files['step.wgsl'].edit(
    edit.includes('log') ? edit.replace('-= 1;', '-= 1; if i == 0 { log = 1; }') : edit,
  );
  const running = useRunner().run(tab);
  if (cause) await expect(running).rejects.toThrow(cause);
  else expect(wordsAfter((await running)!.result, 'values')).toEqual([0, 1, 2, 3]);
});

test('an input in the setup lets an edit read a binding that was not recorded', async () => {
  await windowWith();
  const tab = await openDispatch(1, DIFFERENCE, 5, 6, 7, 8);
  tab.files['step.wgsl'].edit(DIFFERENCE.replace('-= 1', '-= bias[i]'));
  SetupDraft.of(tab).set(['buffers', 'bias', 'input'], [5, 5, 5, 5]);
  expect(wordsAfter((await useRunner().run(tab))!.result, 'values')).toEqual([0, 1, 2, 3]);
});

const OVERWRITTEN = { severity: 'error', kind: 'overwritten-upload', message: 'It is overwritten.' };

/** An expectation lets a run pass with no GPU. */
function expecting(tab, values: number[]) {
  const setup = tab.files[tab.setupFile];
  setup.text = JSON.stringify({ ...JSON.parse(setup.text), expect: [{ buffer: 'values', values }] });
}

test("each later run of a dispatch says that the host's mistake still stands", async () => {
  await windowWith();
  const tab = await openWithFindings([OVERWRITTEN], 1, DOUBLE, [1, 2, 3, 4]);
  const { header, result } = (await useRunner().run(tab))!;
  expect(result.summary).toContain("Its inputs are as recorded, so the host's mistake still stands.");
  const notes = [
    { kind: 'host-mistake', message: expect.stringMatching(/overwritten-upload.* It is overwritten/) },
  ];
  expect(result.problems).toMatchObject(notes);
  expect(await call('readJobs', { run: header.id })).toMatchObject([{ hostMistakes: notes }]);

  const sound = await useRunner().run(await openDispatch(2, DOUBLE, 1, 2, 3, 4));
  expect(sound!.result.summary).not.toContain('host');
});

test.each([
  [[], 'It expects the values of values.'],
  [[OVERWRITTEN], 'It expects no values, as its recorded inputs come from a mistake of the host'],
])('an edited dispatch that passes, with the findings %j, is saved so: %s', async (findings, notice) => {
  const { pathOf } = await windowWith();
  const tab = await openWithFindings(findings, 1, DOUBLE, [1, 2, 3, 4]);
  expecting(tab, [2, 4, 6, 8]);
  await answering(saveAsTest(tab), pathOf(''));
  expect(notices().at(-1)).toContain(notice);
});

test('a replay leaves out each edit to a setup but that of the loop limit', async () => {
  await windowWith();
  const tab = await openDispatch(1, DOUBLE, 1, 2, 3, 4);
  const setup = tab.files[tab.setupFile];
  const unusedWith = (change) => {
    setup.text = JSON.stringify({ ...JSON.parse(setup.saved!), ...change });
    return unusedSetupsOf([tab]);
  };
  expect([{}, { loopLimit: 5000 }, { overrides: { K: 3 } }].map(unusedWith)).toEqual([[], [], [tab.caseId]]);
});

test('a run that is deleted while it runs stops, and stays deleted', async () => {
  const { pathOf } = await windowWith({
    'a.wgsl': DOUBLE,
    'a.lanescope.json': '{}',
    'b.wgsl': DOUBLE,
    'b.lanescope.json': '{}',
  });
  useHistory().$onAction(({ name, args, after }) =>
    after(() => name === 'record' && call('deleteRuns', { runs: [args[0].id], unlessAnnotated: false })),
  );
  const cases = searchCases(useCatalog().cases, 'convergence/').slice(0, 4);
  await expect(useCatalog().run('some', cases)).rejects.toThrow('was deleted while it ran');
  await expect(verdictsIn(pathOf(''))).rejects.toThrow('was deleted while it ran');
  expect([useRunner().activity, await call('listRuns', { filter: {}, limit: 1 })]).toEqual([undefined, []]);
});

function start(text: string, folder: string) {
  Object.assign(useCaptures().form, { text, folder });
  return useCaptures().start();
}

test('the form names what is wrong with it, and starts once', async () => {
  const { pathOf } = await windowWith();
  vi.mocked(Capture).mockClear();
  await expect(start('  ', '')).rejects.toThrow(/^Give the address of a page, or the command/);
  await expect(start('node app.mjs', pathOf('typo'))).rejects.toThrow(
    `There is no folder ${pathOf('typo')}.`,
  );
  await Promise.all([start('localhost:5173', pathOf('')), useCaptures().start()]);
  const targets = vi.mocked(Capture).mock.calls.map(([target]) => target);
  expect(targets).toEqual([{ url: 'http://localhost:5173/', folder: pathOf('') }]);
});

test.each([
  ['node app.mjs', 'node app.mjs'],
  ['node app.mjs --token secret', ''],
  ['KEY=secret node app.mjs', ''],
  ['http://me:secret@localhost:5173/sim?key=secret#secret', 'http://localhost:5173/sim'],
])('the form "%s" comes back at a restart as "%s"', async (typed, text) => {
  const { pathOf, reload } = await windowWith({ 'app.mjs': '' });
  await start(typed, pathOf(''));
  await reload();
  expect(useCaptures().form).toMatchObject({ text, folder: pathOf('') });
});

test.each([
  [[8, 4], '1, 6', 25],
  [[8, 4], '(1,6)', 25],
  [[8, 4], '31', 31],
  [[2, 8, 4], '1 6 1', 57],
  [[8, 4], '4, 0', 'Give the number of an element, from 0 to 31, or its coordinates, up to 3, 7.'],
  [[2000], '1,024', 1024],
  [[2000], '', 'Give the number of an element, from 0 to 1,999.'],
])('among %j elements, Go to element takes "%s" for %j', (dimensions, text, expected) => {
  const count = dimensions.reduce((a, b) => a * b);
  expect(elementNamed({ dimensions, count } as never, text)).toBe(expected);
});
