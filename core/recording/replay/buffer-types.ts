// Tracks the type that a kernel last gave to each range of each buffer, through copies.
import type { Range } from '../../analysis/accesses';
import { LazyMap } from '../../lazy-map';
import type { BufferRange } from '../../record/events';
import { type Layout, mainArrayOf, scalarLayout, withSize } from '../../wgsl/layout';
import { IntervalMap, rangeOf, shifted, sizeOf } from '../host-checks/interval-map';
import { arrayOf, type TypedSpan } from './value-change';

/** A kernel's variable, which starts at the byte `offset` of a buffer. A copy of its tail may put that below zero. */
interface Variable {
  name: string;
  layout: Layout;
  offset: number;
}

export class BufferTypes {
  private readonly buffers = new LazyMap<number, IntervalMap<Variable>>(() => new IntervalMap());

  bind(part: BufferRange, name: string, layout: Layout): void {
    const { resource, offset } = part;
    const size = Math.min(part.size, Math.ceil(withSize(layout, part.size).size / 4) * 4);
    this.buffers.get(resource).set(rangeOf({ ...part, size }), { name, layout, offset });
  }

  copy(from: BufferRange, to: BufferRange): void {
    const by = to.offset - from.offset;
    const copied = this.buffers.get(from.resource).within(rangeOf(from));
    const target = this.buffers.get(to.resource);
    target.set(rangeOf(to));
    for (const { value, ...range } of copied)
      target.set(shifted(range, by), { ...value, offset: value.offset + by });
  }

  /** The spans cover the part, and count from its start. `label` names what is not the start of a variable. */
  spansOf(part: BufferRange, label: string): TypedSpan[] {
    const types = this.buffers.get(part.resource);
    const pieces: (Range & { value?: Variable })[] = [
      ...types.within(rangeOf(part)),
      ...types.gapsIn(rangeOf(part)),
    ];
    return pieces.map(({ value: variable, ...range }) => {
      const { start, end } = shifted(range, -part.offset);
      const whole = variable?.offset === range.start && withSize(variable.layout, end - start);
      if (whole && whole.size <= end - start)
        return { start, end, layout: whole, nameOf: ({ path }) => variable.name + path };
      const layout = arrayOf(elementAt(range, variable), end - start);
      const nameOf: TypedSpan['nameOf'] = ({ path, offset }) =>
        start === 0 ? label + path : `the value at byte ${start + offset}`;
      return { start, end, layout, nameOf };
    });
  }
}

/** A range that is not whole elements of its variable's array is shown as words. */
function elementAt(range: Range, variable: Variable | undefined): Layout {
  const main = variable && mainArrayOf(variable.layout);
  if (!main) return scalarLayout('u32');
  const { stride, element } = main.array;
  const within = range.start - variable.offset - main.offset;
  return within >= 0 && within % stride === 0 && sizeOf(range) >= stride ? element : scalarLayout('u32');
}
