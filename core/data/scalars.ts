import { getFloat16, setFloat16 } from '@petamoriken/float16';
import type { Bytes } from '../schema';
import type { Layout, ScalarKind, ScalarLayout } from '../wgsl/layout';

export interface ScalarSlot {
  offset: number;
  layout: ScalarLayout;
  /** The path leads from the buffer to the scalar, as in `[3].position.x`. */
  path: string;
}

type DenseArray = Uint32Array | Int32Array | Float32Array;

export function isFloat(kind: ScalarKind): boolean {
  return kind === 'f32' || kind === 'f16';
}

export function readScalar(view: DataView, offset: number, kind: ScalarKind): number {
  if (kind === 'f32') return view.getFloat32(offset, true);
  if (kind === 'f16') return getFloat16(view, offset, true);
  return kind === 'i32' ? view.getInt32(offset, true) : view.getUint32(offset, true);
}

function writeScalar(view: DataView, offset: number, kind: ScalarKind, value: number): void {
  if (kind === 'f32') view.setFloat32(offset, value, true);
  else if (kind === 'f16') setFloat16(view, offset, value, true);
  else view.setUint32(offset, value, true);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The bytes as 32-bit words. They are copied only if a decoder left them at an odd offset. */
export function wordsOf(bytes: Bytes): Uint32Array<ArrayBuffer> {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >>> 2);
}

export function bytesOf(array: ArrayBufferView<ArrayBuffer>): Bytes {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Compares a word at a time, and then the bytes by which a file may pass its last word. */
export function sameBytes(a: Bytes, b: Bytes): boolean {
  if (a.length !== b.length) return false;
  const left = wordsOf(a);
  const right = wordsOf(b);
  for (let word = 0; word < left.length; word++) if (left[word] !== right[word]) return false;
  for (let byte = left.length * 4; byte < a.length; byte++) if (a[byte] !== b[byte]) return false;
  return true;
}

/** Finds the scalar with the given number in `root`. */
export function slotAt(root: Layout, index: number): ScalarSlot {
  let layout = root;
  let offset = 0;
  let path = '';
  while (!('scalar' in layout)) {
    if (layout.kind === 'struct') {
      let position = 0;
      while (index >= layout.members[position].layout.scalars)
        index -= layout.members[position++].layout.scalars;
      const member = layout.members[position];
      offset += member.offset;
      path += `.${member.name}`;
      layout = member.layout;
    } else {
      const position = Math.floor(index / layout.element.scalars);
      index -= position * layout.element.scalars;
      offset += position * layout.stride;
      path += layout.kind === 'vector' ? `.${'xyzw'[position]}` : `[${position}]`;
      layout = layout.element;
    }
  }
  return { offset, layout, path };
}

/** Finds the scalar that holds a byte. It gives undefined for a byte of padding, or past the end. */
export function scalarHolding(layout: Layout, offset: number): number | undefined {
  let low = 0;
  for (let high = layout.scalars - 1; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (slotAt(layout, middle).offset <= offset) low = middle;
    else high = middle - 1;
  }
  const slot = slotAt(layout, low);
  return offset < slot.offset + slot.layout.size ? low : undefined;
}

/** The kinds of scalar that occur in `layout`. */
export function kindsIn(layout: Layout): ScalarKind[] {
  if ('scalar' in layout) return [layout.scalar];
  if (layout.kind !== 'struct') return kindsIn(layout.element);
  return [...new Set(layout.members.flatMap((member) => kindsIn(member.layout)))];
}

/** A buffer as a flat list of its scalars, padding left out. */
export class Scalars {
  readonly length: number;
  private readonly view: DataView;
  /** These views exist when all scalars are of one 32-bit kind with no gaps, as in nearly every large buffer. */
  readonly dense: { kind: ScalarKind; values: DenseArray; words: Uint32Array } | undefined;
  /** The offset and kind of each scalar of one element, where the buffer is an array of small ones. */
  private readonly pattern: { stride: number; slots: ScalarSlot[] } | undefined;

  constructor(
    readonly layout: Layout,
    readonly bytes: Bytes,
  ) {
    this.length = layout.scalars;
    this.view = viewOf(bytes);
    const [kind, ...others] = kindsIn(layout);
    if (
      others.length === 0 &&
      kind !== 'f16' &&
      layout.size === 4 * this.length &&
      bytes.byteOffset % 4 === 0
    ) {
      const Values = kind === 'f32' ? Float32Array : kind === 'i32' ? Int32Array : Uint32Array;
      this.dense = {
        kind,
        values: new Values(bytes.buffer, bytes.byteOffset, this.length),
        words: wordsOf(bytes),
      };
    } else if ('element' in layout && layout.element.scalars <= 4096) {
      const { element, stride } = layout;
      this.pattern = {
        stride,
        slots: Array.from({ length: element.scalars }, (_, index) => slotAt(element, index)),
      };
    }
  }

  static zeroed(layout: Layout): Scalars {
    return new Scalars(layout, new Uint8Array(Math.ceil(layout.size / 4) * 4));
  }

  kindAt(index: number): ScalarKind {
    if (this.dense) return this.dense.kind;
    const slot = this.pattern?.slots[index % this.pattern.slots.length] ?? slotAt(this.layout, index);
    return slot.layout.scalar;
  }

  offsetAt(index: number): number {
    if (this.dense) return 4 * index;
    if (!this.pattern) return slotAt(this.layout, index).offset;
    const { slots, stride } = this.pattern;
    return Math.floor(index / slots.length) * stride + slots[index % slots.length].offset;
  }

  get(index: number): number {
    return this.dense
      ? this.dense.values[index]
      : readScalar(this.view, this.offsetAt(index), this.kindAt(index));
  }

  set(index: number, value: number): void {
    if (this.dense) this.dense.values[index] = value;
    else writeScalar(this.view, this.offsetAt(index), this.kindAt(index), value);
  }

  bitsAt(index: number): number {
    if (this.dense) return this.dense.words[index];
    const offset = this.offsetAt(index);
    return this.kindAt(index) === 'f16'
      ? this.view.getUint16(offset, true)
      : this.view.getUint32(offset, true);
  }
}
