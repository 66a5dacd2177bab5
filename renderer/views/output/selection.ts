import type { Invocation } from '@core/trace/invocations';

/** What the user is looking at. The editor, the problems and every view share one. */
export interface Selection {
  buffer?: string;
  scalar?: number;
  /** Set by itself for an invocation that owns no element. Otherwise it follows from the scalar. */
  invocation?: Invocation;
}
