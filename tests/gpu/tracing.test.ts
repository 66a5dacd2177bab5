import { describe, expect, test } from 'vitest';
import { selectCases } from '@core/catalog/catalog';
import type { Kernel } from '@core/kernel/kernel';
import { findWrongResult } from '@core/oracles/traced-operations';
import { gpuDevice } from '@core/run/debug/device';
import { describePrinted, withPrints } from '@core/run/debug/prints';
import { recordTrace } from '@core/run/debug/record-trace';
import { type TraceOptions, withTraces } from '@core/run/debug/trace-kernel';
import { TraceComparison } from '@core/trace/differences';
import { laneStateAt } from '@core/trace/lane-states';
import { linesOf } from '@core/trace/lines';
import {
  contentsAt,
  firstNonFinite,
  rowOfLastWrite,
  sharedContentsAt,
  variablesAt,
} from '@core/trace/memory';
import { seek, stepOut, stepOver } from '@core/trace/navigation';
import { stepsOf } from '@core/trace/steps';
import { Timeline } from '@core/trace/timeline';
import { describeValues } from '@core/trace/value-text';
import { gpu, run } from '../support/gpu';
import {
  edited,
  fixtureKernel,
  kernelOf,
  range,
  RECORDED_SETUP,
  SEMANTICS_KERNELS,
} from '../support/kernels';

const traced = async (kernel: Kernel, options: TraceOptions = {}) =>
  withTraces(await run(kernel), { gpu, withReference: true, ...options });

describe("the GPU's trace agrees with the reference's, and changes no output", () => {
  const kernels = [
    ...selectCases(['convergence/*scenario='], { full: false }).map(
      ({ id, kernel }) => [id, kernel()] as const,
    ),
    ...SEMANTICS_KERNELS.map(
      (name) => [name, fixtureKernel(`semantics/${name}.wgsl`, RECORDED_SETUP)] as const,
    ),
  ];
  test.each(kernels)('%s', async (_, kernel) => {
    const { problems, traces } = await traced(kernel, { workgroup: 1 });
    expect(problems).toEqual([]);
    const [own, expected] = traces!.map((trace) => Timeline.of(trace));
    expect(own.rows.length).toBeGreaterThan(3);
    expect(new TraceComparison(own, expected).findEarliest()).toBeUndefined();
  });
});

/** Small enough to be one subgroup on every adapter. The body starts on line 6. */
const fourLanes = (body: string, declarations = '', setup: Kernel['setup'] = {}) =>
  kernelOf(
    `enable subgroups; diagnostic(off, subgroup_uniformity);
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
${declarations}
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) { _ = &out;
${body}
}`,
    { dispatch: 1, elements: 16, fill: 'zeros', ...setup },
  );

async function timelineOf(kernel: Kernel, options?: TraceOptions) {
  const { problems, traces } = await traced(kernel, options);
  expect(problems.filter(({ kind }) => kind !== 'wrote-nothing')).toEqual([]);
  return Timeline.of(traces![0]);
}

/** `6:0123` for each step from line 6 on, or in a declared function. */
const chartOf = (timeline: Timeline) =>
  [...stepsOf(timeline)]
    .filter(({ place }) => place!.line !== 5)
    .map(({ place, invocations }) => `${place!.line}:${invocations.join('')}`)
    .join(' ');

const rowsOn = (timeline: Timeline, line: number) => [
  ...new Set([...stepsOf(timeline)].filter(({ place }) => place!.line === line).map(({ row }) => row)),
];
const said = (timeline: Timeline, row: number, invocation: number) =>
  describeValues(timeline.trace, timeline.valuesAt(row, invocation));

test.each([
  [
    'else if',
    'if i == 0 {\nout[i] = 1;\n} else if i == 1 {\nout[i] = 2;\n} else {\nout[i] = 3;\n}\nout[i]++;',
    '',
    '6:0123 7:0 8:123 9:1 11:23 13:0123',
  ],
  [
    'continue and break',
    'for (var k = 0u; k < 2; k++) {\nif i == k { continue; }\nif i == 3 { break; }\nout[i] += k;\n}',
    '',
    '6:0123 6:0123 7:0123 7:0 8:123 8:3 9:12 6:012 7:012 7:1 8:02 9:02 6:012',
  ],
  [
    'continuing',
    'var k = 0u;\nloop {\nif i == 0 { continue; }\ncontinuing {\nk++;\nbreak if k > i / 2;\n} }',
    '',
    '6:0123 7:0123 8:0123 8:0 10:0123 11:0123 7:23 8:23 10:23 11:23',
  ],
  [
    'switch',
    'switch i {\ncase 0 { out[i] = 1; }\ncase 1, 7 { break; }\ndefault { if i == 2 { return; } }\n}\nout[i]++;',
    '',
    /^6:0123 7:0 8:1 9:(23|2 9:3) 9:2 11:013$/,
  ],
  [
    'a call in a loop condition',
    'while below(i) {\nout[i]++;\n}',
    'fn below(i: u32) -> bool { return out[i] < i / 2; }',
    '6:0123 3:0123 7:23 6:23 3:23',
  ],
  [
    'short-circuit operators',
    'let x = i > 0 && (odd(i) || odd(i / 2));',
    'fn odd(i: u32) -> bool { return i % 2 == 1; }',
    '6:0123 3:123 3:2',
  ],
  [
    'one function called twice in a statement',
    'out[i] = f(i) + f(f(i));',
    'fn f(i: u32) -> u32 { if i > 1 { return 0; } return 1; }',
    '6:0123 3:0123 3:23 3:01 3:0123 3:23 3:01 3:0123 3:0123',
  ],
  [
    'barriers in a loop',
    'for (var k = 0; k < 1; k++) {\nif i == 0 { w = 5; }\nout[i] = workgroupUniformLoad(&w);\nworkgroupBarrier();\n}',
    'var<workgroup> w: u32;',
    '6:0123 6:0123 7:0123 7:0 8:0123 9:0123 6:0123',
  ],
])('the steps follow %s', async (_, body, declarations, chart) => {
  expect(chartOf(await timelineOf(fourLanes(body, declarations)))).toMatch(
    chart instanceof RegExp ? chart : new RegExp(`^${chart}$`),
  );
});

test('each write is logged with where it went, through pointers too, and side effects happen once', async () => {
  const declarations =
    'struct S { a: u32, v: vec3f } var<workgroup> cells: array<S, 8>; var<private> n = 2u; fn next() -> u32 { n++; return n; } fn bump(p: ptr<workgroup, vec3f>, k: i32) { (*p)[k] += 0.5; }';
  const body =
    'out[next() + 4 * i] += next();\nlet cell = &cells[i + 1];\n(*cell).v = vec3f(f32(i));\nbump(&(*cell).v, 2);\nworkgroupBarrier();';
  const timeline = await timelineOf(fourLanes(body, declarations));
  const [first, , third, , barrier] = [6, 7, 8, 9, 10].map((line) => rowsOn(timeline, line)[0]);
  expect(said(timeline, first, 1)).toBe('out[7] = 4');
  expect(said(timeline, third, 3)).toBe('cells[4].v = (3, 3, 3)');
  expect(said(timeline, rowsOn(timeline, 3).at(-1)!, 3)).toBe('cells[4].v.z = 3.5');

  const variable = (name: string) => timeline.trace.variables.findIndex((each) => each.name === name);
  expect(sharedContentsAt(timeline, third, variable('cells')).values.slice(8, 12)).toEqual([0, 1, 1, 1]);
  expect(sharedContentsAt(timeline, barrier, variable('cells')).values.slice(8, 12)).toEqual([0, 1, 1, 1.5]);
  expect([0, barrier].map((row) => contentsAt(timeline, row, 2, variable('n'), 1))).toEqual([[2], [4]]);
});

test('lanes that wait, have left a loop and have returned are told apart', async () => {
  const body =
    'if i == 0 { return; }\nfor (var k = 0u; k < 2; k++) {\nif i == 1 { break; }\nif i == 2 { continue; }\nout[i]++;\n}\nout[i]++;';
  const timeline = await timelineOf(fourLanes(body));
  const statesAt = (row: number) => range(4, (invocation) => laneStateAt(timeline, row, invocation));
  expect(rowsOn(timeline, 10).map(statesAt)).toEqual(
    range(2, () => ['returned', 'left', 'waiting', 'active']),
  );
  expect(statesAt(rowsOn(timeline, 12)[0])).toEqual(['returned', 'active', 'active', 'active']);
  expect(linesOf(timeline, 'kernel.wgsl').get(10)!.idleShare).toBe(0.75);
});

test('a debugger steps into, over and out, both ways, and finds the first NaN', async () => {
  const declarations = 'fn half(x: f32) -> f32 { let y = x / 2; return y; }';
  const timeline = await timelineOf(
    fourLanes(
      'var x = half(f32(i));\nfor (var k = 0; k < 3; k++) { x += 1; }\nout[i] = u32(x);\nx = bitcast<f32>(select(0u, 0x7fc00000u, i == 2));',
      declarations,
    ),
  );
  const textAt = (row?: number) => timeline.siteAt(row!).text;
  const [call] = rowsOn(timeline, 6);
  const inside = seek(timeline, seek(timeline, call, 1, 1)!, 1, 1)!;
  expect(textAt(inside)).toBe('let y = x / 2;');
  expect(variablesAt(timeline, inside).map((id) => timeline.trace.variables[id].name)).toEqual(['x', 'y']);
  expect(textAt(stepOver(timeline, call, 1, 1))).toMatch(/^for/);
  expect(stepOver(timeline, stepOver(timeline, call, 1, 1)!, 1, -1)).toBe(call);
  expect(stepOut(timeline, inside, 1, -1)).toBe(call);
  expect(textAt(stepOut(timeline, rowsOn(timeline, 7)[2], 1, 1))).toBe('out[i] = u32(x);');
  expect(firstNonFinite(timeline)).toEqual({ row: rowsOn(timeline, 9)[0], invocation: 2 });
});

test('a watchpoint finds the last write of a scatter, in whichever workgroup, pass and turn', async () => {
  const body =
    'let id = 4 * group.x + i;\nif STEP > 0 && out[(id * 7) % 16] < 2 {\nput(&out[(id * 7) % 16]);\n}';
  const declarations = 'override STEP = 1u; fn put(p: ptr<storage, u32, read_write>) { *p += STEP; }';
  const passes = [{ overrides: { STEP: 0 } }, { repeat: 3 }, { overrides: { STEP: 0 } }];
  const timeline = await timelineOf(fourLanes(body, declarations, { dispatch: 4, passes }), {
    writerOf: { buffer: 'out', scalar: 6 },
  });
  // 10 × 7 is 6 modulo 16.
  expect(timeline.trace.request).toMatchObject({ pass: 1, turn: 1, workgroup: 2, writer: { invocation: 2 } });
  expect(said(timeline, rowOfLastWrite(timeline, 2, 'out', 6)!, 2)).toBe('out[6] = 2');

  const { problems } = await traced(fourLanes('out[i] = 1;'), { writerOf: { buffer: 'out', scalar: 9 } });
  expect(problems[0].message).toBe('There is no trace. No statement wrote out[9].');
});

test('a full log is cut off and says so, and a narrowed one fits', async () => {
  const kernel = fourLanes(
    'for (var k = 0; k < 500; k++) { out[i]++; }\nif i < 3 {\nout[i] = subgroupAdd(1u);\n}',
  );
  const { problems } = await traced(kernel, { logBytes: 1024 });
  expect(problems).toMatchObject([{ kind: 'cut-off' }]);
  expect(chartOf(await timelineOf(kernel, { logBytes: 1024, light: true }))).toBe('8:012');
  expect(
    chartOf(await timelineOf(kernel, { logBytes: 1024, lines: { file: 'kernel.wgsl', first: 7, last: 9 } })),
  ).toBe('7:0123 8:012');
});

test('a log grows to fit', async () => {
  const timeline = await timelineOf(fourLanes('for (var k = 0; k < 10000; k++) {\nout[i]++;\n}'));
  expect(said(timeline, rowsOn(timeline, 7).at(-1)!, 3)).toBe('out[3] = 10000');
});

test('without subgroups there are still paths and values', async () => {
  const plain = { ...gpuDevice(gpu), mostLanes: undefined };
  const { trace } = await recordTrace(plain, fourLanes('if i < 2 {\nout[i] = 5 + i;\n}'), {
    pass: 0,
    turn: 0,
    workgroup: 0,
  });
  const timeline = Timeline.of(trace);
  expect(chartOf(timeline)).toBe('6:0123 7:01');
  expect(said(timeline, rowsOn(timeline, 7)[0], 1)).toBe('out[1] = 6');
});

test.runIf(gpu.adapter.limits.maxStorageBuffersPerShaderStage <= 64)(
  'with no binding to spare, it offers the reference',
  async () => {
    const others = range(gpu.adapter.limits.maxStorageBuffersPerShaderStage - 1, (index) => `b${index}`);
    const declarations = others
      .map((name, index) => `@group(1) @binding(${index}) var<storage> ${name}: u32;`)
      .join(' ');
    const kernel = fourLanes(`out[i] = 1 + ${others.join(' + ')};`, declarations);
    expect((await traced(kernel)).problems).toMatchObject([
      { kind: 'no-binding', message: expect.stringContaining('The reference') },
    ]);
    expect(chartOf(await timelineOf(kernel, { gpu: undefined }))).toBe('6:0123');
  },
);

describe('differences', () => {
  const kernel = fourLanes(
    'switch i / 2 {\ncase 5, 0, 1 { out[i] = subgroupAdd(i + 1); }\ndefault {}\n}\nout[i + 4] = subgroupAdd(i);',
  );

  /** The reference's trace as a GPU's, with one word of each given invocation's record changed. */
  async function doctored(line: number, part: 'ballot' | 'result', words: Record<number, number>) {
    const expected = await timelineOf(kernel, { gpu: undefined });
    const log = expected.trace.log.slice();
    const [row] = rowsOn(expected, line);
    for (const [invocation, word] of Object.entries(words)) {
      const step = expected.lanes[+invocation].offsets[expected.stepAt(row, +invocation)!];
      const result = expected.valuesAt(row, +invocation).find(({ slot }) => slot.role === 'result')!.offset;
      new Uint32Array(log.buffer)[1 + (part === 'ballot' ? step : result)] = word;
    }
    return [Timeline.of({ ...expected.trace, on: 'gpu', log }), expected] as const;
  }

  test('another grouping is allowed, and in a shared case unspecified', async () => {
    const apart = { 0: 0b0011, 1: 0b0011, 2: 0b1100, 3: 0b1100 };
    expect(new TraceComparison(...(await doctored(10, 'ballot', apart))).findEarliest()).toMatchObject({
      kind: 'grouping',
      message: 'Line 10: lanes 0 and 2 were expected together; this GPU ran them apart. WGSL allows this.',
    });
    expect(new TraceComparison(...(await doctored(7, 'ballot', apart))).findEarliest()?.kind).toBe(
      'unspecified',
    );
  });

  test('a wrong sum for the lanes that took part is found without the reference', async () => {
    const [wrong, right] = await doctored(10, 'result', { 2: 7 });
    expect(findWrongResult(right)).toBeUndefined();
    expect(findWrongResult(wrong)?.message).toBe(
      'Line 10: subgroupAdd(i) gave lane 2 of subgroup 0 7. For lanes 0-3, which took part, it is 6.',
    );
  });

  test('traces from before and after an edit line up', async () => {
    const after = edited(
      edited(kernel, 'switch', 'let added = 1;\nswitch'),
      'subgroupAdd(i);',
      'subgroupAdd(i) + u32(i == 3);',
    );
    const comparison = new TraceComparison(await timelineOf(after), await timelineOf(kernel));
    const added = comparison.findEarliest()!;
    expect(added.message).toBe('Line 6: invocation 0 ran it in this run, and not in the other.');
    expect(comparison.find(added.position + 1)?.message).toBe(
      'Line 11: invocation 3 has out[7] = 7 in this run, and out[7] = 6 in the other.',
    );
  });
});

describe.each([
  ['the GPU', gpu],
  ['the reference', undefined],
])('print and assert on %s', (_, on) => {
  const printed = async (body: string, setup = {}) =>
    withPrints(await run(fourLanes(body, 'var<workgroup> n: atomic<i32>;', { dispatch: 3, ...setup })), {
      gpu: on,
    });

  test('typed values come from any workgroup, in the order of each invocation', async () => {
    const { prints, verdict } = await printed(
      'for (var k = 0; k < 2; k++) { // @print k, vec2f(0.5, f32(i)), i > 1 if group.x == 2 && i == 3\n}\n// @print n if group.x == 1 && i == 0\n/* // @print never */ out[4 * group.x + i] = 1;',
    );
    expect(
      prints!.rows.map((row) => `${row.workgroup}:${row.localIndex} ${describePrinted(prints!, row)}`),
    ).toEqual([
      '1:0 n = 0',
      '2:3 k = 0, vec2f(0.5, f32(i)) = (0.5, 3), i > 1 = true',
      '2:3 k = 1, vec2f(0.5, f32(i)) = (0.5, 3), i > 1 = true',
    ]);
    expect(verdict).toBe('unchecked');
  });

  test('a failed assert fails the run, even behind a print that overflows', async () => {
    const body = (limit: number) => `// @print i\n// @assert 4 * group.x + i < ${limit}, i`;
    const { verdict, summary, prints } = await printed(body(7999), { dispatch: 2000 });
    expect([verdict, summary]).toEqual([
      'fail',
      expect.stringMatching(/failed 1 time, as in workgroup 1999, invocation 3.*with i = 3/),
    ]);
    expect(prints!.probes[0].dropped).toBe(8000 - 4096);
    expect((await printed(body(8000), { dispatch: 2000 })).verdict).toBe('unchecked');
  });

  test.each([
    ['// @print i, missing', /^kernel\.wgsl:6:14: .*missing/],
    ['// @assert i', /^kernel\.wgsl:6:12: A condition must be a bool/],
    ['// @print out', /^kernel\.wgsl:6:11: Only a value of a fixed size/],
    ['let x = 1 + // @print i\n2;', /^kernel\.wgsl:6:13: This comment cannot be read/],
  ])('a faulty comment is an error at its place: %s', async (body, summary) => {
    expect(await printed(body)).toMatchObject({ verdict: 'error', summary: expect.stringMatching(summary) });
  });
});
