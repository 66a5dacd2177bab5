// Whether two runs left the same values.
import { isFloat, sameBytes, type Scalars } from '../data/scalars';
import { ulpAt } from '../oracles/comparison';

/** Floats this many units in the last place apart count as the same. */
export const TOLERANCE_ULPS = { f32: 64, f16: 2 } as const;

/** The numbers of the scalars that differ, in order. Zeros of either sign agree, and so do any two NaNs. */
export function differingScalars(actual: Scalars, expected: Scalars): number[] {
  const differing: number[] = [];
  if (sameBytes(actual.bytes, expected.bytes)) return differing;
  for (let index = 0; index < Math.min(actual.length, expected.length); index++) {
    const [a, b] = [actual.get(index), expected.get(index)];
    if (a === b || Object.is(a, b)) continue;
    const kind = expected.kindAt(index);
    const slack =
      isFloat(kind) && Number.isFinite(b) ? TOLERANCE_ULPS[kind as 'f32' | 'f16'] * ulpAt(b, kind) : 0;
    if (!(Math.abs(a - b) <= slack)) differing.push(index);
  }
  return differing;
}

/** An unbounded error covers a NaN too. */
export function isWithin(bound: number, actual: number, expected: number): boolean {
  return bound === Infinity || Math.abs(actual - expected) <= bound;
}
