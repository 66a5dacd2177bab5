// The types as which a resource can be shown: those of the variables that bind it, or that bind what is copied to it.
import { type BufferRange, isBufferRange, type Subresource } from '../record/events';
import { isArray, type Layout, scalarLayout, sequenceLayout, withSize } from '../wgsl/layout';
import {
  counterpartOf,
  countBefore,
  describePart,
  type ResourceIndex,
  type ResourceUse,
  wholeOf,
} from './resources';

/** A ring of uniforms has a binding for each of thousands of offsets, so only the nearest are offered. */
const MOST_TYPES = 32;
/** The types are worked out at each step through the events, which has to be quick in a capture of any length. */
const MOST_BINDINGS_SEEN = 256;
const MOST_COPIES_FOLLOWED = 8;
const LONGEST_COPY_CHAIN = 2;

export interface TypedPart {
  /** It tells this from the resource's other types, and is the same at every event. */
  label: string;
  name: string;
  part: Subresource;
  /** A buffer's layout fills its part. A texture has none, since its format is its type. */
  layout?: Layout;
}

type Typed = Omit<TypedPart, 'label'>;

/** The type that is in use nearest to the event comes first, and those that fit any resource come last. */
export function typesOf(index: ResourceIndex, resource: number, event: number): TypedPart[] {
  const types = new Map<string, TypedPart>();
  for (const typed of [...boundTypes(index, resource, event, 0), ...rawTypes(index, resource)]) {
    const { name, layout, part } = typed;
    const label = [layout ? `${name}: ${layout.name}` : name, describePart(index.log, part)]
      .filter(Boolean)
      .join(', ');
    if (!types.has(label)) types.set(label, { ...typed, label });
  }
  return [...types.values()];
}

function boundTypes(index: ResourceIndex, resource: number, event: number, depth: number): Typed[] {
  const types = new Map<string, Typed>();
  const copies: ResourceUse[] = [];
  let seen = 0;
  for (const use of nearestFirst(index.uses[resource], event)) {
    const { variable, part } = use;
    if (index.log.events[use.event].kind === 'copy' && copies.length < MOST_COPIES_FOLLOWED) copies.push(use);
    if (!variable) continue;
    if (seen++ === MOST_BINDINGS_SEEN) break;
    const place = isBufferRange(part) ? [part.offset, part.size] : [part.level, part.origin[2], part.size[2]];
    const key = `${variable.name} ${variable.layout?.name} ${place.join()}`;
    const typed = types.has(key) ? undefined : typeOfBinding(use);
    if (typed && types.set(key, typed).size === MOST_TYPES) break;
  }
  if (types.size > 0 || depth === LONGEST_COPY_CHAIN) return [...types.values()];
  return copies.flatMap((copy) => copiedTypes(index, copy, depth)).slice(0, MOST_TYPES);
}

function* nearestFirst(uses: ResourceUse[], event: number): Generator<ResourceUse> {
  let later = countBefore(uses, event);
  for (let earlier = later - 1; earlier >= 0 || later < uses.length;) {
    const isEarlier =
      later === uses.length || (earlier >= 0 && event - uses[earlier].event <= uses[later].event - event);
    yield uses[isEarlier ? earlier-- : later++];
  }
}

function typeOfBinding({ variable, part }: ResourceUse): Typed | undefined {
  if (!variable) return undefined;
  if (!isBufferRange(part)) return { name: variable.name, part: { ...part, levels: 1 } };
  const layout = variable.layout && fitted(variable.layout, part.size);
  return layout && { name: variable.name, layout, part: { ...part, size: layout.size } };
}

/** Gives the layout with as many elements as `size` bytes hold, and undefined if it does not fit them. */
function fitted(layout: Layout, size: number): Layout | undefined {
  const sized = withSize(layout, size, 1);
  return sized.size <= size ? sized : undefined;
}

function copiedTypes(index: ResourceIndex, copy: ResourceUse, depth: number): Typed[] {
  const here = copy.part;
  const there = counterpartOf(index.log.events[copy.event], copy)!;
  if (!isBufferRange(here) || !isBufferRange(there)) return [];
  return boundTypes(index, there.resource, copy.event, depth + 1).flatMap(({ name, layout, part }) => {
    const { offset } = part as BufferRange;
    const slice = sliceOf({ name, layout: layout!, offset }, there.offset, there.offset + there.size);
    if (!slice) return [];
    const moved = { ...here, offset: here.offset + slice.offset - there.offset, size: slice.layout.size };
    return { name: slice.name, layout: slice.layout, part: moved };
  });
}

interface Value {
  name: string;
  layout: Layout;
  offset: number;
}

/** Finds the largest piece of a value that has a type of its own, and lies between two bytes. */
function sliceOf({ name, layout, offset }: Value, start: number, end: number): Value | undefined {
  const whole = start <= offset && fitted(layout, Math.min(end - offset, layout.size));
  if (whole) return { name, layout: whole, offset };
  if (layout.kind === 'struct')
    return layout.members
      .map((member) => ({ ...member, name: `${name}.${member.name}`, offset: offset + member.offset }))
      .flatMap((member) => sliceOf(member, start, end) ?? [])
      .sort((a, b) => b.layout.size - a.layout.size)[0];
  if (!isArray(layout)) return undefined;
  const { element, stride, count } = layout;
  const first = Math.max(Math.ceil((start - offset) / stride), 0);
  const past = Math.min(Math.floor((end - offset) / stride), count);
  if (past <= first) return undefined;
  return {
    name: first === 0 ? name : `${name}[${first}…]`,
    layout: arrayOf(element, past - first),
    offset: offset + first * stride,
  };
}

function rawTypes({ log }: ResourceIndex, resource: number): Typed[] {
  const whole = wholeOf(log, resource);
  if (!isBufferRange(whole)) return [{ name: 'texels', part: { ...whole, levels: 1 } }];
  const words = Math.floor(whole.size / 4);
  return (words > 0 ? (['u32', 'i32', 'f32'] as const) : []).map((kind) => ({
    name: 'raw',
    layout: arrayOf(scalarLayout(kind), words),
    part: { ...whole, size: 4 * words },
  }));
}

function arrayOf(element: Layout, count: number): Layout {
  return sequenceLayout('runtime-array', `array<${element.name}>`, element, count);
}
