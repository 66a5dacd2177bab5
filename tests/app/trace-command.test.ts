import { expect, test } from 'vitest';
import { cliWith } from '../support/cli';

const KERNEL = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {
  if i % 3 == group.y {
    out[8 * group.y + i] = 7;
  }
}`;
const FLAGS = ['k.wgsl', '--dispatch', '1,2', '--elements', '16'];

test('steps never span subgroups, on either device', async () => {
  const cli = cliWith({ 'k.wgsl': KERNEL });
  const onLine5 = ({ steps }: { steps: { line: number; invocations: number[] }[] }) =>
    steps.filter(({ line }) => line === 5).map(({ invocations }) => invocations);
  const onReference = await cli.json(
    'trace',
    ...FLAGS,
    '--workgroup',
    '0,1',
    '--on',
    'reference',
    '--subgroup-size',
    '4',
  );
  expect(onLine5(onReference)).toEqual([[1], [4, 7]]);
  const onGpu = await cli.json('trace', ...FLAGS);
  expect(onLine5(onGpu).flat()).toEqual([0, 3, 6]);
  expect(onGpu).toMatchObject({ status: 0, on: 'gpu', reference: { steps: onGpu.steps } });
});

test('the chart names the writer of an element, and a wrong request is refused', async () => {
  const cli = cliWith({ 'k.wgsl': KERNEL });
  const { text } = await cli.run(
    'trace',
    ...FLAGS,
    '--writer',
    'out[12]',
    '--on',
    'reference',
    '--subgroup-size',
    '4',
  );
  expect(text).toMatch(/ 5 {2}out.* \.#\.\. #\.\.# +out\[12\] = 7/);
  expect(text).toContain('out[12] was last written on line 5 by invocation 4 of workgroup (0, 1)');
  expect((await cli.run('trace', ...FLAGS, '--workgroup', '1')).text).toContain('group = (0, 1, 0)');
  expect(await cli.run('trace', ...FLAGS, '--workgroup', '1,0')).toMatchObject({
    status: 2,
    text: expect.stringContaining('the dispatch is 1×2×1'),
  });
});

test('a kernel is repeated until its output differs, and that run is kept', async () => {
  const tickets = `@group(0) @binding(0) var<storage, read_write> next: atomic<u32>;
    @group(0) @binding(1) var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { out[id.x] = atomicAdd(&next, 1); }`;
  const cli = cliWith({ 'k.wgsl': KERNEL, 'tickets.wgsl': tickets });
  const steady = await cli.json('run', ...FLAGS, '--until-different', '20');
  expect(steady).toMatchObject({
    status: 0,
    cases: [{ summary: expect.stringContaining('None of 20 runs differed') }],
  });
  const racing = await cli.json('run', 'tickets.wgsl', '--dispatch', '60000', '--until-different');
  expect(racing).toMatchObject({
    status: 1,
    cases: [{ summary: expect.stringMatching(/^The output differs .* That was run [\d,]+\./) }],
  });
  expect((await cli.json('runs')).runs[0]).toMatchObject({ id: racing.run, verdict: 'fail' });
});

test('a wide trace fits its width, and says what it leaves out', async () => {
  const wide = (condition: string) => `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(256) fn main(@builtin(local_invocation_index) i: u32) {
  if ${condition} {
    out[i] = i;
  }
}`;
  const cli = cliWith({ 'few.wgsl': wide('i < 40'), 'many.wgsl': wide('i % 31 == 0') }, { COLUMNS: '120' });
  const chartOf = async (file: string) => {
    const { stdout } = await cli.run(
      'trace',
      file,
      '--dispatch',
      '1',
      '--on',
      'reference',
      '--subgroup-size',
      '16',
    );
    const chart = stdout.split('\n').slice(1, -3);
    expect(chart.filter(({ length }) => length > 120)).toEqual([]);
    return chart.join(' ');
  };
  const [few, many] = await Promise.all([chartOf('few.wgsl'), chartOf('many.wgsl')]);
  expect(few).toMatch(/\[0-1\] \[2\] \[3-15\].* #{16} #{8}\.{8} \.{16}/);
  expect(few).not.toContain('Left out');
  expect(many).toMatch(/Left out: \d+ subgroups that ran otherwise/);
});
