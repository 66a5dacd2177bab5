// Invocations, and which elements of a buffer each one is taken to own.
import { positive, type Triple, tripleSchema, volume, z } from '../schema';
import { plural } from '../wording';

export interface DispatchShape {
  workgroupSize: Triple;
  dispatch: Triple;
}

/** Both are flat indices, with x running fastest. */
export interface Invocation {
  workgroup: number;
  localIndex: number;
}

export const ELEMENT_ORDERS = ['global', 'workgroup', 'strided', 'per-workgroup'] as const;

export const mappingSchema = z.strictObject({
  order: z.enum(ELEMENT_ORDERS).describe('How elements are dealt out to invocations.'),
  count: positive.default(1).describe('Elements an invocation; for per-workgroup, elements a workgroup.'),
  grid: tripleSchema
    .optional()
    .describe('The elements are a grid of this size, in which a global id names one.'),
  width: positive
    .optional()
    .describe('In place of a grid: the elements lie in rows of this length, as for `y * width + x`.'),
});
export type ElementMapping = z.infer<typeof mappingSchema>;

export function coordinatesOf(index: number, [width, height]: Triple): Triple {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

export function flatIndexOf([x, y, z]: Triple, [width, height]: Triple): number {
  return x + width * (y + height * z);
}

function perAxis(valueOn: (axis: number) => number): Triple {
  return [valueOn(0), valueOn(1), valueOn(2)];
}

function liesIn(extent: Triple, coordinates: Triple): boolean {
  return coordinates.every((coordinate, axis) => coordinate < extent[axis]);
}

export function globalSizeOf({ workgroupSize, dispatch }: DispatchShape): Triple {
  return perAxis((axis) => workgroupSize[axis] * dispatch[axis]);
}

export function globalIdOf(
  { workgroupSize, dispatch }: DispatchShape,
  { workgroup, localIndex }: Invocation,
): Triple {
  const group = coordinatesOf(workgroup, dispatch);
  const local = coordinatesOf(localIndex, workgroupSize);
  return perAxis((axis) => group[axis] * workgroupSize[axis] + local[axis]);
}

export function invocationWithId({ workgroupSize, dispatch }: DispatchShape, globalId: Triple): Invocation {
  const group = perAxis((axis) => Math.floor(globalId[axis] / workgroupSize[axis]));
  const local = perAxis((axis) => globalId[axis] % workgroupSize[axis]);
  return { workgroup: flatIndexOf(group, dispatch), localIndex: flatIndexOf(local, workgroupSize) };
}

/** How many elements one invocation owns at most. */
export function elementsPerInvocation(shape: DispatchShape, { order, count }: ElementMapping): number {
  return order === 'per-workgroup' ? Math.ceil(count / volume(shape.workgroupSize)) : count;
}

/** In a grid, an invocation's elements lie side by side in the row that its global id names. */
function gridOf(shape: DispatchShape, { grid, width }: ElementMapping): Triple | undefined {
  const [, height, depth] = globalSizeOf(shape);
  return width === undefined ? grid : [width, height, depth];
}

/** A texture's elements lie in its own grid, so its mapping need not state one. */
export function mappingOver(size: Triple | undefined, mapping: ElementMapping): ElementMapping {
  return size && mapping.order === 'global' ? { grid: size, ...mapping } : mapping;
}

/** The invocation's `nth` element, which may lie past the buffer's end. */
export function elementOf(
  shape: DispatchShape,
  mapping: ElementMapping,
  invocation: Invocation,
  nth: number,
): number | undefined {
  const { order, count } = mapping;
  const grid = gridOf(shape, mapping);
  if (grid) {
    const [x, y, z] = globalIdOf(shape, invocation);
    const place: Triple = [x * count + nth, y, z];
    return nth < count && liesIn(grid, place) ? flatIndexOf(place, grid) : undefined;
  }
  const { workgroup, localIndex } = invocation;
  const size = volume(shape.workgroupSize);
  if (order === 'workgroup') return (workgroup * size + localIndex) * count + nth;
  if (order === 'per-workgroup') {
    const within = nth * size + localIndex;
    return within < count ? workgroup * count + within : undefined;
  }
  const globalSize = globalSizeOf(shape);
  const globalIndex = flatIndexOf(globalIdOf(shape, invocation), globalSize);
  return order === 'global' ? globalIndex * count + nth : nth * volume(globalSize) + globalIndex;
}

/** The inverse of `elementOf`. It returns undefined for an element that no invocation owns. */
export function ownerOf(
  shape: DispatchShape,
  mapping: ElementMapping,
  element: number,
): (Invocation & { nth: number }) | undefined {
  const { order, count } = mapping;
  const grid = gridOf(shape, mapping);
  const size = volume(shape.workgroupSize);
  const globalSize = globalSizeOf(shape);
  if (grid) {
    const [x, y, z] = coordinatesOf(element, grid);
    const id: Triple = [Math.floor(x / count), y, z];
    return liesIn(grid, [x, y, z]) && liesIn(globalSize, id)
      ? { ...invocationWithId(shape, id), nth: x % count }
      : undefined;
  }
  const total = volume(globalSize);
  if (element >= count * (order === 'per-workgroup' ? volume(shape.dispatch) : total)) return undefined;

  const [owner, nth] =
    order === 'strided'
      ? [element % total, Math.floor(element / total)]
      : [Math.floor(element / count), element % count];
  if (order === 'per-workgroup')
    return { workgroup: owner, localIndex: nth % size, nth: Math.floor(nth / size) };
  if (order === 'workgroup') return { workgroup: Math.floor(owner / size), localIndex: owner % size, nth };
  return { ...invocationWithId(shape, coordinatesOf(owner, globalSize)), nth };
}

export function describeMapping(shape: DispatchShape, mapping: ElementMapping): string {
  const { order, count } = mapping;
  const grid = gridOf(shape, mapping);
  if (grid) {
    const owned = count === 1 ? 'the element at its global id' : `${count} elements side by side`;
    const where = mapping.width ? `rows of ${mapping.width}` : `a grid of ${grid.join('×')}`;
    return `Each invocation owns ${owned}, in ${where}.`;
  }
  if (order === 'per-workgroup')
    return `Each workgroup owns ${plural(count, 'element')}, from its first invocation on.`;
  const [width, height, depth] = globalSizeOf(shape);
  const terms = ['x', `${width}·y`, `${width * height}·z`].slice(0, depth > 1 ? 3 : height > 1 ? 2 : 1);
  const index =
    order === 'workgroup'
      ? `${volume(shape.workgroupSize)}·workgroup + local index`
      : `${terms.join(' + ')} of its global id`;
  const total = width * height * depth;
  const several =
    order === 'strided' ? `i, i + ${total}, … (${count} in all)` : `${count}i to ${count}i + ${count - 1}`;
  return `Invocation i owns ${count === 1 ? 'element i' : `elements ${several}`}, where i = ${index}.`;
}

/** Leaves out the axes along which `extent` is 1. */
export function formatCoordinates(coordinates: Triple, extent: Triple): string {
  const shown = coordinates.slice(0, extent.findLastIndex((length) => length > 1) + 1 || 1);
  return shown.length === 1 ? String(shown[0]) : `(${shown.join(', ')})`;
}

/** Names a flat index by its coordinates. One from an earlier, larger indirect dispatch stays a number. */
export function nameIndex(index: number, extent: Triple | undefined): string {
  return extent && index < volume(extent)
    ? formatCoordinates(coordinatesOf(index, extent), extent)
    : String(index);
}
