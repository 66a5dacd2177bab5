import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliWith } from '../support/cli';
import { PROGRAMS } from '../support/programs';

const AS_HARDWARE = { LANESCOPE_TEST_SCREEN_ALL: '1' };

const drainWith = (statement: string) => `
@group(0) @binding(0) var<storage, read_write> levels: array<f32>;
@group(0) @binding(1) var rate: texture_2d<f32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  let step = textureLoad(rate, vec2u(), 0).x;
  ${statement}
}`;
const REPAIR = drainWith('levels[i] = max(levels[i] - step, 0.0);');

async function captured(words: string[], { flags = [] as string[], env = {}, file = 'draining.mjs' } = {}) {
  const cli = cliWith({}, env);
  const program = ['--', process.execPath, join(PROGRAMS, file), ...words];
  const { stdout } = await cli.run('capture', '--json', ...flags, ...program);
  const capture = JSON.parse(stdout);
  const edited = (code: string, kernel = 'drain') => {
    writeFileSync(join(cli.folder, 'edit.wgsl'), code);
    return ['replay', capture.run, '--shader', `${kernel}=edit.wgsl`];
  };
  return { cli, capture, edited };
}

describe('a capture whose ninth frame goes wrong', () => {
  test('replays as it ran, with the same events at the same lines', async () => {
    const { cli, capture } = await captured(['reacts']);
    const again = await cli.json('replay', capture.run);
    // On a real GPU the recorder screens even small dispatches, which a replay leaves to the reference.
    if (!capture.adapter.software) for (const event of capture.events) delete event.isScreened;
    expect(again).toMatchObject({ status: 1, events: capture.events, resources: capture.resources });
    expect(again.replay).toMatchObject({
      of: capture.run,
      findings: { gone: [], added: [], stayed: [{ kind: 'non-finite', first: 18 }] },
      changes: { compared: 12, differing: 0 },
    });
  });

  test('comes right with a repair to the kernel before the one that fails', async () => {
    const { cli, edited } = await captured(['reacts']);
    const { status, verdict, replay } = await cli.json(...edited(REPAIR));
    expect([status, verdict]).toEqual([0, 'pass']);
    expect(replay).toMatchObject({
      edited: ['drain'],
      findings: { gone: [{ kind: 'non-finite', kernel: 'gauge' }], added: [], stayed: [] },
      changes: {
        firstDispatch: {
          name: '#17 drain in Submit 17',
          change: { differing: 1, largest: 'levels[3]', before: '-1', after: '0' },
        },
        compared: 12,
        differing: 4,
        nextCall: { name: expect.stringContaining('submit') },
      },
    });
    const { largest, after } = replay.changes.readBacks.at(-1).change;
    const sum = [1, 2, 3, 4, 5, 6, 7].reduce((total, level) => total + Math.sqrt(level), 0);
    expect([largest, Number(after)]).toEqual(['gauges[3]', expect.closeTo(sum, 4)]);
  });

  test('shows a fault that the edit brings, and where the program went on from old values', async () => {
    const { cli, edited } = await captured(['reacts']);
    const { status, text } = await cli.run(...edited(drainWith('levels[i] = levels[i + 1u] + step;')));
    expect(status).toBe(1);
    expect(text).toMatch(/^New: out-of-bounds \(error\) in drain at drain.wgsl:7/m);
    expect(text).toMatch(/may have acted on read .*, which now differs/);
  });

  test.each([
    ['levels[i] = nothing;', /edit\.wgsl:7:\d+: error: .*nothing/],
    [
      'for (var k = 0; k < 5000; k++) { levels[i] += 1.0; }',
      /edit\.wgsl:7:3: error: The guard stopped this loop/,
    ],
  ])('is an error with the edit `%s`', async (statement, message) => {
    const { cli, edited } = await captured(['reacts']);
    const { status, text } = await cli.run(...edited(drainWith(statement)), '--loop-limit', '1000');
    expect([status, text]).toEqual([2, expect.stringMatching(message)]);
  });

  test('names the kernels that there are', async () => {
    const { cli, edited } = await captured(['reacts']);
    const { status, text } = await cli.run(...edited(REPAIR, 'drian'));
    expect([status, text]).toEqual([2, expect.stringContaining('Did you mean "drain"?')]);
  });

  test('has a cost for each kernel, the costliest first', async () => {
    const { cli, capture } = await captured(['reacts']);
    const { status, kernels, frames, uploaded, readBack } = await cli.json('profile', '--run', capture.run);
    expect([status, uploaded, readBack]).toEqual([0, 16 + 12 + 4, 12 * 16]);
    expect(kernels.map(({ name, dispatches }) => [name, dispatches]).sort()).toEqual([
      ['drain', 12],
      ['gauge', 12],
    ]);
    expect(kernels[0].nanoseconds).toBeGreaterThanOrEqual(kernels[1].nanoseconds);
    expect(frames.filter(({ dispatches }) => dispatches === 2)).toHaveLength(12);
  });
});

const kernelWith = (variable: string, body: string) => `
@group(0) @binding(0) var<storage, read_write> ${variable};
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;

test('a changed word is a change, whatever type another binding or the old shader gave it', async () => {
  const { cli, edited } = await captured([], { file: 'arena.mjs' });
  const counted = kernelWith('counts: array<u32>', 'counts[i] = 5u + i / 3u;');
  expect((await cli.json(...edited(counted, 'count'))).replay.changes).toMatchObject({
    differing: 1,
    readBacks: [{ change: { differing: 1, largest: 'counts[3]', before: '5', after: '6' } }],
  });

  const widened = kernelWith('points: array<vec4f>', 'points[i] = vec4f(1, 2, 3, f32(i / 3u));');
  expect((await cli.json(...edited(widened, 'point'))).replay.changes).toMatchObject({
    firstDispatch: { change: { differing: 1, largest: 'the word at byte 60' } },
    readBacks: [{ change: { differing: 1, largest: 'points[3].w', after: '1' } }],
  });
});

test.each(['pipelines', 'passes'])(
  'dispatches of one shader keep the labels of their %s, and a replay says which an edit reaches',
  async (labelled) => {
    const { cli, capture, edited } = await captured([labelled], { file: 'layers.mjs' });
    expect(capture.cases.map(({ id }) => id)).toEqual(['#1 encoder', '#2 middle', '#3 decoder']);
    expect(capture.findings).toMatchObject([{ kind: 'non-finite', file: 'decoder.wgsl' }]);

    const copy = `@group(0) @binding(0) var<storage> a: array<f32>;
      @group(0) @binding(1) var<storage, read_write> b: array<f32>;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { b[i] = a[i]; }`;
    const { text } = await cli.run(...edited(copy, 'middle'));
    expect(text).toContain('An edit also reaches the kernels with the same shader text: encoder, decoder.');
    expect(text).toContain('Gone: non-finite (error) in decoder');
  },
);

test('a value that an edit only gives another type is no earlier cause', async () => {
  const { cli, capture, edited } = await captured([], { file: 'layers.mjs' });
  const firstOnly = `@group(0) @binding(0) var<storage> a: f32;
    @group(0) @binding(1) var<storage, read_write> b: array<f32>;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { b[i] = a; }`;
  const { run } = await cli.json(...edited(firstOnly, 'encoder'));
  const { captures } = await cli.json('compare', capture.run, run);
  expect(captures.divergence.notes).toEqual(['Its shader was edited, and its inputs are the same.']);
});

test('a dispatch that a pause left without its inputs is a gap of the replay', async () => {
  const { cli } = await captured(['painted'], { flags: ['--record', 'whole.jsonl', '--skip', '2'] });
  expect((await cli.json('replay', 'latest')).coverage.complete).toBe(true);
  const paused = cli.read('whole.jsonl').toString().replaceAll('"unwanted"', '"paused"');
  writeFileSync(join(cli.folder, 'paused.jsonl'), paused);
  expect((await cli.json('capture', '--from', 'paused.jsonl')).coverage.complete).toBe(true);
  const { coverage } = await cli.json('replay', 'latest');
  expect(coverage.gaps.at(0)?.message).toMatch(/^#1 drain could not be replayed/);
});

test('of two like findings, the one whose line was deleted is gone', async () => {
  const { cli, edited } = await captured([], { file: 'arena.mjs' });
  const second = kernelWith('out: array<u32>', '\nif i == 3u { out[i + 2u] = 0u; }\n');
  const { text } = await cli.run(...edited(second, 'overrun'));
  expect(text).toMatch(
    /^Gone: out-of-bounds .*overrun.wgsl:4 .*before the edit.*\nStill there: .*overrun.wgsl:4/m,
  );
});

test('a replay with no edit says whether the values repeat, though nothing was read back', async () => {
  const { cli } = await captured(['silent'], { file: 'arena.mjs', flags: ['--record', 'arena.jsonl'] });
  expect((await cli.run('replay', 'latest')).text).toContain('3 kept dispatches wrote the same values');

  // With another constant in its shader, the recording is as if its GPU had computed other values.
  const path = join(cli.folder, 'arena.jsonl');
  writeFileSync(path, readFileSync(path, 'utf8').replace('= 5u', '= 6u'));
  await cli.run('capture', '--from', path);
  expect((await cli.run('replay', 'latest')).text).toMatch(
    /do not repeat: 1 of 3 kept dispatches wrote others, first #1 count .*counts\[0\], which was 5 and is 6/,
  );
});

test("an edit that removes an override is checked without the program's value for it", async () => {
  const scaleWith = (declaration: string) => `${declaration}
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { out[id.x] = id.x * K; }`;
  const cli = cliWith({ 'edit.wgsl': scaleWith('const K = 3u;') });
  await cli.run('capture', '--', process.execPath, join(PROGRAMS, 'scaled.mjs'));
  expect(await cli.json('replay', 'latest', '--shader', 'scale=edit.wgsl')).toMatchObject({
    status: 0,
    verdict: 'pass',
    replay: { changes: { firstDispatch: { change: { largest: 'out[3]', before: '6', after: '9' } } } },
  });
});

test('what a render pass wrote is taken as recorded, on the GPU as on the reference', async () => {
  const { cli, edited } = await captured(['painted'], { env: AS_HARDWARE });
  const { status, text } = await cli.run(...edited(REPAIR));
  expect(text).toMatch(/rate comes from the render pass .* is taken as recorded/);
  expect(text).toMatch(/^Gone: non-finite.*24 on the GPU/ms);
  expect(status).toBe(0);
});

test('a dispatch that was not kept is had by a replay, unless its inputs were not recorded', async () => {
  const flags = ['--count', '2'];
  const { cli } = await captured([], { flags });
  const late = await cli.run('trace', '--run', 'latest', '17', '--invocation', '2');
  expect(late.text).toMatch(/levels\[2\] = 27.*its values are from a replay/s);

  const painted = await captured(['painted'], { flags });
  const { status, text } = await painted.cli.run('trace', '--run', 'latest', '18');
  expect([status, text]).toEqual([2, expect.stringContaining('takes rate from the render pass')]);
});

test('a dispatch whose inputs are not known gets no time, and the cost counts those', async () => {
  const { cli } = await captured(['painted'], { flags: ['--count', '2'] });
  const { kernels, untimed, notes } = await cli.json('profile', '--run', 'latest');
  expect(untimed).toBe(22);
  expect(kernels).toMatchObject(Array(2).fill({ dispatches: 1, untimed: 11 }));
  expect(notes).toEqual([
    expect.stringMatching(/^11 dispatches of drain could not be replayed. The first, #3, takes rate/),
    expect.stringMatching(/^11 dispatches of gauge/),
  ]);
});
