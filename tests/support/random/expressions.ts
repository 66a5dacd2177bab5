// Random expressions over the values at which arithmetic tends to go wrong. A driver takes far longer to compile
// them than the reference does, so the adapter gets them as data, for a stack machine that is compiled once.
import fc from 'fast-check';
import type { Kernel } from '@core/kernel/kernel';
import { kernelOf, range } from '../kernels';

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

const HOLE = /\$(u32|i32|f32|bool)/g;

/** The machine's instructions. An operand is a form with no holes. */
const OPERATIONS = (Object.keys(FORMS) as Kind[]).flatMap((kind) =>
  [`a_${kind}`, `b_${kind}`, ...FORMS[kind]].map((form) => ({
    kind,
    form,
    holes: Array.from(form.matchAll(HOLE), ([, hole]) => hole as Kind),
  })),
);
const STORE = OPERATIONS.length;
const MOST_HOLES = Math.max(...OPERATIONS.map(({ holes }) => holes.length));
const DEPTH = 3;

interface Expression {
  text: string;
  /** Each an operation, and the place on the stack at which its operands start and its result goes. */
  steps: number[][];
}

function filled(form: string, textOf: (hole: Kind, position: number) => string): string {
  let position = 0;
  return form.replace(HOLE, (_, hole) => textOf(hole, position++));
}

function expressionOf(kind: Kind, depth: number, top = 0): fc.Arbitrary<Expression> {
  const oneOf = (isOperand: boolean) =>
    fc
      .constantFrom(...OPERATIONS.filter((each) => each.kind === kind && !each.holes.length === isOperand))
      .chain((operation) =>
        fc
          .tuple(...operation.holes.map((hole, at) => expressionOf(hole, depth - 1, top + at)))
          .map((operands) => ({
            text: filled(operation.form, (_, position) => operands[position].text),
            steps: [...operands.flatMap(({ steps }) => steps), [OPERATIONS.indexOf(operation), top]],
          })),
      );
  return depth === 0 ? oneOf(true) : fc.oneof(oneOf(true), { arbitrary: oneOf(false), weight: 6 });
}

const INVOCATIONS = 2 * WORDS.length;

const ofBits = (kind: Kind, bits: string) =>
  kind === 'bool' ? `vec#<bool>(${bits})` : `bitcast<vec#<${kind}>>(${bits})`;

// SwiftShader steps through every case of a switch, so the cases touch no memory.
const MACHINE = `for (var next = 0u; next < arrayLength(&steps); next++) {
    let at = steps[next].y;
    ${range(MOST_HOLES, (position) => `let taken${position} = stack[i][at + ${position}];`).join(' ')}
    var result: vec#u;
    switch steps[next].x {
      ${OPERATIONS.map(({ kind, form }, index) => {
        const value = filled(form, (hole, position) => ofBits(hole, `taken${position}`));
        return `case ${index} { result = ${kind === 'bool' ? 'vec#u' : 'bitcast<vec#u>'}(${value}); }`;
      }).join('\n')}
      default { out[at][i] = stack[i][0]; continue; }
    }
    stack[i][at] = result;
  }`;

/** Each invocation takes a pair of edge values, as `a_u32`, `b_f32` and so on. */
function sourceOf(width: number, body: string): string {
  const operands = (name: string, first: string) => {
    const from = (table: string) =>
      `vec#(${range(width, (at) => `${table}[(${first} + ${5 * at}) % ${WORDS.length}]`).join(', ')})`;
    return `let ${name}_u32 = ${from('words')}; let ${name}_f32 = ${from('floats')};
  let ${name}_i32 = vec#i(${name}_u32); let ${name}_bool = ${name}_i32 > vec#(31);`;
  };
  return `@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<storage> floats: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<array<vec#u, ${INVOCATIONS}>>;
@group(0) @binding(3) var<storage> steps: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> stack: array<array<vec#u, ${(DEPTH + 1) * MOST_HOLES}>, ${INVOCATIONS}>;
@compute @workgroup_size(${INVOCATIONS}) fn main(@builtin(local_invocation_index) i: u32) {
  ${operands('a', 'i')}
  ${operands('b', `i / ${WORDS.length}`)}
  ${body}
}`.replaceAll('#', String(width));
}

const shuffled = (values: number[]) => fc.shuffledSubarray(values, { minLength: values.length });

/** Two kernels that must store the same words: the expressions written out, and the machine with their steps. */
export const expressionKernels = (width: number): fc.Arbitrary<{ written: Kernel; onMachine: Kernel }> =>
  fc
    .tuple(
      shuffled(WORDS),
      shuffled(FLOATS),
      fc.array(
        fc.constantFrom<Kind>('u32', 'i32', 'bool').chain((kind) => expressionOf(kind, DEPTH)),
        { minLength: 1, maxLength: 24, size: 'max' },
      ),
    )
    .map(([words, floats, expressions]) => {
      const stores = expressions.map(({ text }, at) => `out[${at}][i] = vec#u(${text});`).join('\n  ');
      const steps = expressions.flatMap(({ steps }, at) => [...steps, [STORE, at]]);
      const buffers = {
        words: { input: words },
        floats: { input: floats },
        out: { input: 'zeros', elements: expressions.length },
      };
      return {
        written: kernelOf(sourceOf(width, stores), { dispatch: 1, buffers }),
        onMachine: kernelOf(sourceOf(width, MACHINE), {
          dispatch: 1,
          loopLimit: 'off',
          buffers: { ...buffers, steps: { input: steps } },
        }),
      };
    });
