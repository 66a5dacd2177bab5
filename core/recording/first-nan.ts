// Finds the first NaN or infinity that a captured dispatch wrote.
import { partitionPoint } from '../collections';
import { isFloat, kindsIn, Scalars, slotAt } from '../data/scalars';
import type { BoundVariable } from '../judge/evidence';
import type { CapturedDispatch } from '../record/capture';
import type { Output } from '../record/record';

/** A NaN or an infinity that replaces its like changes nothing, and shows only in what `variables` say was written. */
export function firstNonFiniteIn(
  { buffers }: Output,
  variables: BoundVariable[] = [],
): CapturedDispatch['nan'] {
  for (const { name, layout, before, after } of buffers) {
    const writes = variables.find((variable) => variable.name === name)?.accesses?.writes ?? [];
    if (!after || (after === before && writes.length === 0) || !kindsIn(layout).some(isFloat)) continue;
    const isWritten = (scalar: number): boolean => {
      const { offset } = slotAt(layout, scalar);
      return (writes[partitionPoint(writes, ({ end }) => end <= offset)]?.start ?? Infinity) <= offset;
    };
    const was = new Scalars(layout, before);
    const is = new Scalars(layout, after);
    for (let scalar = 0; scalar < is.length; scalar++) {
      const value = is.get(scalar);
      if (Number.isFinite(value)) continue;
      if (!Object.is(value, was.get(scalar)) || isWritten(scalar)) return { buffer: name, scalar };
    }
  }
  return undefined;
}
