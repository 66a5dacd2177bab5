import { describe, expect, test } from 'vitest';
import { selectCases } from '@core/catalog/catalog';
import { TraceComparison } from '@core/trace/differences';
import { Timeline } from '@core/trace/timeline';
import { gpu } from '../support/gpu';
import { fixtureKernel, RECORDED_SETUP, SEMANTICS_KERNELS } from '../support/kernels';
import { traced, fourLanes, timelineOf, chartOf } from '../support/traces';

describe("the GPU's trace agrees with the reference's, and changes no output", () => {
  // Lavapipe takes ten seconds to compile each, so it gets a few.
  const isSlow = /llvmpipe/.test(gpu.adapter.name);
  const scenarios = selectCases(['convergence/*scenario='], { full: false }).slice(0, isSlow ? 3 : undefined);
  const kernels = [
    ...scenarios.map(({ id, kernel }) => [id, kernel()] as const),
    ...SEMANTICS_KERNELS.map(
      (name) => [name, fixtureKernel(`semantics/${name}.wgsl`, RECORDED_SETUP)] as const,
    ),
  ];
  test.each(kernels)('%s', async (_, kernel) => {
    const { problems, traces } = await traced(kernel, { workgroup: 1 });
    expect(problems).toEqual([]);
    const [own, expected] = traces!.map((trace) => Timeline.of(trace));
    expect(own.rows.length).toBeGreaterThan(3);
    // A real GPU's subgroups reach an atomic in any order.
    const difference = new TraceComparison(own, expected).findEarliest();
    expect(difference?.kind).toBeOneOf(gpu.adapter.software ? [undefined] : [undefined, 'order']);
  });
});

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
