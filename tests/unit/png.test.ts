import { crc32, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeDataFile } from '@core/data/files';
import { Scalars } from '@core/data/scalars';
import { ProblemError } from '@core/problem';
import { layoutOf, read } from '../support/data';
import { range } from '../support/kernels';

const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();

function chunk(name: string, data: Uint8Array | number[] = []) {
  const body = Buffer.concat([Buffer.from(name), Buffer.from(data)]);
  return Buffer.concat([words(data.length), body, words(crc32(body))]);
}

/** A PNG put together from the specification, with unfiltered rows. */
function pngOf({
  width = 2,
  depth = 8,
  colourType = 6,
  rows,
  before = [],
  height = rows.length,
  interlace = 0,
}) {
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', [...words(width, height), depth, colourType, 0, 0, interlace]),
    ...before,
    chunk('IDAT', deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row])))),
    chunk('IEND'),
  ]);
}

const RGBA = pngOf({ rows: [[1, 2, 3, 4, 255, 0, 51, 255]] });

describe('PNG', () => {
  it.each([
    ['grey', { colourType: 0, rows: [[7, 200]] }, [7, 7, 7, 255, 200, 200, 200, 255]],
    ['grey and alpha', { colourType: 4, rows: [[7, 1, 8, 2]] }, [7, 7, 7, 1, 8, 8, 8, 2]],
    ['colour', { colourType: 2, rows: [[1, 2, 3, 4, 5, 6]] }, [1, 2, 3, 255, 4, 5, 6, 255]],
    ['16 bits', { colourType: 0, depth: 16, width: 1, rows: [[1, 2]] }, [258, 258, 258, 65535]],
    [
      '2 bits, in padded rows',
      { colourType: 0, depth: 2, width: 1, rows: [[0b0100_0000], [0b1000_0000]] },
      [1, 1, 1, 3, 2, 2, 2, 3],
    ],
    [
      'a palette',
      { colourType: 3, before: [chunk('PLTE', [9, 8, 7, 1, 2, 3]), chunk('tRNS', [5])], rows: [[1, 0]] },
      [1, 2, 3, 255, 9, 8, 7, 5],
    ],
    [
      'a gamma, which is ignored',
      { colourType: 0, width: 1, before: [chunk('gAMA', words(45455))], rows: [[128]] },
      [128, 128, 128, 255],
    ],
  ])('reads %s', (_, image, expected) => {
    expect(read('array<vec4u>', 'photo.PNG', pngOf(image))).toEqual(expected);
  });

  it.each([1, 2, 4, 8, 16])('reads an interlaced image of %i bits', (depth) => {
    // The pass that each pixel of an 8×8 block is in, as the specification draws it.
    const passes = [
      '16462646',
      '77777777',
      '56565656',
      '77777777',
      '36463646',
      '77777777',
      '56565656',
      '77777777',
    ];
    const greyAt = (x: number, y: number) => (7919 * x + 104_729 * y + x * y) % 2 ** depth;
    const pack = (values: number[]) =>
      (
        values
          .map((value) => value.toString(2).padStart(depth, '0'))
          .join('')
          .match(/.{1,8}/g) ?? []
      ).map((bits) => parseInt(bits.padEnd(8, '0'), 2));
    for (const [width, height] of [
      [1, 1],
      [3, 2],
      [11, 9],
    ]) {
      const rows = [...'1234567']
        .flatMap((pass) =>
          range(height, (y) =>
            pack(
              range(width, (x) => x)
                .filter((x) => passes[y % 8][x % 8] === pass)
                .map((x) => greyAt(x, y)),
            ),
          ),
        )
        .filter((row) => row.length > 0);
      const file = pngOf({ width, height, depth, colourType: 0, rows, interlace: 1 });
      expect(read('array<vec2u>', 'a.png', file).filter((_, at) => at % 2 === 0)).toEqual(
        range(width * height, (at) => greyAt(at % width, Math.floor(at / width))),
      );
    }
  });

  it('gives floats from 0 to 1, and packs whole pixels into words', () => {
    expect(read('array<vec4f>', 'a.png', RGBA).slice(4)).toEqual([1, 0, Math.fround(0.2), 1]);
    expect(read('array<u32>', 'a.png', RGBA)).toEqual([0x04030201, 0xff3300ff]);
  });

  it('reads back the rows that it wrote', () => {
    const type = 'array<array<vec4u, 3>, 2>';
    const [scalars, values] = [Scalars.zeroed(layoutOf(type)), range(24, (at) => 11 * at)];
    values.forEach((value, at) => scalars.set(at, value));
    expect(read(type, 'a.png', encodeDataFile('.png', scalars))).toEqual(values);
  });

  it.each([
    ['array<vec4u, 3>', RGBA, 'is 2×1, which does not fit'],
    ['array<Body>', RGBA, 'cannot hold a pixel'],
    ['array<u32>', pngOf({ width: 2 ** 16, height: 2 ** 16, rows: [[0]] }), 'an image may have'],
    ['array<u32>', pngOf({ rows: [range(2 ** 16, () => 0)] }), 'unpacks to more than'],
    ['array<u32>', pngOf({ height: 2, rows: [range(8, () => 1)] }), 'damaged'],
  ])('refuses what cannot fill %s (%#)', (type, file, message) => {
    expect(() => read(type, 'a.png', file)).toThrow(message);
  });

  it('answers a damaged file with values or a message', () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
    fc.assert(
      fc.property(damage, fc.nat(2 * RGBA.length), (changes, end) => {
        const file = new Uint8Array(RGBA).slice(0, end);
        for (const [at, value] of changes) file[at % file.length] = value;
        try {
          read('array<vec4f>', 'a.png', file);
        } catch (error) {
          expect(error).toBeInstanceOf(ProblemError);
        }
      }),
      { numRuns: 300 },
    );
  });
});
