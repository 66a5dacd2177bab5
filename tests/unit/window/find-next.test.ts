import { expect, test } from 'vitest';
import { BufferReading } from '@renderer/views/output/buffer-reading';
import { findNext } from '@renderer/views/output/find-next';
import { kernelOf } from '../../support/kernels';
import { runOnReference } from '../../support/reference';

const SOURCE = `@group(0) @binding(0) var<storage, read_write> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(1) fn main() { a[1] = 5; b[2] = 5; }`;

async function readingsOf(elements: number, earlierElements = elements) {
  const zeros = (buffer: string, length: number) => ({
    buffer,
    oracle: 'values',
    values: Array(length).fill(0),
  });
  const [{ output }, earlier] = await Promise.all(
    [elements, earlierElements].map((length) =>
      runOnReference(
        'k',
        kernelOf(SOURCE, {
          dispatch: 1,
          elements: length,
          fill: 'zeros',
          expect: [zeros('a', length), zeros('b', length)],
        }),
      ),
    ),
  );
  return output!.buffers.map(
    (buffer, index) =>
      new BufferReading(buffer, output!.passes[0], buffer.mapping, earlier.output!.buffers[index]),
  );
}

test('the next mismatch may be in another buffer, either way round', async () => {
  const readings = await readingsOf(4);
  const [inA, inB] = [
    { buffer: 'a', scalar: 1 },
    { buffer: 'b', scalar: 2 },
  ];
  for (const step of [1, -1] as const) {
    expect(findNext(readings, inA, 'mismatch', step)).toEqual(inB);
    expect(findNext(readings, inB, 'mismatch', step)).toEqual(inA);
  }
});

test('another length is a change since the last run', async () => {
  const find = async (...lengths: [number, number]) =>
    findNext(await readingsOf(...lengths), { buffer: 'a' }, 'change since last run', 1);
  expect(await find(4, 4)).toBe('No change since last run in any buffer.');
  expect(await find(6, 4)).toEqual({ buffer: 'a', scalar: 4 });
  expect(await find(4, 6)).toBe('a has 4 values, and had 6 in the last run.');
});
