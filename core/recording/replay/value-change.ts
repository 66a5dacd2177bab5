// Compares two versions of some bytes, and names the value that changed most.
import { sumOf } from '../../collections';
import { formatValue } from '../../data/format';
import { sameBytes, Scalars, slotAt, type ScalarSlot } from '../../data/scalars';
import type { ValueChange } from '../../record/replay';
import type { Bytes } from '../../schema';
import { type Layout, scalarLayout, sequenceLayout, withSize } from '../../wgsl/layout';

/** The bytes from `start` up to `end` hold a value of this type. */
export interface TypedSpan {
  start: number;
  end: number;
  layout: Layout;
  nameOf(slot: ScalarSlot): string;
}

type SpanChange = ValueChange & { distance: number };

export function wholeSpan(name: string, layout: Layout, size: number): TypedSpan {
  return { start: 0, end: size, layout, nameOf: ({ path }) => name + path };
}

export function arrayOf(element: Layout, size: number): Layout {
  return withSize(sequenceLayout('runtime-array', `array<${element.name}>`, element, 1), size);
}

/** The spans cover all the bytes. The result is undefined only if every byte is the same. */
export function changeOf(spans: TypedSpan[], before: Bytes, after: Bytes): ValueChange | undefined {
  if (sameBytes(before, after)) return undefined;
  const changes = spans.map((span) => {
    const [old, current] = [before, after].map((bytes) => bytes.subarray(span.start, span.end));
    return compareTyped(span, old, current) ?? compareWords(span, old, current);
  });
  const changed = changes.filter(({ differing }) => differing > 0);
  const most = changed.reduce((a, b) => (b.distance > a.distance ? b : a));
  return {
    differing: sumOf(changes, ({ differing }) => differing),
    total: sumOf(changes, ({ total }) => total),
    largest: most.largest,
    before: most.before,
    after: most.after,
  };
}

function compareWords(span: TypedSpan, before: Bytes, after: Bytes): SpanChange {
  const nameOf = ({ offset }: ScalarSlot): string => `the word at byte ${span.start + offset}`;
  return compareTyped({ layout: arrayOf(scalarLayout('u32'), before.length), nameOf }, before, after)!;
}

/** Gives undefined if a byte has changed that is in no value of the type, as its padding is. */
function compareTyped(
  span: Pick<TypedSpan, 'layout' | 'nameOf'>,
  before: Bytes,
  after: Bytes,
): SpanChange | undefined {
  const { layout } = span;
  const total = layout.scalars;
  if (sameBytes(before, after))
    return { differing: 0, total, distance: 0, largest: '', before: '', after: '' };
  const old = new Scalars(layout, before);
  const current = new Scalars(layout, after);
  const explained = new Uint8Array(before);
  let differing = 0;
  let largest = { scalar: 0, distance: -1 };
  for (let scalar = 0; scalar < total; scalar++) {
    if (old.bitsAt(scalar) === current.bitsAt(scalar)) continue;
    differing++;
    const start = old.offsetAt(scalar);
    const end = start + (old.kindAt(scalar) === 'f16' ? 2 : 4);
    for (let byte = start; byte < end; byte++) explained[byte] = after[byte];
    const gap = Math.abs(old.get(scalar) - current.get(scalar));
    const distance = Number.isNaN(gap) ? Infinity : gap;
    if (distance > largest.distance) largest = { scalar, distance };
  }
  if (!sameBytes(explained, after)) return undefined;
  const slot = slotAt(layout, largest.scalar);
  const format = (values: Scalars): string => formatValue(values.get(largest.scalar), slot.layout.scalar);
  const { distance } = largest;
  return {
    differing,
    total,
    distance,
    largest: span.nameOf(slot),
    before: format(old),
    after: format(current),
  };
}
