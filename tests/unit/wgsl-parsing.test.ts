// What wesl gets wrong by itself, and core/wgsl puts right.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { constantEvaluator } from '@core/reference/lower/constants';
import { compose } from '@core/wgsl/compose';
import { Program } from '@core/wgsl/program';
import { sourceFile } from '@core/wgsl/source';

const lastConstantOf = (text: string) => {
  const program = Program.read(sourceFile('test.wgsl', text), constantEvaluator);
  return program.evaluate(program.globals('const').at(-1)!.init!);
};

const joined = (operand: fc.Arbitrary<string>, ...symbols: string[]) =>
  fc
    .tuple(operand, fc.array(fc.tuple(fc.constantFrom(...symbols), operand), { maxLength: 3 }))
    .map(([first, rest]) => [first, ...rest.flat()].join(' '));

test('operators bind as they do in JavaScript, wherever WGSL lets them mix', () => {
  const sum = joined(fc.integer({ min: 1, max: 4 }).map(String), '+', '-', '*');
  const comparison = fc
    .tuple(sum, fc.constantFrom('==', '!=', '<=', '>='), sum)
    .map((parts) => parts.join(' '));
  fc.assert(
    fc.property(fc.oneof(joined(comparison, '&&'), joined(comparison, '||')), (text) => {
      expect(lastConstantOf(`const c = ${text};`)).toBe(Number(new Function(`return ${text}`)()));
    }),
  );
});

test('linking keeps @subgroup_size, and an import that a local of the same name is made from', () => {
  const { text } = compose(
    {
      'main.wgsl':
        'import package::sizes::{LANES, step};\n@compute @workgroup_size(64) @subgroup_size(LANES) fn main() { let step = step; }',
      'sizes.wgsl': 'const LANES = 32; const step = 2;',
    },
    'main.wgsl',
  );
  for (const piece of ['@subgroup_size(LANES)', 'const LANES = 32;', 'const step = 2;'])
    expect(text).toContain(piece);
});
