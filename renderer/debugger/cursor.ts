// Where the debugger stands in a new trace.
import type { CaseResult } from '@core/record/record';
import { alignRows } from '@core/trace/alignment';
import { TraceComparison } from '@core/trace/differences';
import type { Trace } from '@core/trace/format';
import { rowOfLastWrite } from '@core/trace/memory';
import { NO_ROW } from '@core/trace/merge-logs';
import { Timeline } from '@core/trace/timeline';

export interface Cursor {
  row: number;
  /** Absent where the selected one stays. */
  invocation?: number;
}

/** At the write that was asked for; or else where it stood before; or else at the first difference. */
export function cursorIn(
  { traces = [] }: Pick<CaseResult, 'traces'>,
  earlier?: { trace: Trace; row: number },
): Cursor | undefined {
  const [timeline, expected] = traces.map((trace): Timeline | undefined => Timeline.of(trace));
  if (!timeline?.rows.length) return undefined;
  const { writer } = timeline.trace.request;
  const written = writer && rowOfLastWrite(timeline, writer.invocation, writer.variable, writer.scalar);
  if (writer && written !== undefined) return { row: written, invocation: writer.invocation };

  const nearestRow = (pairs: [number, number][], position: number): number =>
    pairs.slice(0, position + 1).findLast(([row]) => row !== NO_ROW)?.[0] ?? 0;
  if (earlier) {
    const pairs = alignRows(timeline, Timeline.of(earlier.trace));
    return {
      row: nearestRow(
        pairs,
        pairs.findIndex(([, row]) => row === earlier.row),
      ),
    };
  }
  const comparison = expected && new TraceComparison(timeline, expected);
  const difference = comparison?.findEarliest();
  return comparison && difference
    ? { row: nearestRow(comparison.pairs, difference.position), invocation: difference.invocation }
    : { row: 0 };
}
