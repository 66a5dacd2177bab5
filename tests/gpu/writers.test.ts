import { describe, expect, test } from 'vitest';
import { referenceBackend } from '@core/backend/reference-backend';
import { caveatOf } from '@core/present/trace-of-write';
import { describeWrite, describeWriters } from '@core/present/writers';
import { Timeline } from '@core/trace/timeline';
import { rowOfWriter } from '@core/trace/visits';
import { backend } from '../support/gpu';
import { kernelOf } from '../support/kernels';
import { said } from '../support/traces';
import { runKernel, withTraces } from '../support/stages';

const sourceOf = (
  body: string,
  type = 'array<u32>',
) => `@group(0) @binding(0) var<storage, read_write> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: ${type};
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { _ = &src;
${body}
}`;

describe.each([
  ['the GPU', backend],
  ['the reference', referenceBackend()],
])('the writers of a value on %s', (_, on) => {
  async function writersOf(writerOf: string, source: string, setup = {}) {
    const kernel = kernelOf(source, { dispatch: 4, elements: 256, fill: 'zeros', ...setup });
    const { traces, problems } = await withTraces(await runKernel(on, 'k', kernel), on, { writerOf });
    if (!traces) throw new Error(problems[0].message);
    const [{ writers }, timeline] = [traces[0], Timeline.of(traces[0])];
    const chosen = writers!.writes[writers!.traced];
    // The reference repeats itself, so its trace always has the watched write.
    if (on !== backend) expect(caveatOf(timeline, writers!, chosen)).toBeUndefined();
    const id = 64 * chosen.workgroup + chosen.localIndex;
    return { ...writers!, chosen, id, step: said(timeline, rowOfWriter(timeline)!, chosen.localIndex) };
  }

  test('a store out of bounds is listed, and chosen if its value is the one that is left', async () => {
    const { writes, value, id } = await writersOf('dst[255]', sourceOf('dst[id.x + 1] = id.x;'));
    expect(writes.map(({ value, isStray }) => `${value} ${isStray}`).sort()).toEqual([
      '254 false',
      '255 true',
    ]);
    expect(String(id)).toBe(value);
  });

  test('of colliding stores, the one whose value is shown is chosen, even among more than the log holds', async () => {
    const { count, value, id, step } = await writersOf('dst[0]', sourceOf('dst[0] = id.x;'), {
      dispatch: 200,
    });
    expect([count, String(id), step]).toEqual([12_800, value, `dst[0] = ${value}`]);
  });

  test('the step is the trip that wrote, and the scalar may lie within a larger value', async () => {
    const source = sourceOf(
      'for (var k = 0u; k < 4; k++) { dst[id.x ^ (k & 1)] = vec2(id.x, 10 * id.x + k); if k == 2 { break; } }',
      'array<vec2u>',
    );
    const { count, chosen, step } = await writersOf('dst[70].y', source);
    expect([count, chosen.value, chosen.visit, step]).toEqual([3, '702', 2, 'dst[70] = (70, 702)']);
  });

  test('a store of more scalars than a trace logs has the value of its last ones too', async () => {
    const source = sourceOf(
      'var row: array<u32, 40>; row[31] = id.x; row[32] = id.x; dst[id.x] = row;',
      'array<array<u32, 40>>',
    );
    const logged = await writersOf('dst[70][31]', source);
    expect([logged.count, logged.id, logged.chosen.value]).toEqual([1, 70, '70']);
    const past = await writersOf('dst[70][32]', source);
    expect([past.count, past.id, past.chosen.value]).toEqual([1, 70, '70']);
  });

  test('a member far into a struct that is stored whole tells its writers apart', async () => {
    const source = `${sourceOf(
      'var node: Node; node.ids[1].y = id.x; dst[id.x / 2] = node; if id.x == 71 { dst[35].ids[0] = vec2(9); }',
      'array<Node>',
    )}
struct Node { to: mat4x4f, back: mat4x4f, ids: array<vec2u, 2> }`;
    const { writes, value, id } = await writersOf('dst[35].ids[1].y', source);
    expect([writes.map((write) => write.value).sort(), String(id)]).toEqual([['70', '71'], value]);
  });

  const textureOf = (format: string, body: string) =>
    `@group(0) @binding(0) var tex: texture_storage_2d<${format}, write>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;
  const oneTexel = (dispatch: number) => ({
    dispatch,
    elements: undefined,
    buffers: { tex: { size: [1, 1] } },
  });
  const marksOf = ({ writes }) => writes.filter(({ isMatch }) => isMatch).map(({ value }) => value);

  test.each([
    ['rgba8unorm', '1', '1.7'],
    ['rgba8unorm', '0', '-0.4'],
    ['rgba8unorm', '0.502', '0.501'],
    ['rgba16float', '1', '1.0001'],
    ['rgba8uint', '40', '300'],
    ['rgba8sint', '-128', '-200'],
  ])('in %s, a store of %s is overwritten by one of %s', async (format, first, second) => {
    const body = [first, second].map((value) => `textureStore(tex, vec2(0), vec4(${value}));`).join(' ');
    const writers = await writersOf('tex[0][0].x', textureOf(format, body), oneTexel(1));
    expect([marksOf(writers), writers.traced, writers.isAmbiguous]).toEqual([[second], 1, undefined]);
  });

  test('a texture is followed through parameters and brackets', async () => {
    const type = 'texture_storage_2d<r32uint, write>';
    const source = `@group(0) @binding(0) var small: ${type};
@group(0) @binding(1) var large: ${type};
fn put(into: ${type}, value: u32) { textureStore((into), vec2(value % 4, 1), vec4(value)); }
fn pass_on(value: u32, into: ${type}) { put(into, value); }
@compute @workgroup_size(1) fn main() { pass_on(7, (large)); pass_on(11, small); put(small, 5); put(large, 9); }`;
    const setup = { ...oneTexel(1), buffers: { small: { size: [2, 2] }, large: { size: [4, 2] } } };
    const found = [
      await writersOf('large[1][3]', source, setup),
      await writersOf('small[1][1]', source, setup),
    ];
    expect(found.map(({ count, step }) => `${count} ${step}`)).toEqual([
      '1 large[1][3] = (7, 7, 7, 7)',
      '1 small[1][1] = (5, 5, 5, 5)',
    ]);
  });

  test.each([
    ['array<vec3u>', 'view[0] = vec3(7);'],
    ['mat2x3f', 'view = mat2x3f();'],
    ['array<u32, 3>', 'view[2] = 7;'],
  ])('a pass that sees the buffer as %s does not write its padding, or past its end', async (type, body) => {
    const source = `${sourceOf('if id.x == 3 { dst[3] = 5; }')}
@group(0) @binding(2) var<storage, read_write> view: ${type};
@compute @workgroup_size(1) fn other() { ${body} }`;
    const passes = [{ entry: 'main' }, { entry: 'other', bindings: { view: 'dst' } }];
    const { count, step } = await writersOf('dst[3]', source, { dispatch: 1, passes });
    expect([count, step]).toEqual([1, 'dst[3] = 5']);
  });

  test('stores that a texture clamps to one value are all candidates', async () => {
    const source = textureOf('rgba8unorm', 'textureStore(tex, vec2(0), vec4(f32(id.x + 1)));');
    const writers = await writersOf('tex[0][0].x', source, oneTexel(2));
    expect([marksOf(writers).sort(), writers.isAmbiguous]).toEqual([['1', '2'], true]);
    expect(describeWriters(writers)).toContain('The 2 that may have left it are marked.');
  });

  test('a rounded store is marked though the watched run ends otherwise, even among more than the log holds', async () => {
    const source = textureOf('rgba8unorm', 'textureStore(tex, vec2(0), vec4(select(0.1, 0.5, id.x == 0)));');
    const ran = await runKernel(on, 'k', kernelOf(source, oneTexel(5000)));
    ran.output!.buffers[0].after!.set(new Uint8Array(Float32Array.of(128 / 255).buffer));
    const { writers } = (await withTraces(ran, on, { writerOf: 'tex[0][0].x' })).traces![0];
    expect(marksOf(writers!)).toEqual(['0.5']);
  });

  test.each([
    ['src[9]', '3', [0, 2]],
    ['dst[9]', '4', [1, 3]],
  ])('a value is followed through swaps: %s', async (element, held, turns) => {
    const setup = { passes: [{ repeat: 4, swap: ['src', 'dst'] }] };
    const { value, writes, chosen } = await writersOf(element, sourceOf('dst[id.x] = src[id.x] + 1;'), setup);
    expect([value, writes.map(({ turn }) => turn), chosen.value]).toEqual([held, turns, held]);
  });

  test('an exchange that failed wrote nothing', async () => {
    const body = `var swap = atomicCompareExchangeWeak(&dst[0], 99u, 7u);
for (var tries = 0; tries < 99 && id.x == 70 && !swap.exchanged; tries++) { swap = atomicCompareExchangeWeak(&dst[0], 0u, 7u); }
atomicCompareExchangeWeak(&dst[id.x & 0], 99u, 7u);`;
    const { count, id, isCertain } = await writersOf('dst[0]', sourceOf(body, 'array<atomic<u32>>'));
    expect([count, id, isCertain]).toEqual([1, 70, true]);
  });

  test('of atomics, the one that changed the value is marked, even among more than the log holds', async () => {
    const source = sourceOf('atomicMax(&dst[0], select(1u, 9u, id.x == 70));', 'array<atomic<u32>>');
    const { id, writes } = await writersOf('dst[0]', source, { dispatch: 200 });
    expect(id).toBe(70);
    expect(writes.filter(({ isMatch }) => isMatch)).toMatchObject([{ value: '9', update: { to: '9' } }]);
  });

  test.each([
    ['atomicStore(&dst[0], 7); atomicMax(&dst[0], 3);', ['atomicStore 7'], 'The one that wrote it'],
    [
      'atomicStore(&dst[0], 0); atomicSub(&dst[0], 1); atomicAdd(&dst[0], 1);',
      ['atomicAdd 1, from -1 to 0'],
      'The one',
    ],
    ['atomicAdd(&dst[0], -4); atomicMin(&dst[0], -4);', ['atomicAdd -4, from 0 to -4'], 'The one'],
    ['atomicMax(&dst[0], -1); atomicOr(&dst[0], 0);', [], 'None changed it.'],
  ])('what changed nothing, or was overwritten, is not marked: %s', async (body, marked, sentence) => {
    const writers = await writersOf('dst[0]', sourceOf(`if id.x == 5 { ${body} }`, 'array<atomic<i32>>'));
    expect(writers.writes.filter(({ isMatch }) => isMatch).map(describeWrite)).toEqual(marked);
    expect(describeWriters(writers)).toContain(sentence);
  });

  test('a vector stands for its first scalar, and the sentence says so', async () => {
    const writers = await writersOf('dst[9]', sourceOf('dst[id.x] = vec2(id.x);', 'array<vec2u>'));
    expect(describeWriters(writers)).toBe('dst[9].x, the first scalar of dst[9], holds 9, after 1 write.');
  });

  test('turns are counted though an indirect dispatch changes its size', async () => {
    const source = `${sourceOf('dst[id.x] += 1;')}
@compute @workgroup_size(1) fn size() { src[0] = 3 - src[0]; src[1] = 1; src[2] = 1; }`;
    // The turns have 1, 2, 1, 2 and 1 workgroups.
    const passes = [
      { entry: 'size', dispatch: 1 },
      { entry: 'main', indirect: { buffer: 'src' } },
    ];
    const setup = { dispatch: undefined, repeat: 5, buffers: { src: { input: 2 } }, passes };
    const { writes, step } = await writersOf('dst[70]', source, setup);
    expect([writes.map(({ turn }) => turn), step]).toEqual([[1, 3], 'dst[70] = 2']);
  });

  test('each of the updates that race is listed with its own value', async () => {
    const source = sourceOf('dst[id.x / 4u] += 100u + id.x;');
    const { writes, value } = await writersOf('dst[1]', source);
    expect(writes.map((write) => `${write.localIndex} ${write.value}`).sort()).toEqual([
      '4 104',
      '5 105',
      '6 106',
      '7 107',
    ]);
    expect(writes.filter(({ isMatch }) => isMatch).map((write) => write.value)).toEqual([value]);
  });

  test('increments are listed, in the header of a loop too', async () => {
    const body = 'for (; dst[id.x] < 2; dst[id.x]++) {} dst[id.x] <<= 1 + 1; dst[id.x] -- ;';
    const { writes, step } = await writersOf('dst[9]', sourceOf(body));
    expect([writes.map(({ value }) => value), step]).toEqual([['1', '2', '8', '7'], 'dst[9] = 7']);
  });

  test('a store in the update of a loop has its line and its trip', async () => {
    const { writes, step } = await writersOf('dst[9]', sourceOf('for (; dst[id.x] < 3; dst[id.x]++) {}'));
    expect(writes.map(({ place, visit }) => `${place?.line} ${visit}`)).toEqual(['4 0', '4 1', '4 2']);
    expect(step).toContain('dst[9] = 3');
  });

  test('a value that no watched store wrote is said to be unexplained', async () => {
    const kernel = kernelOf(sourceOf('dst[id.x] = 1;'), { dispatch: 1, elements: 64, fill: 'zeros' });
    const ran = await runKernel(on, 'k', kernel);
    ran.output!.buffers[1].after![0] = 5;
    const { writers } = (await withTraces(ran, on, { writerOf: 'dst[0]' })).traces![0];
    expect(writers!.writes).toMatchObject([{ value: '1', isMatch: false }]);
    expect(describeWriters(writers!)).toMatch(/holds 5,.* left 1\. No store is known to have left 5/);
  });

  test('a value that nothing wrote has no writer', async () => {
    await expect(writersOf('dst[1]', sourceOf('dst[id.x & 254] = 1;'))).rejects.toThrow(
      'No statement wrote dst[1].',
    );
  });
});

describe('a watched or traced run that takes the workgroups in another order', () => {
  const [forwards, backwards] = [referenceBackend(), referenceBackend({ isReversed: true })];

  async function explain(writerOf: string, body: string, runs: (typeof forwards)[], lines?) {
    const source = `${sourceOf(`_ = &dst; _ = &n; ${body}`)}
@group(0) @binding(2) var<storage, read_write> n: atomic<u32>;`;
    const ran = await runKernel(
      forwards,
      'k',
      kernelOf(source, { dispatch: 2, elements: 128, fill: 'zeros' }),
    );
    const on = {
      ...forwards,
      runRewritten: (kernel, plan) => (runs.shift() ?? forwards).runRewritten(kernel, plan),
    };
    const { traces, problems } = await withTraces(ran, on, { writerOf, lines });
    return { trace: traces![0], said: problems.map(({ message }) => message).join('\n') };
  }

  test.each([
    ['dst[0]', 'if id.x % 64 == 0 { dst[0] += id.x + 1; }', 'has dst[0] = 65 in place of'],
    ['dst[70]', 'dst[atomicAdd(&n, 1)] = 7;', 'was 6, dst[6] = 7 in place of'],
    ['n', 'atomicAdd(&n, 1);', 'has atomicAdd n 1, was 63 in place of'],
    ['n', 'atomicCompareExchangeWeak(&n, 0, id.x + 1);', 'exchanged = false in place of'],
    ['dst[0]', 'if atomicAdd(&n, 1) == 0 { dst[0] = 7; }', 'does not make'],
    [
      'dst[0]',
      'for (var k = 0; k < 2 && id.x % 64 == 0; dst[0] += 1) { k++; }',
      'has dst[0] = 2 in place of',
    ],
  ])('does not pass for the explanation of %s after %s', async (element, body, instead) => {
    const { said } = await explain(element, body, [forwards, backwards]);
    expect(said).toContain(`This trace is of another execution, and does not explain why ${element} holds`);
    expect(said).toContain(`${instead} the listed write on line 4.`);

    const { trace } = await explain(element, body, []);
    const own = trace.writers!.writes.filter(({ workgroup }) => workgroup === trace.request.workgroup);
    expect(own.flatMap((write) => caveatOf(Timeline.of(trace), trace.writers!, write) ?? [])).toEqual([]);
  });

  test('may have had another writer of the same value', async () => {
    const { trace } = await explain('dst[0]', 'dst[atomicAdd(&n, 1)] = id.x % 64 * id.x;', [
      backwards,
      backwards,
    ]);
    expect(describeWriters(trace.writers!)).toContain('the output may have had other writers');
  });
});
