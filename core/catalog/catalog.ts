import { refuse } from '../problem';
import { convergence } from './convergence/cases';
import type { CatalogCase, CatalogOptions, Suite } from './suite';

export const SUITES: Suite[] = [convergence];

/** A query is the start of an id, in which `*` stands for any text. */
export function matchesQuery(id: string, query: string): boolean {
  const [start, ...parts] = query.split('*');
  let at = id.startsWith(start) ? start.length : -1;
  for (const part of parts) {
    const found = at < 0 ? -1 : id.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0;
}

/** The cases that match any of the queries, or all of them if there is no query. */
export function selectCases(queries: string[], options: CatalogOptions): CatalogCase[] {
  const all = SUITES.flatMap((suite) => suite.cases(options));
  for (const query of queries) {
    if (all.some(({ id }) => matchesQuery(id, query))) continue;
    refuse(
      `No catalog case matches "${query}". The suites are: ${SUITES.map(({ name }) => name).join(', ')}.`,
    );
  }
  return all.filter(({ id }) => queries.length === 0 || queries.some((query) => matchesQuery(id, query)));
}

/** Of `count` shards, the one numbered `index`, from 1. Dealing cases in turn spreads the slow ones. */
export function shardOf<Item>(items: Item[], { index, count }: { index: number; count: number }): Item[] {
  return items.filter((_, position) => position % count === index - 1);
}
