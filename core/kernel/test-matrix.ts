// A setup that lists values to sweep stands for one test at each combination of them.
import { LIMITS } from '../limits';
import { refuse } from '../problem';
import { formatCount } from '../wording';
import type { Setup } from './setup';

export interface TestVariant {
  /** For its id: `?TILE=8&elements=100`. Empty if nothing is swept. */
  query: string;
  setup: Setup;
}

interface Choice {
  label: string;
  apply(setup: Setup): Setup;
}

function axesOf({
  overrides = {},
  defines = {},
  elements,
  fill,
  subgroupSize,
}: NonNullable<Setup['sweep']>): Choice[][] {
  const axis = <Value extends string | number | boolean>(
    name: string,
    values: Value[] = [],
    change: (value: Value, setup: Setup) => Setup,
  ): Choice[] =>
    [...new Set(values)].map((value) => ({
      label: `${name}=${value}`,
      apply: (setup) => ({ ...setup, ...change(value, setup) }),
    }));
  return [
    ...Object.entries(overrides).map(([name, values]) =>
      axis(name, values, (value, setup) => ({ overrides: { ...setup.overrides, [name]: value } })),
    ),
    ...Object.entries(defines).map(([name, values]) =>
      axis(name, values, (value, setup) => ({ defines: { ...setup.defines, [name]: value } })),
    ),
    axis('elements', elements, (value) => ({ elements: value })),
    axis('fill', fill, (value) => ({ fill: value })),
    axis('subgroupSize', subgroupSize, (value) => ({ subgroupSize: value })),
  ].filter((choices) => choices.length > 0);
}

export function testVariantsOf({ sweep = {}, ...fixed }: Setup): TestVariant[] {
  const axes = axesOf(sweep);
  const total = axes.reduce((product, { length }) => product * length, 1);
  if (total > LIMITS.testVariants) {
    refuse(
      `This sweep has ${formatCount(total)} combinations, and the limit is ${formatCount(LIMITS.testVariants)}.`,
      {
        setupPath: ['sweep'],
      },
    );
  }
  return axes.reduce<TestVariant[]>(
    (points, choices) =>
      points.flatMap(({ query, setup }) =>
        choices.map((choice) => ({
          query: `${query}${query ? '&' : '?'}${choice.label}`,
          setup: choice.apply(setup),
        })),
      ),
    [{ query: '', setup: fixed }],
  );
}
