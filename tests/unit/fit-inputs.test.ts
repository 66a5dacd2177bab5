import { describe, expect, test } from 'vitest';
import { isFinding } from '@core/analysis/checks/findings';
import { keepAsExpected } from '@core/judge/keep-expected';
import type { Setup } from '@core/kernel/setup';
import { kernelOf, planOf } from '../support/kernels';
import { performOnReference } from '../support/reference';

const kernelWith = (body: string, setup: Setup = {}) =>
  kernelOf(
    `struct Params { n: u32, count: u32, tiles_count: u32, offset: u32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage> keys: array<u32>;
    @group(0) @binding(2) var<storage, read_write> out: array<u32>;
    @group(0) @binding(3) var<storage> table: array<u32, 16>;
    @group(0) @binding(4) var picture: texture_2d<f32>;
    var<workgroup> tile: array<u32, 32>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u,
            @builtin(local_invocation_index) lane: u32) {
      let i = id.x;
      ${body}
    }`,
    setup,
  );

async function findingsOf(body: string, setup?: Setup) {
  const { verdict, summary, problems } = await performOnReference(kernelWith(body, setup));
  expect(verdict, summary).not.toBe('error');
  return problems.filter(isFinding);
}

const TILES = `if group.x >= params.tiles_count { return; }
  for (var k = 0u; k < 4u; k++) {
    let at = group.x * 256u + k * 64u + lane;
    if group.x < params.tiles_count - 1u { out[at] = keys[at]; } else if at < params.n { out[at] = keys[at]; }
  }`;
const ROWS = `if i >= params.count { return; }
  var sum = 0u;
  for (var k = 0u; k < params.n; k++) { sum += keys[i * params.n + k]; }
  out[i] = sum;`;

describe('a correct kernel fails on the plain defaults, and passes on fitted ones', () => {
  test.each<[string, string, Setup?]>([
    ['a tile for each workgroup', TILES],
    ['tiles of a stated length', TILES, { elements: 1000 }],
    ['a loop to a constant', 'for (var k = i; k < 5000u; k += 1024u) { out[k] = 1u; }'],
    ['rows of a matrix', ROWS],
    ['rows of a stated length', ROWS, { elements: 1000 }],
    ['rows of a stated width', ROWS, { buffers: { params: { input: { n: 7 } } } }],
    ['a buffer of indices', 'out[i] = table[keys[i]];'],
    ['a loop over a fixed array', 'for (var k = 0u; k < params.n; k++) { out[i] += table[k]; }'],
    ['a texture that is only read', 'out[i] = u32(textureLoad(picture, id.xy, 0).x);'],
  ])('%s', async (_, body, setup) => {
    const plain = await findingsOf(body, { ...setup, fitInputs: false });
    expect(plain.map(({ kind }) => kind)).toContain('out-of-bounds');
    expect(await findingsOf(body, setup)).toEqual([]);
  });
});

describe('fitting hides no fault', () => {
  test.each<[string, string, Setup?]>([
    ['no guard', 'out[i] = keys[i];', { elements: 1000 }],
    [
      'no guard on an output of a default length',
      'out[group.x * 64u + lane] = keys[0];',
      { buffers: { keys: { elements: 1000 } } },
    ],
    ['<= in a guard', 'if i <= params.n { out[i] = keys[i]; }', { elements: 1000 }],
    ['<= in a guard, with no setup', 'if i <= params.n { out[i] = 1u; }'],
    ['> in a guard, with no setup', 'if i > params.n { return; } out[i] = 1u;'],
    ['> a measured length', 'if i > arrayLength(&out) { return; } out[i] = 1u;'],
    ['<= in a loop', 'for (var k = i; k <= params.n; k += 1024u) { out[k] = 1u; }'],
    ['<= in a loop to a constant', 'for (var k = i; k <= 5000u; k += 1024u) { out[k] = 1u; }'],
    ['<= in a row', ROWS.replace('k < params.n', 'k <= params.n')],
    ['<= in the last tile', TILES.replace('at < params.n', 'at <= params.n'), { elements: 1000 }],
    ['<= on an index from data', 'let key = keys[i]; if key <= 16u { out[i] = table[key]; }'],
    ['too wide a modulus', 'out[i] = table[keys[i] % 32u];'],
    ['a neighbour past the end', 'out[i] = keys[i + 1u];'],
    ['a stride past a measured length', 'if i < arrayLength(&keys) { out[i] = keys[i] + keys[i * 2u]; }'],
  ])('%s', async (_, body, setup) => {
    expect(await findingsOf(body, setup)).toMatchObject([{ kind: 'out-of-bounds', severity: 'error' }]);
  });
});

test.each([
  'if i >= params.n { return; } out[i] = 1u;',
  'if i > params.n - 1u { return; } out[i] = 1u;',
  'let last = arrayLength(&out) - 1u; if i <= last { out[i] = 1u; }',
  'if i > params.n { out[i] = 2u; } else { out[i] = 1u; }',
])('the dispatch stays as it is for %s', (body) => {
  expect(planOf(kernelWith(body)).passes[0].dispatch).toEqual([16, 1, 1]);
});

test.each([
  ['a pitch', 'if id.x < p.width && id.y < p.height { out[id.y * p.stride + id.x] = id.x; }'],
  ['channels', 'out[(id.y * p.width + id.x) * p.channels + 2u] = id.x;'],
  ['a permutation', 'out[perm[id.y * p.width + id.x]] = id.x;'],
])('a correct kernel with %s passes only on fitted inputs', async (_, body) => {
  const source = `struct P { width: u32, height: u32, stride: u32, channels: u32 }
    @group(0) @binding(0) var<uniform> p: P;
    @group(0) @binding(1) var<storage> perm: array<u32>;
    @group(0) @binding(2) var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;
  const findingsWith = async (fitInputs: boolean) =>
    (await performOnReference(kernelOf(source, { fitInputs }))).problems.filter(isFinding);
  expect(await findingsWith(false)).not.toEqual([]);
  expect(await findingsWith(true)).toEqual([]);
});

test.each([
  ['textureLoad(picture, vec2u(lane, 0), 1)', 4, /x coordinate 32, where mip level 1 has only 0 to 31,/],
  ['textureLoad(picture, vec2u(0, lane), 0)', 1, /y coordinate 12, where the texture has only 0 to 11,/],
  ['textureLoad(picture, vec2u(), lane)', 4, /mip level 4, where the texture has only 0 to 3,/],
])('a texel out of bounds in %s names its axis, and what it reaches', async (load, levels, bounds) => {
  const buffers = { picture: { size: [64, 12], levels } } as Setup['buffers'];
  const [{ message }] = await findingsOf(`out[i] = u32(${load}.x);`, { dispatch: 1, buffers });
  expect(message).toMatch(bounds);
  expect(message).toContain('reaches out');
});

test('counts follow the grown arrays, and what the setup states stays', () => {
  const inputsOf = (setup: Setup) =>
    planOf(kernelWith(TILES, setup)).buffers.map(({ name, input, layout }) =>
      name === 'params' ? JSON.parse(input) : layout.scalars,
    );
  expect(inputsOf({})).toMatchObject([{ n: 4096, tiles_count: 16 }, 4096, 4096]);
  expect(inputsOf({ dispatch: 16, elements: 300 })).toMatchObject([{ n: 300, tiles_count: 2 }, 300, 300]);
});

test('data that is hashed into an index keeps its range', () => {
  const { buffers } = planOf(kernelWith('out[i] = table[(keys[i] * 2654435761u) >> 28u];'));
  expect(buffers.find(({ name }) => name === 'keys')?.input).toContain('below 100');
});

describe('a finding names the guesses that it depends on', () => {
  test.each<[string, string, string, Setup?]>([
    ['out[i] = keys[i + 1u];', 'the length of keys, 1,024; the dispatch, 16×1×1', 'buffers.keys.elements'],
    ['out[i] = table[keys[i] % 32u];', 'the contents of keys', "--input 'keys=@FILE'", { dispatch: 1 }],
    ['out[i] = keys[i] / params.offset;', 'params.offset = 0', `--input 'params={"offset":N}'`],
    ['if lane == 0u { out[0] = i; }', 'the dispatch, 16×1×1', '--dispatch'],
  ])('%s', async (body, guess, flag, setup) => {
    const [{ message, repair }] = await findingsOf(body, setup);
    expect(message.split('Lanescope guessed: ')[1]).toBe(`${guess}.`);
    expect(repair).toContain(flag);
  });

  test.each<[string, Setup?]>([
    ['tile[lane] = keys[i];'],
    ['out[i] = keys[i - 1u];'],
    ['out[i] = keys[i];', { elements: 1000 }],
    ['if i < arrayLength(&keys) { out[i] = keys[i + 1u]; }'],
    ['out[i] = keys[i] / params.offset;', { buffers: { params: { input: { offset: 0 } } } }],
    ['out[0] += keys[i];'],
  ])('but none for %s', async (body, setup) => {
    const findings = await findingsOf(body, setup);
    expect(findings).not.toEqual([]);
    for (const { message } of findings) expect(message).not.toContain('guessed');
  });
});

describe('kept values stay right', () => {
  const GATHER = 'if keys[i] < 200u { out[i] = keys[i]; } _ = table[keys[lane]];';

  test.each<[Setup, boolean | undefined]>([
    [{}, true],
    [{ fitInputs: false }, undefined],
  ])('from a run with %o', async (setup, isFitted) => {
    const {
      expect: kept,
      fitInputs,
      files,
    } = keepAsExpected(await performOnReference(kernelWith(GATHER, setup)));
    expect(fitInputs).toBe(isFitted);
    const verdictWith = async (fitInputs: boolean | undefined) =>
      (await performOnReference({ ...kernelWith(GATHER, { expect: kept, fitInputs }), data: files })).verdict;
    expect(await verdictWith(fitInputs)).toBe('pass');
    expect(await verdictWith(!fitInputs)).toBe('fail');
  });
});

test.each([
  [4, ['first', 'second']],
  [4096, ['first', 'second']],
  [4, ['second', 'first']],
])('with an input of %i, the passes %j share its length', async (elements, entries) => {
  const source = `@group(0) @binding(0) var<storage> a: array<f32>;
    @group(0) @binding(1) var<storage, read_write> b: array<f32>;
    @compute @workgroup_size(16) fn first(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&b) { b[id.x] = a[id.x] * 2; }
    }
    @compute @workgroup_size(16) fn second(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&b) { b[id.x] = -b[id.x]; }
    }`;
  const setup = { buffers: { a: { elements } }, passes: entries.map((entry) => ({ entry })) };
  const { problems, output } = await performOnReference(kernelOf(source, setup));
  const workgroups = Math.ceil(elements / 16);
  expect(problems).toEqual([]);
  expect(output?.passes.map(({ dispatch }) => dispatch[0])).toEqual([workgroups, workgroups]);
  expect([output?.buffers[1].before.length, output?.isFitted]).toEqual([4 * elements, true]);
});
