import { expect, test } from 'vitest';
import { cliWith } from '../support/cli';
import { fixtureText, range } from '../support/kernels';

const triple = fixtureText('examples/triple.wgsl');
const words = (bytes: Buffer) => range(bytes.length / 4, (index) => bytes.readUInt32LE(4 * index));

test('flags win over the setup, and the run is kept and reported', async () => {
  const cli = cliWith({
    'triple.wgsl': triple,
    'triple.lanescope.json': '{ "dispatch": 1, "overrides": { "FACTOR": 2 }, "fill": "zeros" }',
    'in.bin': new Uint8Array(Uint32Array.from(range(20, (index) => 100 + index)).buffer),
  });
  const flags = ['--dispatch', '2', '--set', 'FACTOR=5', '--input', 'input=@in.bin', '--save', 'out=out.bin'];
  const { status, run, adapter } = await cli.json('run', 'triple.wgsl', ...flags);
  expect(status).toBe(0);
  expect(words(cli.read('out.bin'))).toEqual(range(20, (index) => 5 * (100 + index)));

  expect((await cli.json('runs')).runs).toMatchObject([{ id: run, title: 'triple.wgsl' }]);
  await cli.run('report', run.slice(0, 6), '-o', 'report.html');
  expect(cli.read('report.html').toString()).toContain(adapter.name);
});

test('the exit status tells a wrong value from an error', async () => {
  const setup = (last: number) =>
    JSON.stringify({ fill: 'iota', expect: [{ buffer: 'out', values: [0, 3, last] }] });
  const cli = cliWith({
    'right.wgsl': triple,
    'right.lanescope.json': setup(6),
    'wrong.wgsl': triple,
    'wrong.lanescope.json': setup(7),
    'broken.wgsl': triple.replace('FACTOR;', 'FACTOR'),
  });
  expect(await cli.json('run', 'right.wgsl')).toMatchObject({ status: 0, cases: [{ verdict: 'pass' }] });
  expect(await cli.json('run', 'wrong.wgsl')).toMatchObject({ status: 1, cases: [{ verdict: 'fail' }] });
  expect(await cli.json('run', 'broken.wgsl')).toMatchObject({ status: 2, cases: [{ verdict: 'error' }] });
});

test.each([
  ['a missing file', ['nothing.wgsl'], '', /nothing\.wgsl was not found/],
  ['an unknown entry point', ['k.wgsl', '--entry', 'mian'], '', /no .*entry point "mian".*Choose from: main/],
  ['a dispatch past the limit', ['k.wgsl', '--dispatch', '70000'], '', /70,000 workgroups.*limit of 65,535/],
  ['a buffer past the limit', ['k.wgsl', '--elements', '999999999'], '', /past the limit of 1 GiB/],
  [
    'a setup that is no JSON',
    ['k.wgsl'],
    '{\n "dispatch" 4 }',
    /k\.lanescope\.json:2:13: error: .*colon expected/,
  ],
  ['a setup from the future', ['k.wgsl'], '{ "version": 2 }', /has version 2.*Update Lanescope/],
  ['a file outside the folder', ['k.wgsl'], '{ "fill": "@../secret.bin" }', /outside the kernel's folder/],
  ['an unknown flag', ['k.wgsl', '--dispach', '1'], '', /Did you mean --dispatch/],
])('%s gets a message with its cause', async (_, args, setup, message) => {
  const { status, text } = await cliWith({ 'k.wgsl': triple, 'k.lanescope.json': setup }).run('run', ...args);
  expect(text).toMatch(message);
  expect(text).not.toMatch(/\n\s+at /);
  expect(status).toBe(2);
});

test('test runs just the cases that list gives', async () => {
  const cli = cliWith();
  const listed = await cli.json('list', 'convergence/nested*scenario');
  const tested = await cli.json('test', 'convergence/nested*scenario');
  expect(listed.cases).toHaveLength(2);
  expect(tested).toMatchObject({
    status: 0,
    cases: listed.cases.map(({ id }: { id: string }) => ({ id, verdict: 'pass' })),
  });
});

test.runIf(process.platform === 'linux')('with no adapter, it says what to install', async () => {
  const cli = cliWith({ 'k.wgsl': triple }, { VK_ICD_FILENAMES: '/nonexistent.json' });
  const { status, text } = await cli.run('run', 'k.wgsl', '--on', 'gpu');
  expect(text).toContain('Install a Vulkan driver');
  expect(status).toBe(2);
});

test('a run of many passes fits one screen, and --verbose shows the rest', async () => {
  const cli = cliWith({
    'k.wgsl': `@group(0) @binding(0) var<storage, read_write> out: u32;
      @compute @workgroup_size(1) fn main() { out += 1; }`,
    'k.lanescope.json': JSON.stringify({
      dispatch: 1,
      fill: 0,
      passes: Array(80).fill({}),
      expect: [{ buffer: 'out', values: 79 }],
    }),
  });
  const [brief, whole] = await Promise.all([cli.run('run', 'k.wgsl'), cli.run('run', 'k.wgsl', '--verbose')]);
  expect(brief.text).toMatch(/80 passes.*It changed out\..*out is 80, expected 79.*--verbose/s);
  expect(brief.text.split('\n').length).toBeLessThan(12);
  expect(whole.text.match(/workgroups of/g)).toHaveLength(80);
});
