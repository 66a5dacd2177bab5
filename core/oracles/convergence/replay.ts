import type { Lanes, SubgroupModel, Sum } from './model';

/** A sum that the GPU took with other lanes than the model did. */
export interface Regrouping {
  lane: number;
  sum: Sum;
  seen: Lanes;
}

export interface Replay {
  /** Each lane's four components, were every sum right for the lanes that really took part. */
  values: Map<number, number[]>;
  regroupings: Regrouping[];
}

function sumsOf(model: SubgroupModel, lane: number): Sum[] {
  return model.sums.filter(({ lanes }) => lanes.includes(lane));
}

function componentsOf(
  model: SubgroupModel,
  lane: number,
  totalOf: (sum: Sum, nth: number) => number,
): number[] {
  const components = model.start(lane);
  sumsOf(model, lane).forEach((sum, nth) => {
    for (const component of sum.into) components[component] += totalOf(sum, nth);
  });
  return components;
}

export function modelledValues(model: SubgroupModel, lane: number): number[] {
  return componentsOf(model, lane, ({ lanes, operand }) =>
    lanes.reduce((total, id) => total + operand(id), 0),
  );
}

/**
 * Takes the model's sums again, with the lanes that the ballots name. Undefined where no execution of the
 * scenario could have left those ballots.
 *
 * Lanes that take a sum together all record one ballot, in one order. So the nth time that a ballot occurs
 * in one lane's record is the same operation as the nth time that it occurs in another's.
 */
export function replay(model: SubgroupModel, ballots: Map<number, Lanes[]>): Replay | undefined {
  const operations = new Map<string, { total: number; absent: number }>();
  const taken = new Map<number, { total: number }[]>();
  const regroupings: Regrouping[] = [];

  for (const [lane, recorded] of ballots) {
    const sums = sumsOf(model, lane);
    if (recorded.length !== sums.length || recorded.some((seen) => !seen.includes(lane))) return undefined;
    const occurrences = new Map<string, number>();
    const own = recorded.map((seen, nth) => {
      const ballot = seen.join();
      occurrences.set(ballot, (occurrences.get(ballot) ?? 0) + 1);
      const key = `${ballot}#${occurrences.get(ballot)}`;
      const operation = operations.get(key) ?? { total: 0, absent: seen.length };
      operations.set(key, operation);
      operation.total += sums[nth].operand(lane);
      operation.absent--;
      if (ballot !== sums[nth].lanes.join()) regroupings.push({ lane, sum: sums[nth], seen });
      return operation;
    });
    taken.set(lane, own);
  }

  if ([...operations.values()].some(({ absent }) => absent !== 0)) return undefined;
  if (regroupings.some(({ sum }) => sum.together === 'always')) return undefined;
  const values = new Map(
    Array.from(taken, ([lane, own]) => [lane, componentsOf(model, lane, (_, nth) => own[nth].total)]),
  );
  return { values, regroupings };
}
