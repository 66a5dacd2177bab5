import { refuse } from '../problem';
import type { Bytes } from '../schema';
import { type Layout, runtimeArrayOf, withLength } from '../wgsl/layout';
import { decodeText } from '../wgsl/source';
import { plural } from '../wording';
import { JsonDocument } from './json';
import type { Scalars } from './scalars';
import { lengthGivenBy, type Origin, readValue, type Value, valueSchema, writeValue } from './values';

/** The contents of the data files that a setup names, by the name that it gives. */
export type DataFiles = Record<string, Bytes>;

/** The FILE of a value written as `@FILE`. */
export function fileNamedBy(value: Value | undefined): string | undefined {
  return typeof value === 'string' && value.startsWith('@') ? value.slice(1) : undefined;
}

/** What a setup says that a buffer holds: a value written in place, or a file's. */
export interface Contents {
  /** The length that it gives the buffer's runtime-sized array, if any. */
  length: number | undefined;
  writeTo(scalars: Scalars, onWrite?: (first: number, count: number) => void): void;
}

export function contentsOf(value: Value, layout: Layout, files: DataFiles, origin: Origin): Contents {
  const file = fileNamedBy(value);
  if (file === undefined) return literalContents(value, layout, origin);
  const fail = (message: string): never =>
    refuse(`${origin.label}: ${message}`, { setupPath: origin.setupPath });
  if (!Object.hasOwn(files, file)) fail(`${file} was not found.`);
  if (/\.bin$/i.test(file)) return rawContents(file, files[file], layout, fail);
  if (!/\.json$/i.test(file))
    fail(`${file} is neither .bin nor .json, the two kinds of data file that can be read.`);
  const parsed = valueSchema.safeParse(new JsonDocument(file, decodeText(file, files[file])).value);
  if (!parsed.success) return fail(`${file} holds a null, which is no WGSL value.`);
  return literalContents(parsed.data, layout, { label: `${file}: ${origin.label}` });
}

function literalContents(value: Value, layout: Layout, origin: Origin): Contents {
  return {
    length: lengthGivenBy(value, layout),
    writeTo: (scalars, onWrite) => writeValue(scalars, value, origin, onWrite),
  };
}

function rawContents(file: string, bytes: Bytes, layout: Layout, fail: (message: string) => never): Contents {
  const tail = runtimeArrayOf(layout);
  const length = tail && (bytes.length - tail.offset) / tail.array.stride;
  const held = `${file} has ${plural(bytes.length, 'byte')}`;
  if (!tail && bytes.length !== layout.size) fail(`${held}, and ${layout.name} takes ${layout.size}.`);
  if (tail && !(Number.isInteger(length) && bytes.length >= tail.offset)) {
    const header = tail.offset > 0 ? `starts at byte ${tail.offset} and ` : '';
    fail(
      `${held}, which is no whole number of elements: ${tail.array.name} ${header}has a stride of ${tail.array.stride}.`,
    );
  }
  return {
    length,
    writeTo(scalars, onWrite): void {
      if (bytes.length > scalars.bytes.length) fail(`${held}, and the buffer has ${scalars.bytes.length}.`);
      scalars.bytes.set(bytes);
      onWrite?.(0, withLength(layout, length ?? 0).scalars);
    },
  };
}

/** A buffer as the kind of file that `file` names. */
export function encodeDataFile(file: string, scalars: Scalars): Bytes {
  if (/\.bin$/i.test(file)) return scalars.bytes;
  if (/\.json$/i.test(file)) return new TextEncoder().encode(`${JSON.stringify(readValue(scalars))}\n`);
  return refuse(`${file}: a buffer can be saved as .bin, its raw bytes, or as .json.`);
}
