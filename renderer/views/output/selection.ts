import { Mark } from '@core/oracles/comparison';
import type { CaseResult } from '@core/run/record';
import type { Invocation } from '@core/trace/invocations';

/** What the user is looking at. The editor, the problems and every view share one. */
export interface Selection {
  buffer?: string;
  scalar?: number;
  /** Set by itself for an invocation that owns no element. Otherwise it follows from the scalar. */
  invocation?: Invocation;
}

/** Where to look in a new result: at its first wrong value, unless `current` is on one or there is none. */
export function selectionIn(
  { output, problems }: Pick<CaseResult, 'output' | 'problems'>,
  current: Selection = {},
): Selection {
  const marks = output?.buffers.find(({ name }) => name === current.buffer)?.marks;
  if (marks?.[current.scalar ?? -1] === Mark.wrong) return current;
  return problems.find(({ cell }) => cell)?.cell ?? current;
}
