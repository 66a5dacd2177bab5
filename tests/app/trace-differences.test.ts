import { describe, expect, test } from 'vitest';
import { findWrongResult } from '@core/oracles/traced-operations';
import { TraceComparison } from '@core/trace/differences';
import { Timeline } from '@core/trace/timeline';
import { edited } from '../support/kernels';
import { fourLanes, rowsOn, timelineOf, traced } from '../support/traces';

describe('differences', () => {
  const kernel = fourLanes(
    'switch i / 2 {\ncase 5, 0, 1 { out[i] = subgroupAdd(i + 1); }\ndefault {}\n}\nout[i + 4] = subgroupAdd(i);',
  );

  /** The reference's trace as a GPU's, with one word of each given invocation's record changed. */
  async function doctored(line: number, part: 'ballot' | 'result', words: Record<number, number>) {
    const expected = Timeline.of((await traced(kernel)).traces![1]);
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

  test('an infinity matches only itself', async () => {
    const traceOf = (bits: string) =>
      timelineOf(fourLanes(`let x = bitcast<f32>(${bits} + out[15]);\nout[i] = 1;`));
    const [finite, infinite] = [await traceOf('0xc2b00000'), await traceOf('0xff800000')];
    expect(new TraceComparison(finite, infinite).findEarliest()?.message).toMatch(/x = -88 .*x = -inf/i);
    expect(new TraceComparison(infinite, infinite).findEarliest()).toBeUndefined();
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
