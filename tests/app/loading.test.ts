// The commands agree on what a file, its setup and the flags stand for, and on how a run ends.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWith } from '../support/cli';

const kernelOf = (statement: string) => `override N = 1u;
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  ${statement}
}`;
const FILL = kernelOf('out[id.x] = N;');
const RACE = kernelOf('out[0] = id.x + N;');
const setupOf = (settings: object) => JSON.stringify({ dispatch: 1, elements: 4, ...settings });
const idsOf = ({ cases }) => cases.map(({ id }) => id);
const onLinux = test.runIf(process.platform === 'linux');

test('check sweeps a file as it does a folder, and a flag takes its value out of the ids', async () => {
  const sweep = { overrides: { N: [2, 4] } };
  const cli = cliWith({
    'k.wgsl': kernelOf('out[id.x + N] = 1;'),
    'k.lanescope.json': setupOf({ elements: 8, sweep }),
  });
  const [file, folder, fixed] = await Promise.all([
    cli.json('check', 'k.wgsl'),
    cli.json('check', '.'),
    cli.json('check', '.', '--set', 'N=8'),
  ]);
  for (const run of [file, folder])
    expect([run.status, idsOf(run)]).toEqual([0, ['k.wgsl?N=2', 'k.wgsl?N=4']]);
  expect([fixed.status, idsOf(fixed)]).toEqual([1, ['k.wgsl']]);
});

const BY_ID = `@id(7) ${FILL}`;

test.each([
  ['the setup', { overrides: { N: 2 } }, '7=8'],
  ['a pass', { passes: [{}, { overrides: { 7: 2 } }] }, 'N=8'],
  ['a sweep', { sweep: { overrides: { 7: [2, 3] } } }, 'N=8'],
])('a flag wins over %s that names the override otherwise', async (_, settings, flag) => {
  const cli = cliWith({
    'k.wgsl': BY_ID,
    'k.lanescope.json': setupOf({ ...settings, expect: [{ buffer: 'out', values: [8, 8, 8, 8] }] }),
  });
  const run = await cli.json('test', '.', '--set', flag);
  expect([run.status, idsOf(run)]).toEqual([0, ['k.wgsl']]);
  expect((await cli.run('rerun', 'latest')).status).toBe(0);
});

test("a sweep wins over a pass's @id, but not over the same @id of another file's override", async () => {
  const cli = cliWith({
    'k.wgsl': BY_ID,
    'add.wgsl': `@id(7) ${kernelOf('out[id.x] += N;').replaceAll('N', 'M')}`,
    'k.lanescope.json': setupOf({
      passes: [{ overrides: { 7: 2 } }, { source: 'add.wgsl', overrides: { 7: 30 } }],
      sweep: { overrides: { N: [8] } },
      expect: [{ buffer: 'out', values: [38, 38, 38, 38] }],
    }),
  });
  const run = await cli.json('test', '.');
  expect([run.status, idsOf(run)]).toEqual([0, ['k.wgsl?N=8']]);
});

test('the kernel to compare with gets an override by its name, however that was given', async () => {
  const expecting = (overrides?: object) =>
    setupOf({ expect: [{ buffer: 'out', oracle: 'kernel', source: 'other.wgsl', overrides }] });
  const cli = cliWith({
    'other.wgsl': `@id(3) ${kernelOf('out[id.x] = 0 + N;')}`,
    'right.wgsl': BY_ID,
    'right.lanescope.json': expecting(),
    'wrong.wgsl': `@id(7) ${kernelOf('out[id.x] = min(N, 1);')}`,
    'wrong.lanescope.json': expecting(),
    'own.wgsl': `@id(7) ${kernelOf('out[id.x] = 2 * N;')}`,
    'own.lanescope.json': expecting({ 3: 10 }),
  });
  const runs = ['right', 'wrong', 'own'].map((name) => cli.run('run', `${name}.wgsl`, '--set', '7=5'));
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([0, 1, 0]);
  expect(await cli.run('run', 'right.wgsl', '--set', 'N=4', '--set', '7=5')).toMatchObject({
    status: 2,
    text: expect.stringContaining('7 and N are one override'),
  });
});

test('a finding that variants share is printed once, and one in another file of that name is too', async () => {
  const sweep = { overrides: { N: [1, 2, 3] } };
  const cli = cliWith({
    'a/k.wgsl': RACE,
    'a/k.lanescope.json': setupOf({ sweep }),
    'b/k.wgsl': RACE,
    'b/k.lanescope.json': setupOf({}),
  });
  for (const { text } of await Promise.all([
    cli.run('check', '.'),
    cli.run('test', '.', '--on', 'reference'),
  ])) {
    expect(text.match(/\[data-race/g)).toHaveLength(2);
    expect(text).toContain('shown for a/k.wgsl?N=1, is also in a/k.wgsl?N=2, a/k.wgsl?N=3.');
  }
});

test('a test that could not be read stays an error when it is run again', async () => {
  const cli = cliWith({ 'k.wgsl': FILL, 'k.lanescope.json': '{', 'gone.lanescope.json': '{}' });
  const first = await cli.json('test', '.', '--on', 'reference');
  const again = await cli.json('rerun', first.run);
  expect(again).toMatchObject({ status: 2, counts: { error: 2 }, cases: first.cases });
});

test.each(['folder', 'check-folder'])('so does one in the run "%s" of a store of version 1', async (name) => {
  const cli = cliWith({ 'home/runs.db': readFileSync('tests/frozen/version-1-every-kind/runs.db') });
  const { status, text } = await cli.run('rerun', name);
  expect([status, text]).toEqual([2, expect.stringMatching(/^error .*unreadable.wgsl .*not valid JSON/m)]);
  expect(text).not.toContain('fixed');
});

const TICKETS = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
var<workgroup> next: atomic<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { out[i] = atomicAdd(&next, 1u); }`;
const KEEP = ['run', 'k.wgsl', '--on', 'reference', '--keep-expected'];

test.each([
  [
    'misses the expectation',
    FILL,
    { expect: [{ buffer: 'out', values: [7, 7, 7, 7] }] },
    [],
    'The run failed',
  ],
  ['has a race', RACE, {}, [], 'The run failed'],
  ['follows the order of atomics', TICKETS, {}, [], 'the values of out may depend on the order of atomics'],
  ['would replace a file', FILL, { dispatch: 8, elements: 32 }, [], 'k.out.expected.npy holds other values'],
  [
    'would drop a pass',
    FILL,
    { passes: [{ entry: 'main' }, { entry: 'other' }] },
    ['--entry', 'main'],
    '"passes"',
  ],
])('an output that %s is kept only with --overwrite', async (_, source, settings, flags, cause) => {
  const files = { 'k.wgsl': source, 'k.lanescope.json': setupOf(settings), 'k.out.expected.npy': 'mine' };
  const cli = cliWith(files);
  const { status, text } = await cli.run(...KEEP, ...flags, '--save', 'out=out.json');
  expect([status, text]).toEqual([
    2,
    expect.stringMatching(/k.lanescope.json was left as it is.*--overwrite/),
  ]);
  expect(text).toContain(cause);
  for (const [name, contents] of Object.entries(files)) expect(String(cli.read(name))).toBe(contents);
  expect(existsSync(join(cli.folder, 'out.json'))).toBe(false);

  await cli.run(...KEEP, ...flags, '--overwrite');
  expect(JSON.parse(String(cli.read('k.lanescope.json'))).expect[0].values).not.toEqual([7, 7, 7, 7]);
});

test('an output that meets the expectation is kept', async () => {
  const cli = cliWith({
    'k.wgsl': FILL,
    'k.lanescope.json': setupOf({ expect: [{ buffer: 'out', values: [1] }] }),
  });
  expect((await cli.run(...KEEP)).status).toBe(0);
  expect(JSON.parse(String(cli.read('k.lanescope.json'))).expect).toMatchObject([{ values: [1, 1, 1, 1] }]);
});

test("one combination's output is kept only with --overwrite, and the sweep stays whole", async () => {
  const sweep = { overrides: { N: [2, 4] } };
  const cli = cliWith({
    'k.wgsl': FILL,
    'k.lanescope.json': setupOf({ sweep, expect: [{ buffer: 'out', values: [2] }] }),
  });
  expect(await cli.run(...KEEP, '--set', 'N=2')).toMatchObject({
    status: 2,
    text: expect.stringContaining('Every combination'),
  });
  expect((await cli.run(...KEEP, '--set', 'N=2', '--overwrite')).status).toBe(0);
  expect(JSON.parse(String(cli.read('k.lanescope.json')))).toMatchObject({
    sweep,
    expect: [{ values: [2, 2, 2, 2] }],
  });
});

const SLOW = kernelOf('for (var i = 0u; i < 900000; i++) { out[id.x] = out[id.x] * 3 + i; }');

onLinux.each([
  [[], 3],
  [['--allow-incomplete'], 0],
])('SIGTERM leaves a single run with %j a gap, and the status %i', async (flags, wanted) => {
  const cli = cliWith({ 'k.wgsl': SLOW });
  const child = cli.start('run', 'k.wgsl', '--on', 'reference', '--dispatch', '4096', '--force', ...flags);
  let text = '';
  child.stdout.on('data', (chunk) => (text += chunk) && !child.killed && child.kill('SIGTERM'));
  expect((await once(child, 'close'))[0]).toBe(wanted);
  expect(text).toMatch(/incomplete: Unfinished: 0 of 1 case\. Run it again.*\n$/);
});
