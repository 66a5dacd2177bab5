import { describe, expect, test } from 'vitest';
import { constantEvaluator } from '@core/reference/lower/constants';
import { completionsAt } from '@core/wgsl/editor/completions';
import { describeLayout } from '@core/wgsl/editor/layout-table';
import { symbolAt } from '@core/wgsl/editor/symbols';
import { Program } from '@core/wgsl/program';

const library = '// Twice x.\nfn twice(x: u32) -> u32 { return 2 * x; }';
const source = (statement = '') => `import super::library::twice;
struct Particle { mass: f32, position: vec3f }
// One for each invocation.
@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
const STEP = 2u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = twice(id.x) * STEP;
  { let hidden = 1; }
  let particle = &particles[index];
  ${statement}
  let later = subgroupAdd(particles[0].position.x);
}`;
const filesOf = (text: string) => ({ 'main.wgsl': text, 'library.wgsl': library });

describe('the symbol under the cursor', () => {
  const at = (context: string) =>
    symbolAt(
      Program.sketch(filesOf(source()), 'main.wgsl', constantEvaluator),
      source().indexOf(context) + 1,
    );

  test.each([
    ['index];', 'let index: u32', 'main.wgsl', 9],
    ['STEP;', 'const STEP: u32 = 2u', 'main.wgsl', 5],
    ['id.x', '@builtin(global_invocation_id) id: vec3<u32>', 'main.wgsl', 8],
    ['position.x', 'position: vec3<f32> // at byte 16 of Particle', 'main.wgsl', 2],
    ['mass', 'mass: f32 // at byte 0 of Particle', 'main.wgsl', 2],
    ['twice(id', 'fn twice(x: u32) -> u32', 'library.wgsl', 2],
  ])('at %s is %s', (context, signature, file, line) => {
    expect(at(context)?.declaration).toMatchObject({ signature, place: { file, line } });
  });

  test('carries the comment above it', () => {
    expect(at('particles[0]')?.declaration?.comment).toBe('One for each invocation.');
    expect(at('twice(id')?.declaration?.comment).toBe('Twice x.');
  });

  test('is only a name if it is a builtin', () => {
    expect(at('subgroupAdd')).toEqual({ name: 'subgroupAdd' });
  });

  test('shows the offsets, padding and stride of a struct', () => {
    expect(describeLayout(at('Particle>')!.declaration!.layout!).split('\n')).toEqual([
      '`Particle`: size 32, align 16, stride 32 in an array',
      '',
      '| offset | size | align | member |',
      '| --: | --: | --: | :-- |',
      '| 0 | 4 | 4 | `mass: f32` |',
      '| 4 | 12 | | *padding* |',
      '| 16 | 12 | 16 | `position: vec3<f32>` |',
      '| 28 | 4 | | *padding* |',
    ]);
  });
});

describe('completion in a half-typed statement', () => {
  function namesAfter(typed: string, rest = '') {
    const text = source(typed + rest);
    const offset = text.indexOf(`${rest}\n  let later`);
    return completionsAt(filesOf(text), 'main.wgsl', offset, constantEvaluator).completions.map(
      ({ name }) => name,
    );
  }

  test('offers what is in scope, and nothing else', () => {
    const names = ['Particle', 'STEP', 'id', 'index', 'main', 'particle', 'particles', 'twice'];
    expect(namesAfter('let a = (pa').sort()).toEqual(names);
  });

  test.each([
    ['particles[index + 1].', '', ['mass', 'position']],
    ['if (*particle).po', ' > 1 { }', ['mass', 'position']],
    ['let a = max(particle.position.', ', 1);', ['x', 'y', 'z']],
    ['let a = 1.', '', []],
  ])('offers members after %s', (typed, rest, names) => {
    expect(namesAfter(typed, rest)).toEqual(names);
  });
});
