// WGSL's memory layout rules. A Layout is plain data, so that a stored run is read without its program.
import { LIMITS } from '../limits';
import { refuse } from '../problem';
import { z } from '../schema';
import { formatCount } from '../wording';
import type { Program } from './program';
import { type Type, typeToString } from './syntax';
import type { CountedType } from './type-table';

export const SCALAR_KINDS = ['u32', 'i32', 'f32', 'f16', 'bool'] as const;
export type ScalarKind = (typeof SCALAR_KINDS)[number];

interface Extent {
  /** The type as WGSL spells it. */
  name: string;
  size: number;
  align: number;
  /** How many scalars it holds. Scalars are numbered in order of their offsets. */
  scalars: number;
}

export interface ScalarLayout extends Extent {
  kind: 'scalar' | 'atomic';
  scalar: ScalarKind;
}

/** A matrix is a sequence of its columns. */
export interface SequenceLayout extends Extent {
  kind: 'vector' | 'matrix' | 'array' | 'runtime-array';
  element: Layout;
  count: number;
  stride: number;
}

export interface MemberLayout {
  name: string;
  offset: number;
  layout: Layout;
}

export interface StructLayout extends Extent {
  kind: 'struct';
  members: MemberLayout[];
}

export type Layout = ScalarLayout | SequenceLayout | StructLayout;

const extent = { name: z.string(), size: z.number(), align: z.number(), scalars: z.number() };
export const layoutSchema: z.ZodType<Layout, Layout> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ ...extent, kind: z.enum(['scalar', 'atomic']), scalar: z.enum(SCALAR_KINDS) }),
    z.object({
      ...extent,
      kind: z.enum(['vector', 'matrix', 'array', 'runtime-array']),
      element: layoutSchema,
      count: z.number(),
      stride: z.number(),
    }),
    z.object({
      ...extent,
      kind: z.literal('struct'),
      members: z.array(z.object({ name: z.string(), offset: z.number(), layout: layoutSchema })),
    }),
  ]),
);

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function isArray(layout: Layout): layout is SequenceLayout & { kind: 'array' | 'runtime-array' } {
  return layout.kind === 'array' || layout.kind === 'runtime-array';
}

export function hasAtomics(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.some((member) => hasAtomics(member.layout));
  return 'element' in layout ? hasAtomics(layout.element) : layout.kind === 'atomic';
}

export function scalarLayout(scalar: ScalarKind): ScalarLayout {
  const size = scalar === 'f16' ? 2 : 4;
  return { kind: 'scalar', name: scalar, scalar, size, align: size, scalars: 1 };
}

export function sequenceLayout(
  kind: SequenceLayout['kind'],
  name: string,
  element: Layout,
  count: number,
): SequenceLayout {
  const stride = roundUp(element.size, element.align);
  const align = kind === 'vector' ? element.size * (count === 2 ? 2 : 4) : element.align;
  return {
    kind,
    name,
    element,
    count,
    stride,
    align,
    size: stride * count,
    scalars: element.scalars * count,
  };
}

/** The layout of `type`, with one element in a runtime-sized array. Undefined for a type that has none. */
export function layoutOf(program: Program, type: Type): Layout | undefined {
  let membersLeft: number = LIMITS.typeMembers;

  function layOut(type: CountedType): Layout | undefined {
    const name = typeToString(type);
    switch (type.kind) {
      case 'scalar': {
        const scalar = SCALAR_KINDS.find((kind) => kind === type.scalar);
        return scalar && scalarLayout(scalar);
      }
      case 'atomic':
        return { ...scalarLayout(type.elem.scalar === 'i32' ? 'i32' : 'u32'), kind: 'atomic', name };
      case 'vector':
        return sequenceOf('vector', name, type.elem, type.size);
      case 'matrix':
        return sequenceOf('matrix', name, { kind: 'vector', size: type.rows, elem: type.elem }, type.cols);
      case 'array':
        if (type.count === undefined && type.countedBy) {
          const message = `An array cannot have ${program.evaluate(type.countedBy)} elements.`;
          refuse(message, { kind: 'invalid', place: program.placeOf(type.countedBy) });
        }
        return sequenceOf(type.count ? 'array' : 'runtime-array', name, type.elem, type.count ?? 1);
      case 'struct':
        return structOf(type);
      default:
        return undefined;
    }
  }

  function sequenceOf(
    kind: SequenceLayout['kind'],
    name: string,
    of: Type,
    count: number,
  ): Layout | undefined {
    const element = layOut(of);
    return element && sequenceLayout(kind, name, element, count);
  }

  function structOf(type: Extract<Type, { kind: 'struct' }>): Layout | undefined {
    membersLeft -= type.members.length;
    if (membersLeft < 0) refuse(`A type may have at most ${formatCount(LIMITS.typeMembers)} members in all.`);
    const members: MemberLayout[] = [];
    let end = 0;
    let align = 1;
    let scalars = 0;
    for (const [index, member] of type.members.entries()) {
      const layout = layOut(member.type);
      if (!layout) return undefined;
      const declared = type.structElem?.members[index] ?? {};
      const [memberAlign = layout.align] = program.attributeValues(declared, 'align');
      const [size = layout.size] = program.attributeValues(declared, 'size');
      const offset = roundUp(end, memberAlign);
      members.push({ name: member.name, offset, layout });
      end = offset + size;
      align = Math.max(align, memberAlign);
      scalars += layout.scalars;
    }
    return { kind: 'struct', name: type.name, members, align, size: roundUp(end, align), scalars };
  }

  return layOut(type);
}

/** The runtime-sized array that ends `layout`, and the byte at which it starts. */
export function runtimeArrayOf(layout: Layout): { array: SequenceLayout; offset: number } | undefined {
  if (layout.kind === 'runtime-array') return { array: layout, offset: 0 };
  const last = layout.kind === 'struct' ? layout.members.at(-1) : undefined;
  return last?.layout.kind === 'runtime-array' ? { array: last.layout, offset: last.offset } : undefined;
}

/** The array that `layout` is, or else the runtime-sized array that ends it. */
export function mainArrayOf(layout: Layout): ReturnType<typeof runtimeArrayOf> {
  return isArray(layout) ? { array: layout, offset: 0 } : runtimeArrayOf(layout);
}

/**
 * `layout` with `count` elements in its runtime-sized array. Its size ends with the last element and is
 * not rounded up, since `arrayLength` would count the padding.
 */
export function withLength(layout: Layout, count: number): Layout {
  const tail = runtimeArrayOf(layout);
  if (!tail) return layout;
  const array = sequenceLayout('runtime-array', tail.array.name, tail.array.element, count);
  if (layout.kind !== 'struct') return array;
  return {
    ...layout,
    members: layout.members.map((member) =>
      member.layout === tail.array ? { ...member, layout: array } : member,
    ),
    size: tail.offset + array.size,
    scalars: layout.scalars - tail.array.scalars + array.scalars,
  };
}

/** Gives a runtime-sized array as many elements as `size` bytes hold, and at least `fewest`. */
export function withSize(layout: Layout, size: number, fewest = 0): Layout {
  const tail = runtimeArrayOf(layout);
  return tail
    ? withLength(layout, Math.max(Math.floor((size - tail.offset) / tail.array.stride), fewest))
    : layout;
}

/** The unused bytes between a member and the next one, or the end of its struct. */
export function paddingAfter(struct: StructLayout, index: number): number {
  const { offset, layout } = struct.members[index];
  if (layout.kind === 'runtime-array') return 0;
  return (struct.members.at(index + 1)?.offset ?? struct.size) - offset - layout.size;
}

/** Says whether the byte at `offset` belongs to no scalar. */
export function isPadding(layout: Layout, offset: number): boolean {
  if (offset >= layout.size) return true;
  if ('element' in layout) return isPadding(layout.element, offset % layout.stride);
  const member = layout.kind === 'struct' && layout.members.findLast((each) => each.offset <= offset);
  return member ? isPadding(member.layout, offset - member.offset) : false;
}
