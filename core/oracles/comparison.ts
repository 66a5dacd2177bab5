import { isFloat, Scalars } from '../data/scalars';
import { type Bytes, z } from '../schema';
import type { ScalarKind } from '../wgsl/layout';

/** How each scalar of a buffer was judged, one byte a scalar. Stored runs hold these numbers. */
export const ValueStatus = { unchecked: 0, match: 1, allowed: 2, wrong: 3 } as const;
export type ValueStatus = (typeof ValueStatus)[keyof typeof ValueStatus];

export const toleranceSchema = z
  .strictObject({
    absolute: z.number().min(0).optional(),
    relative: z.number().min(0).optional().describe('A fraction of the expected value.'),
    ulps: z.number().min(0).optional().describe('Units in the last place of an expected float.'),
  })
  .describe('A value passes if it is within any one of these.');
export type Tolerance = z.infer<typeof toleranceSchema>;

const FLOAT_FORMATS: Partial<Record<ScalarKind, { fractionBits: number; leastExponent: number }>> = {
  f32: { fractionBits: 23, leastExponent: -126 },
  f16: { fractionBits: 10, leastExponent: -14 },
};

/** The gap between neighbouring values of `kind` near `value`. */
export function ulpAt(value: number, kind: ScalarKind): number {
  const format = FLOAT_FORMATS[kind];
  if (!format) return 1;
  return 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), format.leastExponent) - format.fractionBits);
}

export function slackOf(
  { absolute = 0, relative = 0, ulps = 0 }: Tolerance,
  expected: number,
  kind: ScalarKind,
): number {
  const rounding = ulps > 0 && isFloat(kind) ? ulps * ulpAt(expected, kind) : 0;
  return Math.max(absolute, relative * Math.abs(expected), rounding);
}

/** `expectAll` compares this many scalars at a time. */
const BLOCK = 4096;

function haveSameBits(a: Uint32Array, b: Uint32Array, start: number, end: number): boolean {
  let difference = 0;
  for (let at = start; at < end; at++) difference |= a[at] ^ b[at];
  return difference === 0;
}

/** A buffer after a run, beside what oracles expect of it. */
export class Comparison {
  readonly expected: Scalars;
  readonly marks: Bytes;
  /** What was computed, for the messages about wrong values. */
  subject: string | undefined;
  /** How often an oracle has said what a scalar should be. */
  statements = 0;
  private hasWrong = false;

  constructor(readonly actual: Scalars) {
    this.expected = Scalars.zeroed(actual.layout);
    this.marks = new Uint8Array(actual.length);
  }

  /** Zeros of either sign are equal, as WGSL may ignore the sign, and so are any two NaNs. */
  expect(index: number, value: number, slack = 0): void {
    this.statements++;
    if (this.marks[index] === ValueStatus.wrong) return;
    this.expected.set(index, value);
    const expected = this.expected.get(index);
    const actual = this.actual.get(index);
    const isNear =
      actual === expected ||
      (Number.isFinite(expected) ? Math.abs(actual - expected) <= slack : Object.is(actual, expected));
    this.marks[index] = isNear ? ValueStatus.match : ValueStatus.wrong;
    if (!isNear) this.hasWrong = true;
  }

  /** Does `expect` for a range, with each value from the same index of `values`. It is quick for equal bits. */
  expectAll(values: Scalars, first: number, end: number): void {
    const [given, actual, expected] = [values, this.actual, this.expected].map(({ dense }) => dense);
    for (let start = first; start < end; start += BLOCK) {
      const stop = Math.min(start + BLOCK, end);
      const isSame =
        given && given.kind === actual?.kind && haveSameBits(given.words, actual.words, start, stop);
      if (isSame && !(this.hasWrong && this.marks.subarray(start, stop).includes(ValueStatus.wrong))) {
        expected?.words.set(given.words.subarray(start, stop), start);
        this.marks.fill(ValueStatus.match, start, stop);
        this.statements += stop - start;
      } else for (let index = start; index < stop; index++) this.expect(index, values.get(index));
    }
  }

  /** Records that the scalar is not the `usual` value, and is legal all the same. */
  allow(index: number, usual: number): void {
    if (this.marks[index] === ValueStatus.wrong) return;
    this.expected.set(index, usual);
    this.marks[index] = ValueStatus.allowed;
  }
}
