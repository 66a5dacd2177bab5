import { beforeEach, describe, expect, test } from 'vitest';
import { cliWith } from '../support/cli';
import { fixtureText, recordedWords } from '../support/kernels';

const FLAGS = ['--dispatch', '4', '--elements', '1024', '--fill', 'zeros'];
const FILES = {
  'race.wgsl': fixtureText('faults/missing-barrier.bug.wgsl'),
  'fixed.wgsl': fixtureText('faults/missing-barrier.fixed.wgsl'),
  'sized.wgsl': fixtureText('faults/subgroup-size-32.bug.wgsl'),
  'loops.wgsl': fixtureText('semantics/loops.wgsl'),
  'broken.wgsl': '@compute @workgroup_size(1) fn main() {\n  let x: u32 = 1.5;\n}',
};
let cli: ReturnType<typeof cliWith>;
beforeEach(() => void (cli = cliWith(FILES)));

describe('check', () => {
  test('gives a race with both its lines, and exits with 1', async () => {
    expect(await cli.json('check', 'race.wgsl', ...FLAGS)).toMatchObject({
      status: 1,
      cases: [{ id: 'race.wgsl', verdict: 'fail' }],
      findings: [{ kind: 'data-race', severity: 'error', line: 9, related: [{ line: 11 }] }],
    });
  });

  test('prints a warning with its line and a repair, and exits with 0', async () => {
    const { status, stdout } = await cli.run('check', 'sized.wgsl', ...FLAGS);
    expect(stdout).toMatch(
      /sized\.wgsl:9:17: warning: .*subgroup-size-dependent.*\n.*subgroupInclusiveAdd.*\n.*\^+\nrepair: /,
    );
    expect(status).toBe(0);
  });

  test('can be held to one size', async () => {
    expect(await cli.json('check', 'sized.wgsl', '--subgroup-size', '8')).toMatchObject({
      status: 0,
      findings: [],
    });
  });
});

describe('run', () => {
  test('compares with the reference unless told not to', async () => {
    expect((await cli.json('run', 'fixed.wgsl', ...FLAGS)).cases).toMatchObject([
      { verdict: 'pass', ranOn: 'both' },
    ]);
    expect((await cli.json('run', 'fixed.wgsl', ...FLAGS, '--on', 'gpu')).cases).toMatchObject([
      { verdict: 'unchecked' },
    ]);
  });

  test('on the reference saves the words of a GPU of that subgroup size', async () => {
    await cli.run(
      'run',
      'loops.wgsl',
      ...FLAGS,
      '--on',
      'reference',
      '--subgroup-size',
      '32',
      '--save',
      'out=out.json',
    );
    expect(JSON.parse(cli.read('out.json').toString())).toEqual(recordedWords('loops', 32));
  });

  test.each([
    [['--subgroup-size', '12'], 'Expected one of 4, 8, 16, 32, 64, 128'],
    [['--permute-lanes'], 'need --on reference'],
  ])('refuses %o', async (flags, message) => {
    expect(await cli.run('run', 'fixed.wgsl', ...flags)).toMatchObject({
      status: 2,
      text: expect.stringContaining(message),
    });
  });
});

// Only on Linux does Dawn find its adapters through this variable.
describe.runIf(process.platform === 'linux')('with no adapter', () => {
  beforeEach(() => void (cli = cliWith(FILES, { VK_ICD_FILENAMES: 'no-such-driver.json' })));

  test('run uses the reference and says so, unless the GPU was asked for', async () => {
    expect(await cli.run('run', 'fixed.wgsl')).toMatchObject({
      status: 0,
      text: expect.stringContaining('runs on the CPU reference'),
    });
    expect((await cli.run('run', 'fixed.wgsl', '--on', 'gpu')).status).toBe(2);
  });

  test('test runs the catalog, at any subgroup size', async () => {
    const { status, adapter, cases } = await cli.json(
      'test',
      'convergence/uneven-loop',
      '--subgroup-size',
      '128',
    );
    expect([status, adapter.name]).toEqual([0, 'CPU reference']);
    expect(cases).toMatchObject([{ verdict: 'pass', passes: [{ subgroupSize: 128 }] }]);
  });

  test('check still refuses a kernel that is not valid, by its line', async () => {
    expect(await cli.run('check', 'broken.wgsl')).toMatchObject({
      status: 2,
      text: expect.stringContaining('broken.wgsl:2:16: error'),
    });
  });
});
