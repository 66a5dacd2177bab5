import { getFloat16, setFloat16 } from '@petamoriken/float16';

const float = new Float32Array(1);
const word = new Uint32Array(float.buffer);
const half = new DataView(new ArrayBuffer(2));

export function bitsOfF32(value: number): number {
  float[0] = value;
  return word[0];
}

export function f32OfBits(bits: number): number {
  word[0] = bits;
  return float[0];
}

export function bitsOfF16(value: number): number {
  setFloat16(half, 0, value);
  return half.getUint16(0);
}

/** Reads the low 16 bits. */
export function f16OfBits(bits: number): number {
  half.setUint16(0, bits);
  return getFloat16(half, 0);
}
