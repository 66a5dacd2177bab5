// What it takes to run a case again.
import type { TraceRequest } from '../trace/format';
import type { CaseResult } from '../record/record';

export interface Recipe extends Pick<CaseResult, 'id' | 'kernel' | 'ranOn'> {
  tracing?: Tracing;
}

export type Tracing = TraceRequest & { withReference: boolean };

/** What a case's traces were asked for with. The store keeps this even after it has dropped them. */
export function tracingOf({ traces = [] }: Pick<CaseResult, 'traces'>): Tracing | undefined {
  return traces.length > 0 ? { ...traces[0].request, withReference: traces.length > 1 } : undefined;
}
