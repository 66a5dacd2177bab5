// Reads and writes a buffer's raw bytes. They carry no type, so a host may have packed what WGSL pads.
import type { Bytes } from '../../schema';
import { isArray, type Layout, runtimeArrayOf, withLength } from '../../wgsl/layout';
import { formatCount, plural } from '../../wording';
import { columnsOf, mainSeriesOf } from '../series';
import { decodeTexels, type Texture, tightSizeOf } from '../texture';
import type { Contents, DataFile, DataFormat } from './data-format';

const MOST_DESCRIBED_MEMBERS = 12;
const MOST_INSPECTED_SCALARS = 4096;
const WAY_OUT = 'Pad the file, or give it as .npy, .csv or .json, which Lanescope lays out itself.';

export const raw: DataFormat = {
  read: (file, layout) => (file.texture ? readTexels(file, file.texture, layout) : readBuffer(file, layout)),
  write: (scalars) => scalars.bytes,
};

/** As in WebGPU, an input may be longer than its type, and may end within an element. The rest is out of reach. */
function readBuffer({ name, bytes, isExpected, isSized, fail }: DataFile, layout: Layout): Contents {
  const tail = runtimeArrayOf(layout);
  const length = tail && Math.floor((bytes.length - tail.offset) / tail.array.stride);
  const fitted = withLength(layout, Math.max(length ?? 0, 0));
  const misfit = (cause: string): never =>
    fail(`${name} has ${plural(bytes.length, 'byte')}, ${cause}.${explainPacking(bytes, layout)}`);
  const mustFitExactly = isExpected || length === 0 || (!isSized && packedCount(bytes, layout) !== undefined);
  if (bytes.length < fitted.size || (bytes.length > fitted.size && mustFitExactly)) {
    if (!tail) return misfit(`and ${layout.name} takes ${layout.size}`);
    const start = tail.offset > 0 ? `starts at byte ${tail.offset} and ` : '';
    misfit(
      `which is no whole number of elements: ${tail.array.name} ${start}has a stride of ${tail.array.stride}`,
    );
  }
  return {
    length,
    bytes,
    writeTo(scalars, onWrite): void {
      if (fitted.size > scalars.bytes.length)
        misfit(
          `and the buffer has ${scalars.bytes.length}${isSized ? ', by its "elements" in the setup' : ''}`,
        );
      scalars.bytes.set(bytes.subarray(0, fitted.size));
      onWrite?.(0, fitted.scalars);
    },
  };
}

/** Texels are in the texture's own format, or have four bytes for each channel as Lanescope saves them. */
function readTexels(file: DataFile, texture: Texture, layout: Layout): Contents {
  const { name, bytes, fail } = file;
  const own = tightSizeOf(texture);
  if (bytes.length === layout.size) return readBuffer(file, layout);
  if (bytes.length !== own)
    fail(
      `${name} has ${plural(bytes.length, 'byte')}, and ${layout.name} takes ${formatCount(own)}, in rows without padding.`,
    );
  return { length: undefined, writeTo: (scalars) => scalars.bytes.set(decodeTexels(texture, bytes)) };
}

/** A tightly packed file can fit the stride by chance. This detects one by data that lands in the padding. */
export function describeTightPacking(name: string, bytes: Bytes, layout: Layout): string | undefined {
  const series = mainSeriesOf(layout);
  const { element, offset, stride } = series;
  if (element.scalars > MOST_INSPECTED_SCALARS || packedCount(bytes, layout) === undefined) return undefined;
  const varies = columnsOf(series).some((column) => {
    const first = offset + column.offset;
    for (let start = first; column.field === undefined && start < bytes.length; start += stride)
      for (let byte = 0; byte < column.size; byte++)
        if (bytes[start + byte] !== bytes[first + byte]) return true;
    return false;
  });
  return varies ? `${name} has data where WGSL has padding.${explainPacking(bytes, layout)}` : undefined;
}

function packedSize(layout: Layout): number {
  if (layout.kind === 'struct') return layout.members.reduce((sum, each) => sum + packedSize(each.layout), 0);
  return 'element' in layout ? layout.count * packedSize(layout.element) : layout.size;
}

function elementOf(layout: Layout): Layout {
  return runtimeArrayOf(layout)?.array.element ?? (isArray(layout) ? layout.element : layout);
}

/** How many elements the file holds if it has no padding. Undefined unless that is whole, and the type has some. */
function packedCount(bytes: Bytes, layout: Layout): number | undefined {
  if (!runtimeArrayOf(layout)) {
    const fits = bytes.length === packedSize(layout) && bytes.length !== layout.size;
    return fits ? layout.scalars / elementOf(layout).scalars : undefined;
  }
  const head = packedSize(withLength(layout, 0));
  const size = packedSize(elementOf(layout));
  const count = (bytes.length - head) / size;
  const isPadded = withLength(layout, count).size !== bytes.length;
  return Number.isInteger(count) && count > 0 && isPadded ? count : undefined;
}

function explainPacking(bytes: Bytes, layout: Layout): string {
  const element = elementOf(layout);
  const packed = packedSize(element);
  const count = packedCount(bytes, layout);
  const stride = element === layout ? layout.size : Math.ceil(element.size / element.align) * element.align;
  const padding = stride > packed ? `, ${stride - packed} of them padding` : '';
  const rule = `WGSL gives each ${element.name} ${stride} bytes${padding}${offsetsIn(element)}.`;
  if (count !== undefined)
    return ` ${rule} The file seems to hold ${formatCount(count)} tightly packed, of ${packed} bytes each. ${WAY_OUT}`;
  const words = bytes.length % 4 === 0 ? plural(bytes.length / 4, '32-bit word') : 'no whole 32-bit words';
  return ` ${rule} The file holds ${words}.`;
}

function offsetsIn(layout: Layout): string {
  if (layout.kind !== 'struct') return '';
  const offsets = layout.members.map(({ name, offset }) => `${name} at ${offset}`);
  if (offsets.length > MOST_DESCRIBED_MEMBERS) offsets.splice(MOST_DESCRIBED_MEMBERS, Infinity, '…');
  return ` (${offsets.join(', ')})`;
}
