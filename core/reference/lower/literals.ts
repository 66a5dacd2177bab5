import type { NumberKind } from '../../wgsl/types';
import type { Constant } from '../ir';
import type { Builder } from './builder';
import { convertScalar } from './conversions';
import { constant, type Value, vectorOf } from './terms';

const SUFFIXES: Record<string, NumberKind> = { i: 'i32', u: 'u32', f: 'f32', h: 'f16' };
const INTEGER = /^(0x[\da-f]+|\d+)([iu]?)$/;
const HEX_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+)([fh]?))?$/;

export function literalOf(code: Builder, written: string): Value {
  if (written === 'true' || written === 'false') return vectorOf(constant('bool', +(written === 'true')));
  const [number, suffix] = parseNumber(written.toLowerCase());
  const { value } = number;
  if (typeof value === 'bigint' ? value >= 2n ** 63n : !Number.isFinite(value))
    code.invalid('This number is too large.');
  return vectorOf(suffix ? convertScalar(code, number, SUFFIXES[suffix]) : number);
}

function parseNumber(text: string): [number: Constant, suffix: string | undefined] {
  const integer = INTEGER.exec(text);
  if (integer) return [{ kind: 'abstract-int', value: BigInt(integer[1]) }, integer[2]];
  const hex = HEX_FLOAT.exec(text);
  if (!hex) return [constant('abstract-float', parseFloat(text)), /[fh]$/.exec(text)?.[0]];
  const [, whole, fraction, exponent = '0', suffix] = hex;
  const significand = parseInt(whole + fraction, 16) / 16 ** fraction.length;
  return [constant('abstract-float', significand && significand * 2 ** Number(exponent)), suffix];
}
