import { Mark } from '@core/oracles/comparison';
import type { Problem } from '@core/problem';
import type { CaseResult } from '@core/run/record';
import type { Invocation } from '@core/trace/invocations';

/** What the user is looking at. The editor, the problems and every view share one. */
export interface Selection {
  buffer?: string;
  scalar?: number;
  /** Set by itself for an invocation that owns no element. Otherwise it follows from the scalar. */
  invocation?: Invocation;
  /** The pass of an invocation that was selected without a buffer. */
  pass?: number;
}

/** What a problem links to in the output, if anything. */
export function selectionOf({ cell, invocation }: Problem): Selection | undefined {
  if (cell || !invocation) return cell;
  const { pass, workgroup, localIndex } = invocation;
  return { pass, invocation: { workgroup, localIndex } };
}

/** Where to look in a new result: at its first wrong value, unless `current` is on one or there is none. */
export function selectionIn(
  { output, problems }: Pick<CaseResult, 'output' | 'problems'>,
  current: Selection = {},
): Selection {
  const marks = output?.buffers.find(({ name }) => name === current.buffer)?.marks;
  if (marks?.[current.scalar ?? -1] === Mark.wrong) return current;
  return problems.map(selectionOf).find(Boolean) ?? current;
}
