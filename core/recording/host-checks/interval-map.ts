import type { Range } from '../../analysis/accesses';
import { partitionPoint } from '../../collections';

export interface Interval<Value> extends Range {
  value: Value;
}

/** Maps ranges of addresses to values. Setting a range replaces whatever it overlaps. */
export class IntervalMap<Value> {
  /** The intervals are sorted, and do not overlap. They lie in chunks, so that an insertion moves only a few. */
  private readonly chunks: Interval<Value>[][] = [];

  constructor(private readonly mostInChunk = 256) {}

  /** Gives the first `most` intervals that overlap the range, cut to fit it. */
  within(range: Range, most = Infinity): Interval<Value>[] {
    const found: Interval<Value>[] = [];
    if (sizeOf(range) === 0) return found;
    for (let at = this.chunkPast(range.start); at < this.chunks.length; at++) {
      const chunk = this.chunks[at];
      for (let index = firstPast(chunk, range.start); index < chunk.length; index++) {
        if (chunk[index].start >= range.end || found.length === most) return found;
        const { start, end } = overlapOf(chunk[index], range);
        found.push({ start, end, value: chunk[index].value });
      }
    }
    return found;
  }

  /** Gives the parts of the range that have no value. */
  gapsIn(range: Range): Range[] {
    const gaps: Range[] = [];
    let start = range.start;
    for (const next of [...this.within(range), { start: range.end, end: range.end }]) {
      if (start < next.start) gaps.push({ start, end: next.start });
      start = next.end;
    }
    return gaps;
  }

  /** Gives the last interval before an address that has no value, or failing that, the first after it. */
  beside(address: number): Interval<Value> | undefined {
    const at = this.chunkPast(address);
    const near = this.chunks.slice(Math.max(at - 1, 0), at + 1).flat();
    return near.at(Math.max(firstPast(near, address) - 1, 0));
  }

  /** Without a value, it clears the range. */
  set({ start, end }: Range, value?: Value): void {
    if (start >= end) return;
    const { chunks } = this;
    const from = Math.max(Math.min(this.chunkPast(start), chunks.length - 1), 0);
    const touched = chunks.slice(from, this.chunkPast(end) + 1);
    const intervals = touched.length === 1 ? touched[0] : touched.flat();

    const first = firstPast(intervals, start);
    const past = partitionPoint(intervals, (interval) => interval.start < end);
    const pieces: Interval<Value>[] = value === undefined ? [] : [{ start, end, value }];
    if (past > first && intervals[first].start < start) pieces.unshift({ ...intervals[first], end: start });
    if (past > first && intervals[past - 1].end > end) pieces.push({ ...intervals[past - 1], start: end });
    intervals.splice(first, past - first, ...pieces);

    const rest = intervals.length > this.mostInChunk ? intervals.splice(intervals.length >> 1) : [];
    chunks.splice(from, touched.length, ...[intervals, rest].filter(({ length }) => length > 0));
  }

  private chunkPast(address: number): number {
    return partitionPoint(this.chunks, (chunk) => chunk[chunk.length - 1].end <= address);
  }
}

/** Gives the position of the first of some sorted ranges that ends after an address. */
function firstPast(ranges: Range[], address: number): number {
  return partitionPoint(ranges, ({ end }) => end <= address);
}

export function overlapOf(a: Range, b: Range): Range {
  return { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) };
}

export function sizeOf({ start, end }: Range): number {
  return Math.max(end - start, 0);
}

export function shifted({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

/** Says whether any of some sorted ranges overlaps `range`. */
export function touches(ranges: Range[], range: Range): boolean {
  const next = ranges.at(firstPast(ranges, range.start));
  return next !== undefined && next.start < range.end;
}

export function rangeOf({ offset, size }: { offset: number; size: number }): Range {
  return { start: offset, end: offset + size };
}
