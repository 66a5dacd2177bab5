// One buffer of a run, scalar by scalar. Nothing here looks at all of it unless asked to search.
import { formatBits, formatValue, type NumberFormat } from '@core/data/format';
import { isFloat, Scalars, slotAt } from '@core/data/scalars';
import { elementHolding, mainSeriesOf, type Series } from '@core/data/series';
import { Mark } from '@core/oracles/comparison';
import type { BufferRecord, PassRecord } from '@core/record/record';
import { type ElementMapping, type Invocation, ownerOf } from '@core/trace/invocations';

export const MODES = ['actual', 'expected', 'difference', 'before'] as const;
export type Mode = (typeof MODES)[number];

export const SEARCHES = [
  'mismatch',
  'NaN or infinity',
  'change since last run',
  'unchanged element',
] as const;
export type Search = (typeof SEARCHES)[number];

const SAMPLED_SCALARS = 2048;

export class BufferReading {
  readonly series: Series;
  readonly actual: Scalars;
  private readonly before: Scalars;
  private readonly expected: Scalars | undefined;
  /** The same buffer after the run before this one. */
  private readonly previous: Scalars | undefined;

  constructor(
    readonly buffer: BufferRecord,
    readonly pass: PassRecord,
    readonly mapping: ElementMapping,
    previous?: BufferRecord,
  ) {
    const { layout, before, after = before, expected } = buffer;
    this.series = mainSeriesOf(layout);
    this.actual = new Scalars(layout, after);
    this.before = new Scalars(layout, before);
    this.expected = expected && new Scalars(layout, expected);
    const isComparable = previous && JSON.stringify(previous.layout) === JSON.stringify(layout);
    this.previous = isComparable ? new Scalars(layout, previous.after ?? previous.before) : undefined;
  }

  get hasPrevious(): boolean {
    return this.previous !== undefined;
  }

  markAt(scalar: number): number {
    return this.buffer.marks?.[scalar] ?? Mark.unchecked;
  }

  /** Whether the kernel could have written it, and it holds what it started with. */
  isUnchanged(scalar: number): boolean {
    return this.buffer.after !== undefined && this.actual.bitsAt(scalar) === this.before.bitsAt(scalar);
  }

  differsFromPrevious(scalar: number): boolean {
    return this.previous !== undefined && this.actual.bitsAt(scalar) !== this.previous.bitsAt(scalar);
  }

  valueAt(scalar: number, mode: Mode): number | undefined {
    if (mode !== 'difference') return this.scalarsOf(scalar, mode)?.get(scalar);
    const expected = this.valueAt(scalar, 'expected');
    return expected === undefined ? undefined : this.actual.get(scalar) - expected;
  }

  /** Empty where there is no such value. In hex and binary, a difference is the bits that differ. */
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

  /** The next scalar of that kind after `from`, going round the end. */
  find(search: Search, from: number, step: 1 | -1): number | undefined {
    const tests: Record<Search, (scalar: number) => boolean> = {
      mismatch: (scalar) => this.markAt(scalar) >= Mark.allowed,
      'NaN or infinity': (scalar) => !Number.isFinite(this.actual.get(scalar)),
      'change since last run': (scalar) => this.differsFromPrevious(scalar),
      'unchanged element': (scalar) => this.isUnchanged(scalar),
    };
    const [test, { length }] = [tests[search], this.actual];
    for (let taken = 1; taken <= length; taken++) {
      const scalar = (from + step * taken + 2 * length) % length;
      if (test(scalar)) return scalar;
    }
    return undefined;
  }

  /** Scalars from all over the buffer, enough to size columns and scale colours by. */
  sample(): number[] {
    const { length } = this.actual;
    const count = Math.min(length, SAMPLED_SCALARS);
    // The golden ratio keeps the steps from falling in with the stride of a struct.
    const scattered = (index: number): number => Math.floor(((index * 0.6180339887) % 1) * length);
    const first = Array.from({ length: count }, (_, index) => index);
    return count === length ? first : [...first, ...first.map(scattered), length - 1];
  }

  private scalarsOf(scalar: number, mode: Exclude<Mode, 'difference'> | 'previous'): Scalars | undefined {
    return mode === 'expected' && this.markAt(scalar) === Mark.unchecked ? undefined : this[mode];
  }
}
