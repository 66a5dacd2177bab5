import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outputOf } from '@core/record/outcomes';
import { ELEMENT_ORDERS, elementOf, ownerOf } from '@core/trace/invocations';
import { BufferReading } from '@renderer/views/output/buffer-reading';
import { LaneGrid } from '@renderer/views/output/lane-grid';
import type { Sheet } from '@renderer/views/output/sheet';
import { TypedTable } from '@renderer/views/output/typed-table';
import { kernelOf, planOf, range } from '../support/kernels';

const extent = fc.tuple(
  fc.integer({ min: 1, max: 5 }),
  fc.integer({ min: 1, max: 3 }),
  fc.integer({ min: 1, max: 2 }),
);
const shapes = fc.record({ workgroupSize: extent, dispatch: extent });
const mappings = fc.record({
  order: fc.constantFrom(...ELEMENT_ORDERS),
  count: fc.integer({ min: 1, max: 3 }),
});

function readingOf(
  type: string,
  elements: number,
  shape: { workgroupSize: number[]; dispatch: number[] },
  mapping: BufferReading['mapping'],
) {
  const source = `struct Padded { a: u32, b: vec3f }
    @group(0) @binding(0) var<storage, read_write> out: array<${type}>;
    @compute @workgroup_size(${shape.workgroupSize}) fn main() { out[0] = ${type}(); }`;
  const plan = planOf(kernelOf(source, { elements, dispatch: shape.dispatch }));
  const memory = new Map([['out', plan.buffers[0].makeContents()]]);
  const { buffers, passes } = outputOf(plan, memory, {
    memory,
    passes: [{}],
    instrumented: false,
    problems: [],
  });
  return new BufferReading(buffers[0], passes[0], mapping);
}

const cellsOf = (sheet: Sheet) =>
  range(sheet.lines, (line) => sheet.lineAt(line).cells.map((cell) => ({ ...cell, line }))).flat();

test('the owner of an element owns that element', () => {
  fc.assert(
    fc.property(shapes, mappings, fc.nat(300), (shape, mapping, element) => {
      const owner = ownerOf(shape, mapping, element);
      fc.pre(owner !== undefined);
      expect(elementOf(shape, mapping, owner, owner.nth)).toBe(element);
    }),
  );
});

test('the grid shows each owned scalar once, the table shows all, and both can find them again', () => {
  const types = fc.constantFrom('u32', 'vec3f', 'Padded', 'mat2x2f');
  fc.assert(
    fc.property(
      types,
      fc.integer({ min: 1, max: 60 }),
      shapes,
      mappings,
      fc.integer({ min: 100, max: 900 }),
      (type, elements, shape, mapping, width) => {
        const reading = readingOf(type, elements, shape, mapping);
        const all = range(reading.actual.length, (scalar) => scalar);
        const sheets = [
          [new LaneGrid(reading, 40, width), all.filter((scalar) => reading.ownerOf(scalar))],
          [new TypedTable(reading, () => 40), all],
        ] as const;
        for (const [sheet, expected] of sheets) {
          const values = cellsOf(sheet).flatMap((cell) =>
            cell.kind === 'value' && !cell.mode && cell.scalar !== undefined ? [cell] : [],
          );
          expect(values.map(({ scalar }) => scalar!).sort((a, b) => a - b)).toEqual(expected);
          expect(values.map(({ scalar }) => sheet.lineOf({ scalar }))).toEqual(
            values.map(({ line }) => line),
          );
        }
      },
    ),
    { numRuns: 60 },
  );
});

test('the table shows padding', () => {
  const reading = readingOf(
    'Padded',
    1,
    { workgroupSize: [1], dispatch: [1] },
    { order: 'global', count: 1 },
  );
  const gaps = cellsOf(new TypedTable(reading, () => 40)).flatMap((cell) =>
    cell.kind === 'gap' ? [cell.text] : [],
  );
  expect(gaps).toEqual([expect.stringContaining('12'), expect.stringContaining('4')]);
});
