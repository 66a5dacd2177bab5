// Random types: a kernel that moves one through every address space, and one that marks the members of many.
import fc from 'fast-check';
import type { Kernel } from '@core/kernel/kernel';
import { kernelOf } from '../kernels';

interface Member {
  shape: Shape;
  align?: number;
  isPadded: boolean;
}
type Shape =
  { scalar: string; dimensions: number[] } | { element: Shape; count: number } | { members: Member[] };

function shapeOf(scalars: string[], depth: number): fc.Arbitrary<Shape> {
  const width = fc.integer({ min: 2, max: 4 });
  const numeric = fc.constantFrom(...scalars).chain((scalar) => {
    const dimensions = fc.array(width, { maxLength: scalar.startsWith('f') ? 2 : 1 });
    return fc.record({ scalar: fc.constant(scalar), dimensions });
  });
  if (depth === 0) return numeric;
  const inner = shapeOf(scalars, depth - 1);
  return fc.oneof(
    numeric,
    fc.record({ element: inner, count: fc.integer({ min: 1, max: 5 }) }),
    structOf(inner),
  );
}

function structOf(inner: fc.Arbitrary<Shape>): fc.Arbitrary<Shape> {
  const member = fc.record({
    shape: inner,
    align: fc.constantFrom(undefined, undefined, 64),
    isPadded: fc.boolean(),
  });
  return fc.record({ members: fc.array(member, { minLength: 1, maxLength: 4 }) });
}

/** Adds the structs that the type needs to `declarations`. */
function spell(shape: Shape, declarations: string[]): string {
  if ('element' in shape) return `array<${spell(shape.element, declarations)}, ${shape.count}>`;
  if ('scalar' in shape) {
    const { scalar, dimensions } = shape;
    return dimensions.length === 0
      ? scalar
      : `${dimensions.length === 1 ? 'vec' : 'mat'}${dimensions.join('x')}<${scalar}>`;
  }
  const members = shape.members.map(({ shape, align, isPadded }, at) => {
    const size = isPadded && 'scalar' in shape && shape.dimensions.length < 2 ? '@size(20) ' : '';
    return `${align ? `@align(${align}) ` : ''}${size}m${at}: ${spell(shape, declarations)}`;
  });
  declarations.push(`struct S${declarations.length} { ${members.join(', ')} }`);
  return `S${declarations.length - 1}`;
}

/** Statements that change some scalars of `path`, by indices that are known only at run time. */
function changes(shape: Shape, path: string): string[] {
  if ('element' in shape) return changes(shape.element, `${path}[i % ${shape.count}]`);
  if ('members' in shape)
    return shape.members.flatMap((member, at) => changes(member.shape, `${path}.m${at}`));
  return [
    `${path}${shape.dimensions.map((count, at) => `[(i + ${at}) % ${count}]`).join('')} += ${shape.scalar}(i + 1);`,
  ];
}

const typeOf = (hasF16: boolean) => structOf(shapeOf(['u32', 'i32', 'f32', ...(hasF16 ? ['f16'] : [])], 2));

/** Statements that set the last scalar of each member, whose address depends on every offset and stride above it. */
function marks(shape: Shape, path: string): string[] {
  if ('element' in shape) return marks(shape.element, `${path}[${shape.count - 1}]`);
  if ('members' in shape) return shape.members.flatMap((member, at) => marks(member.shape, `${path}.m${at}`));
  return [`${path}${shape.dimensions.map((count) => `[${count - 1}]`).join('')} = ${path.length};`];
}

/** Marks cost a driver little to compile, so one pipeline takes many types. */
export function markingKernel(hasF16: boolean, types: number): fc.Arbitrary<Kernel> {
  return fc.array(typeOf(hasF16), { minLength: types, maxLength: types }).map((shapes) => {
    const declarations: string[] = [];
    const all: Shape = {
      members: shapes.map((element) => ({ shape: { element, count: 2 }, isPadded: false })),
    };
    const type = spell(all, declarations);
    const source = `${hasF16 ? 'enable f16;' : ''}
${declarations.join('\n')}
@group(0) @binding(0) var<storage, read_write> out: ${type};
@compute @workgroup_size(1) fn main() {
  ${marks(all, 'out').join('\n  ')}
}`;
    return kernelOf(source, { dispatch: 1, fill: 'zeros' });
  });
}

export function copyingKernel(hasF16: boolean): fc.Arbitrary<Kernel> {
  return typeOf(hasF16).map((shape) => {
    const declarations: string[] = [];
    const type = spell(shape, declarations);
    const source = `${hasF16 ? 'enable f16;' : ''}
${declarations.join('\n')}
@group(0) @binding(0) var<storage> input: array<${type}, 2>;
@group(0) @binding(1) var<storage, read_write> out: array<${type}, 2>;
var<workgroup> staged: array<${type}, 2>;
var<private> own: ${type};
fn changed(given: ${type}, i: u32) -> ${type} {
  var copy = given;
  ${changes(shape, 'copy').join('\n  ')}
  return copy;
}
fn change(p: ptr<storage, ${type}, read_write>, i: u32) {
  ${changes(shape, 'p').join('\n  ')}
}
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
  own = input[i];
  staged[i] = changed(own, i);
  workgroupBarrier();
  out[i] = staged[1 - i];
  change(&out[i], i + 2);
}`;
    return kernelOf(source, { dispatch: 1, buffers: { input: { input: 'iota' }, out: { input: 'zeros' } } });
  });
}
