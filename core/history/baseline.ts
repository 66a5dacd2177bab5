// Chooses the run to compare with, where the user names only one.
import type { TrendPoint } from './history';
import type { Scope } from './scope';

type Point = Pick<TrendPoint, 'createdAt' | 'device' | 'isRerun' | 'scope' | 'measure'>;

/** Takes the latest earlier run of the same kind of work, on the same adapter if any was. */
export function runBefore<Candidate extends Point>(own: Point, others: Candidate[]): Candidate | undefined {
  const earlier = others
    .filter((other) => other.createdAt < own.createdAt && workOf(other) === workOf(own))
    // A rerun has old sources, so it is not what the files did before.
    .filter(({ isRerun }) => own.isRerun || !isRerun)
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  return earlier.find(({ device }) => device === own.device) ?? earlier.at(0);
}

/** A case of the catalog has no scope. */
export function workOf({ scope, measure }: Pick<Point, 'scope' | 'measure'>): Scope['work'] {
  return scope?.work ?? (measure?.spread ? 'bench' : 'run');
}
