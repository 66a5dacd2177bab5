// Which stores can leave a value in a texel. A device may round to either neighbour in the format, flush a
// subnormal to zero, and clamp an integer that does not fit. Some wrap that integer, against WGSL.
import { bitsOfF16, f16OfBits } from '../reference/runtime/bits';
import { floatFormatOf } from '../reference/runtime/numbers';
import {
  bitsShortOfF16,
  type Channel,
  greatestCodeOf,
  isInteger,
  isNormalized,
  quantizerOf,
  rangeOf,
} from '../wgsl/texel-formats';

/** `nearest` is what rounding to nearest and clamping give, as on the reference. */
export type Fit = 'nearest' | 'possible' | undefined;

/** The floats between two bounds. It includes a bound only if that is infinite. */
export type Interval = [above: number, below: number];

const F16_INFINITY = 0x7c00;

/** Says whether a store of `stored` can leave `held` in a channel. */
export function fitOf(channel: Channel, stored: number, held: number): Fit {
  const nearest = quantizerOf(channel)(stored);
  if (Object.is(isNormalized(channel) ? Math.fround(nearest) : nearest, held)) return 'nearest';
  return mayLeave(channel, stored, held) ? 'possible' : undefined;
}

function mayLeave(channel: Channel, stored: number, held: number): boolean {
  if (isInteger(channel)) return (stored - held) % 2 ** channel.bits === 0;
  // A normalized channel has no NaN, and WGSL does not say what it gets instead.
  if (Number.isNaN(stored)) return isNormalized(channel);
  const [above, below] = floatsLeaving(channel, held) ?? [NaN, NaN];
  return (stored > above || above === -Infinity) && (stored < below || below === Infinity);
}

/** The floats that a device may convert to `held`, if the channel converts any. */
export function floatsLeaving(channel: Channel, held: number): Interval | undefined {
  if (isInteger(channel) || Number.isNaN(held)) return undefined;
  const [least, most] = rangeOf(channel);
  const neighbours = isNormalized(channel) ? normalizedAround(channel, held) : floatsAround(channel, held);
  return neighbours && [held <= least ? -Infinity : neighbours[0], held >= most ? Infinity : neighbours[1]];
}

function normalizedAround(channel: Channel, held: number): Interval {
  const scale = greatestCodeOf(channel);
  const code = Math.round(held * scale);
  return [Math.fround((code - 1) / scale), Math.fround((code + 1) / scale)];
}

function floatsAround(channel: Channel, held: number): Interval | undefined {
  const { leastNormal } = floatFormatOf(channel.bits === 32 ? 'f32' : 'f16');
  if (held === 0) return [-leastNormal, leastNormal];
  if (channel.bits === 32) return undefined;
  const code = bitsOfF16(Math.abs(held));
  const [smaller, larger] = [-1, 1].map((steps) =>
    f16OfBits(Math.min(code + steps * 2 ** bitsShortOfF16(channel), F16_INFINITY)),
  );
  return held > 0 ? [smaller, larger] : [-larger, -smaller];
}
