import { slotAt } from '@core/data/scalars';
import type { Cell } from '@core/present/cells';
import type { Output } from '@core/record/record';
import { type Selection, shownBufferOf, shownSelectionOf } from '../views/output/selection';

/** Gives the value that the output shows as selected. A buffer with only one needs no selection. */
export function selectedValueOf(output: Output, selection: Selection): (Cell & { path: string }) | undefined {
  if (output.buffers.length === 0) return undefined;
  const { name, layout } = shownBufferOf(output, selection);
  const scalar = layout.scalars === 1 ? 0 : shownSelectionOf(output, selection).scalar;
  return scalar === undefined
    ? undefined
    : { buffer: name, scalar, path: name + slotAt(layout, scalar).path };
}
