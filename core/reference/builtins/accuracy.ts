// The float error that the WGSL specification allows the numeric builtins.
import type { Accuracy, Operation } from '../ir';
import { ulps } from '../lower/operations';

export function absolute(ofF32: number, ofF16: number): Accuracy {
  return (_, kind) => (kind === 'f16' ? ofF16 : ofF32);
}

export function either(...bounds: Accuracy[]): Accuracy {
  return (...given) => Math.max(...bounds.map((bound) => bound(...given)));
}

/** For a function whose formula overflows on the way, once its operand is past a limit. */
export function upTo(limitOfF32: number, limitOfF16: number, bound: Accuracy): Accuracy {
  return (result, kind, x) =>
    Math.abs(x) > (kind === 'f16' ? limitOfF16 : limitOfF32) ? Infinity : bound(result, kind, x);
}

/** Past π WGSL promises nothing. Here the error grows with the angle, as that of reducing it does. */
export const OF_SINE: Accuracy = (result, kind, angle) =>
  absolute(2 ** -11, 2 ** -7)(result, kind) * Math.max(1, Math.abs(angle) / Math.PI);
export const OF_TANGENT: Accuracy = (result, kind, angle) =>
  2 * OF_SINE(result, kind, angle) * (1 + result ** 2);
export const OF_ARC: Accuracy = (result, kind) => ulps(kind === 'f16' ? 5 : 4096)(result, kind);
export const OF_EXPONENTIAL: Accuracy = (result, kind, x) => ulps(3 + 2 * Math.abs(x))(result, kind);
export const OF_LOGARITHM = either(absolute(2 ** -21, 2 ** -7), ulps(3));
export const OF_HYPERBOLIC: Accuracy = (result, kind, x) =>
  2 * OF_EXPONENTIAL(Math.max(Math.abs(result), 1), kind, x);
export const OF_POWER: Accuracy = (result, kind, base, exponent) =>
  base === 0
    ? Infinity
    : OF_EXPONENTIAL(result, kind, Math.log2(result || 1)) +
      Math.abs(result * exponent) * OF_LOGARITHM(Math.log2(base), kind);

export const OF_ANGLE: Accuracy = (result, kind, y, x) =>
  x === 0 || y === 0 ? Infinity : OF_ARC(result, kind);
/** Below zero, `log(x + sqrt(x * x + 1))` cancels, and in the end takes the logarithm of nothing. */
export const OF_INVERSE_SINH: Accuracy = (_, kind, x) => {
  const error = ulps(8)(1 + Math.min(x, 0) ** 2, kind);
  return error < 0.5 ? error : Infinity;
};
/** It may also be taken as `a + t * (b - a)`. */
export const OF_BLEND: Accuracy = (_, kind, a, b, t) =>
  ulps(3)(Math.abs(a) + Math.abs(b), kind) * (1 + Math.abs(t));

// These functions turn or jump, so the ends of a range say nothing of what lies between.
export const THROUGH_WAVE: Operation['carries'] = (_, error) => Math.min(error, 2);
export const THROUGH_SAWTOOTH: Operation['carries'] = (e, error) =>
  Math.floor(e - error) === Math.floor(e + error) ? error : 1;
export const THROUGH_TANGENT: Operation['carries'] = (angle, error) =>
  error / Math.max(Math.abs(Math.cos(angle)) - error, 0) ** 2;
