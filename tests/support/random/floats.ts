// Random float expressions, whose error is free to grow, jump and overflow.
import fc from 'fast-check';
import type { Kernel } from '@core/kernel/kernel';
import { kernelOf } from '../kernels';

const FORMS = [
  ...['+', '-', '*', '/', '%'].map((symbol) => `($ ${symbol} $)`),
  ...[
    'sin',
    'cos',
    'tan',
    'atan',
    'tanh',
    'exp',
    'exp2',
    'fract',
    'floor',
    'round',
    'abs',
    'sign',
    'saturate',
  ].map((name) => `${name}($)`),
  ...['sqrt', 'inverseSqrt', 'log', 'log2'].map((name) => `${name}(abs($))`),
  ...['min', 'max', 'step', 'atan2'].map((name) => `${name}($, $)`),
  ...[
    'fma($, $, $)',
    'mix($, $, $)',
    'smoothstep(0.2, 0.9, $)',
    'pow(abs($), $)',
    'asin(sin($))',
    'select($, $, ($) < ($))',
  ],
  ...[
    'sinh($)',
    'cosh($)',
    'asinh($)',
    'acosh(abs($) + 1)',
    'atanh(fract($))',
    'acos(cos($))',
    'ldexp($, 3)',
    'frexp($).fract',
    'modf($).fract',
    'clamp($, -1, 2)',
    'quantizeToF16($)',
  ],
  ...['($ * 4375.85)', '($ + 1000.1)', 'f32(i32($) % 7)', 'normalize(vec2($, $)).x', 'length(vec3($, $, 1))'],
];

function expressionOf(depth: number): fc.Arbitrary<string> {
  const leaf = fc.constantFrom('x', 'y', 'z');
  if (depth === 0) return leaf;
  const composite = fc.constantFrom(...FORMS).chain((form) => {
    const [first, ...rest] = form.split('$');
    return fc
      .tuple(...rest.map((text) => expressionOf(depth - 1).map((operand) => operand + text)))
      .map((texts) => first + texts.join(''));
  });
  return fc.oneof({ arbitrary: leaf, weight: 1 }, { arbitrary: composite, weight: 8 });
}

/** It has no branch and no index that floats decide, so only each value's own bound can excuse it. */
export const floatKernel: fc.Arbitrary<Kernel> = fc
  .array(expressionOf(3), { minLength: 1, maxLength: 24, size: 'max' })
  .map((expressions) =>
    kernelOf(
      `@group(0) @binding(0) var<storage> input: array<vec3f, 64>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f32, ${expressions.length}>, 64>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  let x = input[i].x;
  let y = input[i].y * 6 - 3;
  let z = (input[i].z - 0.5) * 40;
${expressions.map((expression, at) => `  out[i][${at}] = ${expression};`).join('\n')}
}`,
      { dispatch: 1, buffers: { input: { input: 'random' } } },
    ),
  );
