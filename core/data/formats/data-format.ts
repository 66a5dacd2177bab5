import type { Bytes } from '../../schema';
import type { Layout } from '../../wgsl/layout';
import type { Scalars } from '../scalars';

/** What a setup says that a buffer holds: a value written in place, or a file's. */
export interface Contents {
  /** The length that it gives the buffer's runtime-sized array, if any. */
  length: number | undefined;
  /** Whether it may leave out members of a struct, which then keep their defaults. */
  isPartial?: boolean;
  writeTo(scalars: Scalars, onWrite?: (first: number, count: number) => void): void;
}

/** A file on its way into a buffer. */
export interface DataFile {
  name: string;
  bytes: Bytes;
  /** The name of the buffer, which a column may bear too. */
  buffer: string;
  /** Expected values may leave columns out, and an input may not. */
  isExpected: boolean;
  fail: (message: string) => never;
}

export interface DataFormat {
  read(file: DataFile, layout: Layout): Contents;
  write(scalars: Scalars): Bytes;
}
