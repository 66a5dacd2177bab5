import { f16round } from '@petamoriken/float16';
import type { ScalarKind } from '../wgsl/layout';
import { isFloat, readScalar } from './scalars';

/** `float` reads the bits as a float whatever the declared type, as after a `bitcast`. */
export const NUMBER_FORMATS = ['decimal', 'hex', 'binary', 'float'] as const;
export type NumberFormat = (typeof NUMBER_FORMATS)[number];

const scratch = new DataView(new ArrayBuffer(4));

/** The shortest decimal that reads back as the same value of its type. */
export function formatValue(value: number, kind: ScalarKind): string {
  if (!isFloat(kind) || !Number.isFinite(value)) return String(value).replace('Infinity', 'inf');
  if (Object.is(value, -0)) return '-0';
  const round = kind === 'f16' ? f16round : Math.fround;
  let digits = 1;
  while (digits < 9 && round(Number(value.toPrecision(digits))) !== value) digits++;
  const shortest = Number(value.toPrecision(digits));
  if (Number.isInteger(value) && Math.abs(value) < 1e9) return String(value);
  return Math.abs(shortest) >= 1e9 || Math.abs(shortest) < 1e-4 ? shortest.toExponential() : String(shortest);
}

export function formatBits(bits: number, kind: ScalarKind, format: NumberFormat): string {
  const width = kind === 'f16' ? 16 : 32;
  if (format === 'hex') return `0x${bits.toString(16).padStart(width / 4, '0')}`;
  if (format === 'binary') return bits.toString(2).padStart(width, '0');
  const readAs = format === 'float' && !isFloat(kind) ? 'f32' : kind;
  scratch.setUint32(0, bits, true);
  return formatValue(readScalar(scratch, 0, readAs), readAs);
}
