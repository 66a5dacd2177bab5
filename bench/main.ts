// `npm run bench -- NAME...` runs those groups, and with no name, all of them. It exits with 1 on a missed goal.
import { unknownName } from '@core/wording';
import type { Benchmark, Row } from './measure';

const GROUPS: Record<string, () => Promise<{ default: Benchmark }>> = {
  scan: () => import('./scan'),
  sweep: () => import('./sweep'),
  litmus: () => import('./litmus'),
  tracing: () => import('./tracing'),
  reference: () => import('./reference'),
  scaling: () => import('./scaling'),
  window: () => import('./window'),
};

function describe({ what, measured, baseline, ratio, goal }: Row): string {
  const isMet = !goal || ('least' in goal ? ratio >= goal.least : ratio <= goal.most);
  const bound = goal && ('least' in goal ? `at least ${goal.least}` : `at most ${goal.most}`);
  if (!isMet) process.exitCode = 1;
  return `${what}: ${measured} against ${baseline}, ${Number(ratio.toPrecision(3))}×${bound ? ` (${bound}: ${isMet ? 'met' : 'MISSED'})` : ''}`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
for (const name of names) {
  if (!Object.hasOwn(GROUPS, name)) throw new Error(unknownName('group', name, Object.keys(GROUPS)));
  const { default: benchmark } = await GROUPS[name]();
  for await (const row of benchmark()) console.log(describe(row));
}
// Dawn would keep the process alive.
process.exit();
