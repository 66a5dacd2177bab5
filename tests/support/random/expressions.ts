// Random expressions over the values at which arithmetic tends to go wrong.
import fc from 'fast-check';
import type { Kernel } from '@core/kernel/kernel';
import { kernelOf } from '../kernels';

type Kind = 'u32' | 'i32' | 'f32' | 'bool';

const WORDS = [0, 1, 2, 31, 32, 33, 255, 65_537, 0x7fffffff, 0x80000000, 0xdeadbeef, 0xffffffff];
const FLOATS = [0, 1, -1, 0.5, -1.5, 2.5, 3, 255.5, -1024.25, 2 ** 24, 2 ** 31, -(2 ** 33)];

/** Forms by the kind that they give. `$u32` stands for any expression of that kind, and `#` for a width. */
const FORMS: Record<Kind, string[]> = {
  u32: [...integerForms('u32'), 'vec#u($i32)', 'vec#u($f32)', 'vec#u($bool)', '($u32 + 0xfffffff0)'],
  i32: [
    ...integerForms('i32'),
    'vec#i($u32)',
    'vec#i($f32)',
    'bitcast<vec#i>($u32)',
    '(-$i32)',
    'sign($i32)',
    '(-7 % $i32)',
  ],
  // Only those with one right result, so that the words must be the same.
  f32: [
    ...['floor', 'ceil', 'trunc', 'round', 'abs', 'sign', 'saturate'].map((name) => `${name}($f32)`),
    ...['min', 'max', 'step'].map((name) => `${name}($f32, $f32)`),
    ...['(-$f32)', '($f32 * 0.5)', 'vec#f($bool)', 'vec#f($i32 >> vec#(9u))', 'select($f32, $f32, $bool)'],
  ],
  bool: [
    ...['u32', 'i32', 'f32'].flatMap((kind) =>
      ['<', '<=', '==', '!=', '>'].map((is) => `(($${kind}) ${is} ($${kind}))`),
    ),
    ...[
      '(!$bool)',
      '($bool & $bool)',
      '($bool | $bool)',
      'vec#<bool>($u32)',
      'vec#(any($bool) && all($bool))',
    ],
    'vec#($u32.x == $u32.y * $u32.x + $u32.y || $i32.x / $i32.y >= $i32.x - 1)',
  ],
};

function integerForms(kind: Kind): string[] {
  const any = `$${kind}`;
  const counts = [
    'countOneBits',
    'countLeadingZeros',
    'countTrailingZeros',
    'firstLeadingBit',
    'firstTrailingBit',
  ];
  return [
    ...['+', '-', '*', '/', '%', '&', '|', '^'].map((symbol) => `(${any} ${symbol} ${any})`),
    ...[...counts, 'reverseBits', 'abs', '~'].map((name) => `(${name}(${any}))`),
    ...[`(${any} << $u32)`, `(${any} >> $u32)`, `(${any} * ${any}.y)`, `vec#(dot(${any}, ${any}))`],
    ...[`min(${any}, ${any})`, `max(${any}, vec#(3))`, `clamp(${any}, vec#(2), vec#(99))`],
    ...[`select(${any}, ${any}, $bool)`, `vec#(${any}[$u32.x % #])`],
    ...[
      `extractBits(${any}, $u32.x % 40, $u32.y % 40)`,
      `insertBits(${any}, ${any}, $u32.x % 40, $u32.y % 40)`,
    ],
  ];
}

function expressionOf(kind: Kind, depth: number): fc.Arbitrary<string> {
  const leaf = fc.constantFrom(`a_${kind}`, `b_${kind}`);
  if (depth === 0) return leaf;
  const composite = fc.constantFrom(...FORMS[kind]).chain((form) => {
    const pieces = form.split(/\$(u32|i32|f32|bool)/);
    const filled = pieces.map((piece, at) =>
      at % 2 ? expressionOf(piece as Kind, depth - 1) : fc.constant(piece),
    );
    return fc.tuple(...filled).map((texts) => texts.join(''));
  });
  return fc.oneof({ arbitrary: leaf, weight: 1 }, { arbitrary: composite, weight: 6 });
}

/** Each invocation takes one pair of edge values, and stores every expression of them as words. */
export const expressionKernel: fc.Arbitrary<Kernel> = fc
  .tuple(
    fc.constantFrom(2, 3, 4),
    fc.array(
      fc.constantFrom<Kind>('u32', 'i32', 'bool').chain((kind) => expressionOf(kind, 3)),
      { minLength: 1, maxLength: 24, size: 'max' },
    ),
  )
  .map(([width, expressions]) => {
    const count = WORDS.length;
    const operands = (name: string, first: string) => {
      const from = (table: string) =>
        `vec#(${Array.from({ length: width }, (_, at) => `${table}[(${first} + ${5 * at}) % ${count}]`).join(', ')})`;
      return `let ${name}_u32 = ${from('words')}; let ${name}_f32 = ${from('floats')};
  let ${name}_i32 = vec#i(${name}_u32); let ${name}_bool = ${name}_i32 > vec#(31);`;
    };
    const source = `@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage> floats: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<array<vec#u, ${expressions.length}>>;
@compute @workgroup_size(${count * count}) fn main(@builtin(local_invocation_index) i: u32) {
  ${operands('a', 'i')}
  ${operands('b', `i / ${count}`)}
${expressions.map((expression, at) => `  out[i][${at}] = vec#u(${expression});`).join('\n')}
}`;
    const buffers = {
      words: { input: WORDS },
      floats: { input: FLOATS },
      out: { input: 'zeros', elements: count * count },
    };
    return kernelOf(source.replaceAll('#', String(width)), { dispatch: 1, buffers });
  });
