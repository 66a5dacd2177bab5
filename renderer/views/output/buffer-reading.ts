// Reads one buffer of a run, scalar by scalar. Only a search visits all of it.
import { formatBits, formatValue, type NumberFormat } from '@core/data/format';
import { isFloat, Scalars, slotAt } from '@core/data/scalars';
import { elementHolding, mainSeriesOf, type Series } from '@core/data/series';
import type { BufferRecord, PassRecord } from '@core/record/record';
import { type Layout, ValueStatus } from '@core/surface/window';
import { type ElementMapping, type Invocation, ownerOf } from '@core/trace/invocations';
import { formatCount, plural } from '@core/wording';

export const MODES = ['actual', 'expected', 'difference', 'before'] as const;
export type Mode = (typeof MODES)[number];

export const SEARCHES = [
  'mismatch',
  'NaN or infinity',
  'change since last run',
  'unchanged element',
] as const;
export type Search = (typeof SEARCHES)[number];

/** What the values are held against: the last run of a tab, or the other side of a comparison. */
export type OtherRun = 'last run' | 'earlier run' | 'later run';

const SAMPLED_SCALARS = 2048;

export class BufferReading {
  readonly series: Series;
  readonly actual: Scalars;
  private readonly before: Scalars;
  private readonly expected: Scalars | undefined;
  /** This is the same buffer after the previous run. */
  private readonly previous: Scalars | undefined;

  constructor(
    readonly buffer: BufferRecord,
    readonly pass: PassRecord,
    readonly mapping: ElementMapping,
    private readonly earlier?: BufferRecord,
    readonly otherRun: OtherRun = 'last run',
  ) {
    const { layout, before, after = before, expected } = buffer;
    this.series = mainSeriesOf(layout);
    this.actual = new Scalars(layout, after);
    this.before = new Scalars(layout, before);
    this.expected = expected && new Scalars(layout, expected);
    const isComparable = earlier && shapeOf(earlier.layout) === shapeOf(layout);
    this.previous = isComparable ? new Scalars(earlier.layout, earlier.after ?? earlier.before) : undefined;
  }

  get hasPrevious(): boolean {
    return this.previous !== undefined;
  }

  labelOf(search: Search): string {
    const isComparison = search === 'change since last run' && this.otherRun !== 'last run';
    return isComparison ? `difference from the ${this.otherRun}` : search;
  }

  statusAt(scalar: number): number {
    return this.buffer.marks?.[scalar] ?? ValueStatus.unchecked;
  }

  /** Tells whether a scalar that the kernel could have written still holds its first value. */
  isUnchanged(scalar: number): boolean {
    return this.buffer.after !== undefined && this.actual.bitsAt(scalar) === this.before.bitsAt(scalar);
  }

  differsFromPrevious(scalar: number): boolean {
    const { actual, previous } = this;
    return (
      previous !== undefined &&
      (scalar >= previous.length || actual.bitsAt(scalar) !== previous.bitsAt(scalar))
    );
  }

  /** Says why the values cannot all be compared with the last run's, if they cannot. */
  get reshaping(): string | undefined {
    const { buffer, earlier, previous, actual, otherRun } = this;
    if (!earlier)
      return `${buffer.name} has no ${otherRun === 'later run' ? otherRun : 'earlier run'} to be compared with.`;
    if (!previous)
      return `${buffer.name} was of another type in the ${otherRun}, so its values are not compared.`;
    if (previous.length <= actual.length) return undefined;
    return `${buffer.name} has ${plural(actual.length, 'value')}, and had ${formatCount(previous.length)} in the ${otherRun}.`;
  }

  valueAt(scalar: number, mode: Mode): number | undefined {
    if (mode !== 'difference') return this.scalarsOf(scalar, mode)?.get(scalar);
    const expected = this.valueAt(scalar, 'expected');
    return expected === undefined ? undefined : this.actual.get(scalar) - expected;
  }

  /** The text is empty where there is no such value. In hex and binary, a difference is the bits that differ. */
  textAt(scalar: number, mode: Mode | 'previous', format: NumberFormat): string {
    const kind = this.actual.kindAt(scalar);
    const scalars = this.scalarsOf(scalar, mode === 'difference' ? 'expected' : mode);
    if (!scalars) return '';
    if (mode !== 'difference') return formatBits(scalars.bitsAt(scalar), kind, format);
    if (format === 'hex' || format === 'binary') {
      return formatBits((scalars.bitsAt(scalar) ^ this.actual.bitsAt(scalar)) >>> 0, kind, format);
    }
    const difference = this.actual.get(scalar) - scalars.get(scalar);
    const text = isFloat(kind) ? formatValue(Math.fround(difference), 'f32') : String(difference);
    return difference > 0 ? `+${text}` : text;
  }

  nameOf(scalar: number): string {
    return this.buffer.name + slotAt(this.buffer.layout, scalar).path;
  }

  ownerOf(scalar: number): (Invocation & { nth: number }) | undefined {
    const element = elementHolding(this.series, scalar);
    const isMapped = this.series.dimensions.length > 0 && element >= 0 && element < this.series.count;
    return isMapped ? ownerOf(this.pass, this.mapping, element) : undefined;
  }

  /** Finds the next scalar of that kind after `from`, which defaults to the start or the end. */
  find(search: Search, step: 1 | -1, from: number = step > 0 ? -1 : this.actual.length): number | undefined {
    const tests: Record<Search, (scalar: number) => boolean> = {
      mismatch: (scalar) => this.statusAt(scalar) >= ValueStatus.allowed,
      'NaN or infinity': (scalar) => !Number.isFinite(this.actual.get(scalar)),
      'change since last run': (scalar) => this.differsFromPrevious(scalar),
      'unchanged element': (scalar) => this.isUnchanged(scalar),
    };
    const test = tests[search];
    const { length } = this.actual;
    for (let scalar = from + step; scalar >= 0 && scalar < length; scalar += step)
      if (test(scalar)) return scalar;
    return undefined;
  }

  /** Picks scalars from all over the buffer, enough to size columns and scale colours by. */
  sample(): number[] {
    const { length } = this.actual;
    const count = Math.min(length, SAMPLED_SCALARS);
    // The golden ratio keeps the steps from aliasing with the stride of a struct.
    const scattered = (index: number): number => Math.floor(((index * 0.6180339887) % 1) * length);
    const first = Array.from({ length: count }, (_, index) => index);
    return count === length ? first : [...first, ...first.map(scattered), length - 1];
  }

  private scalarsOf(scalar: number, mode: Exclude<Mode, 'difference'> | 'previous'): Scalars | undefined {
    const isAbsent =
      mode === 'expected'
        ? this.statusAt(scalar) === ValueStatus.unchecked
        : scalar >= (this[mode]?.length ?? 0);
    return isAbsent ? undefined : this[mode];
  }
}

/** These keys fix an order, which a layout from the store may not have kept. */
const SHAPE_KEYS = ['kind', 'scalar', 'name', 'size', 'offset', 'members', 'layout', 'element', 'stride'];

/** Gives a key that is equal for two buffers that differ in length alone. */
function shapeOf(layout: Layout): string {
  const { element, offset, stride } = mainSeriesOf(layout);
  return JSON.stringify([element, offset, stride], SHAPE_KEYS);
}
