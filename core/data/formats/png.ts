// PNG files to and from arrays of pixels. Values are taken as they stand: no colour space applies.
import { convertIndexedToRgb, decode, type DecodedPng, encode, hasPngSignature } from 'fast-png';
import { Unzlib } from 'fflate';
import { LIMITS } from '../../limits';
import { messageOf, refuse } from '../../problem';
import type { Bytes } from '../../schema';
import { type Layout, runtimeArrayOf } from '../../wgsl/layout';
import { formatCount } from '../../wording';
import { isFloat, kindsIn, type Scalars, viewOf } from '../scalars';
import { firstScalarOf, mainSeriesOf } from '../series';
import type { Contents, DataFile, DataFormat } from './data-format';

type Fail = DataFile['fail'];

export interface PngHeader {
  width: number;
  height: number;
  bitDepth: number;
}

const SIGNATURE_BYTES = 8;
/** The signature, and the chunk IHDR. */
const HEADER_BYTES = 33;
/** The length, name and checksum around the data of a chunk. */
const CHUNK_FRAME_BYTES = 12;
const PIXEL_CHUNKS = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'];
const MOST_BYTES_PER_PIXEL = 8;
/** Inflates to 16 MiB at most. */
const INFLATE_STEP = 2 ** 14;

export const png: DataFormat = { read, write };

export function isPngName(file: string): boolean {
  return /\.png$/i.test(file);
}

export function pngHeaderOf(file: string, bytes: Bytes, fail: Fail): PngHeader {
  if (bytes.length < HEADER_BYTES || !hasPngSignature(bytes)) fail(`${file} is not a PNG.`);
  const view = viewOf(bytes);
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  if (width * height < 1 || width * height > LIMITS.imagePixels)
    fail(
      `${file} is ${width}×${height}, and an image may have 1 to ${formatCount(LIMITS.imagePixels)} pixels.`,
    );
  return { width, height, bitDepth: bytes[24] };
}

/** A float takes a channel as 0 to 1, and an integer as it is. A runtime-sized array of u32 takes whole pixels. */
function read({ name: file, bytes, fail }: DataFile, layout: Layout): Contents {
  const header = pngHeaderOf(file, bytes, fail);
  const { width, height } = header;
  const isOpenEnded = runtimeArrayOf(layout) !== undefined;
  return {
    length: isOpenEnded ? width * height : undefined,
    writeTo(scalars, onWrite): void {
      const series = mainSeriesOf(scalars.layout);
      const { element, count, dimensions } = series;
      if (element.kind === 'struct' || element.scalars > 4) fail(`${element.name} cannot hold a pixel.`);
      if (count !== width * height || (dimensions.length > 1 && dimensions.at(-1) !== width))
        fail(
          `${file} is ${width}×${height}, which does not fit ${layout.name} (${formatCount(count)} elements).`,
        );
      const { channelAt, greatest } = readPixels(file, bytes, header, fail);
      const [kind] = kindsIn(element);
      const byteAt = (pixel: number, channel: number): number =>
        Math.round((255 * channelAt(pixel, channel)) / greatest) << (8 * channel);
      const valueAt =
        isOpenEnded && element.scalars === 1 && kind === 'u32'
          ? (pixel: number): number =>
              byteAt(pixel, 0) | byteAt(pixel, 1) | byteAt(pixel, 2) | byteAt(pixel, 3)
          : (pixel: number, channel: number): number =>
              channelAt(pixel, channel) / (isFloat(kind) ? greatest : 1);
      for (let pixel = 0; pixel < count; pixel++)
        for (let channel = 0; channel < element.scalars; channel++)
          scalars.set(firstScalarOf(series, pixel) + channel, valueAt(pixel, channel));
      onWrite?.(series.firstScalar, count * element.scalars);
    },
  };
}

/** An array of rows, at 8 bits a channel. The layers of a deeper array go below one another. */
function write(scalars: Scalars): Bytes {
  const { element, dimensions, count, firstScalar } = mainSeriesOf(scalars.layout);
  const width = dimensions.at(-1);
  if (!width || runtimeArrayOf(scalars.layout) || element.kind === 'struct' || element.scalars > 4)
    return refuse(`A PNG is made of a texture, or of rows of pixels, and this is ${scalars.layout.name}.`);
  const scale = isFloat(kindsIn(element)[0]) ? 255 : 1;
  // To a PNG, two channels are grey and alpha.
  const channels = element.scalars === 2 ? 3 : element.scalars;
  const data = new Uint8ClampedArray(count * channels);
  for (let pixel = 0; pixel < count; pixel++)
    for (let channel = 0; channel < element.scalars; channel++)
      data[pixel * channels + channel] = scale * scalars.get(firstScalar + pixel * element.scalars + channel);
  return new Uint8Array(encode({ width, height: count / width, channels, data }));
}

/** Every kind of PNG, as red, green, blue and alpha from 0 to `greatest`. */
function readPixels(
  file: string,
  bytes: Bytes,
  header: PngHeader,
  fail: Fail,
): { channelAt: (pixel: number, channel: number) => number; greatest: number } {
  let image: DecodedPng;
  try {
    image = decode(pixelChunksOf(bytes, header), { checkCrc: true });
    if (image.palette)
      image = { ...image, data: convertIndexedToRgb(image), depth: 8, channels: image.palette[0].length };
  } catch (error) {
    return fail(`${file} is damaged: ${messageOf(error)}`);
  }
  const { data, depth, channels, width } = image;
  const greatest = 2 ** depth - 1;
  const sampleAt = (index: number): number => {
    if (depth >= 8) return data[index];
    const bit = Math.floor(index / width) * Math.ceil((width * depth) / 8) * 8 + (index % width) * depth;
    return (data[bit >> 3] >> (8 - depth - (bit & 7))) & greatest;
  };
  const channelAt = (pixel: number, channel: number): number => {
    if (channel < 3) return sampleAt(pixel * channels + (channels < 3 ? 0 : channel));
    return channels % 2 === 0 ? sampleAt((pixel + 1) * channels - 1) : greatest;
  };
  return { channelAt, greatest };
}

/** The decoder inflates whatever it is given, so it gets only the pixels, and only if they fit the header. */
function pixelChunksOf(bytes: Bytes, { width, height }: PngHeader): Bytes {
  const [view, kept] = [viewOf(bytes), new Uint8Array(bytes.length)];
  let room = width * height * (MOST_BYTES_PER_PIXEL + 1);
  const inflater = new Unzlib(({ length }) => {
    if ((room -= length) < 0) throw new Error(`it unpacks to more than ${width}×${height} pixels take`);
  });
  kept.set(bytes.subarray(0, SIGNATURE_BYTES));
  let length = SIGNATURE_BYTES;
  for (let start = SIGNATURE_BYTES; start + CHUNK_FRAME_BYTES <= bytes.length;) {
    const chunk = bytes.subarray(start, (start += CHUNK_FRAME_BYTES + view.getUint32(start)));
    const [name, data] = [String.fromCharCode(...chunk.subarray(4, 8)), chunk.subarray(8, -4)];
    if (start > bytes.length) throw new Error('it is cut short');
    if (!PIXEL_CHUNKS.includes(name)) continue;
    if (name === 'IHDR' && length > SIGNATURE_BYTES) throw new Error('it has a second header');
    for (let at = 0; name === 'IDAT' && at < data.length; at += INFLATE_STEP)
      inflater.push(data.subarray(at, at + INFLATE_STEP));
    kept.set(chunk, length);
    length += chunk.length;
  }
  return kept.slice(0, length);
}
