import { ARITHMETIC_OPERATORS, OPERATIONS, SCOPES } from '../../oracles/arithmetic';
import { monoidOf } from '../../oracles/operators';
import { refuse } from '../../problem';
import { plural } from '../../wording';
import { fitOf } from '../fit';
import { type CatalogCase, type CatalogOptions, defineTest, type Suite, type Test } from '../suite';
import { arithmeticKernel, type Check, checkSchema, ELEMENT_TYPES, FULL_ELEMENTS } from './kernel';

const QUICK_ELEMENTS = 4096;
const QUICK_INVOCATIONS = 256;

const OPERATION_WORDS = {
  reduce: ['Reduce', 'all inputs of its'],
  'inclusive-scan': ['Inclusive scan', 'its own input and those before it in its'],
  'exclusive-scan': ['Exclusive scan', 'the inputs before its own in its'],
};

const FAILURE_MEANS = {
  subgroup:
    'A subgroup builtin or a shuffle gave a wrong value in code that never diverges, or the subgroup size is not one that WGSL allows.',
  workgroup:
    'If the subgroup cases pass, the fault is likely in barriers, workgroup memory or its atomics. A changed tail is a write out of place.',
};

function hasOperator({ scope, type }: Pick<Check, 'scope' | 'type'>, operator: Check['operator']): boolean {
  return operator === 'ballot'
    ? scope === 'workgroup' && type === 'u32'
    : monoidOf(operator, type) !== undefined;
}

function describe(check: Check): Omit<CatalogCase, 'id'> {
  const { scope, operation, operator, type, subgroup, size, items = size, elements } = check;
  const fail = (message: string): never => refuse(`arithmetic/${scope}-${operation}: ${message}`);
  if (!hasOperator(check, operator)) fail(`${type} has no "${operator}" at this scope.`);
  if (items > size) fail(`a workgroup of ${size} cannot take ${plural(items, 'item')}.`);
  if (items < size && scope === 'subgroup') fail('at this scope, every invocation has an item.');
  if (items > elements) fail(`${plural(elements, 'element')} do not fill one workgroup.`);

  const [verb, span] = OPERATION_WORDS[operation];
  const result = operator === 'ballot' ? 'count of odd values among' : `"${operator}" of`;
  return {
    title: `${verb} of ${type} with ${operator}, ${items < size ? `${items} items in ` : ''}workgroups of ${size}`,
    checks: `Each invocation gets the ${result} ${span} ${scope}, and the unused tail of the output stays untouched.`,
    failureMeans: FAILURE_MEANS[scope],
    kernel: () => arithmeticKernel(check),
    family: `${scope} scope, ${type}, ${subgroup ?? 'any'} lanes, workgroups of ${size}, ${elements} elements`,
  };
}

const tests: Record<string, Test> = Object.fromEntries(
  SCOPES.flatMap((scope) =>
    OPERATIONS.map((operation) => [
      `${scope}-${operation}`,
      defineTest(`arithmetic/${scope}-${operation}`, checkSchema, (parameters) =>
        describe({ ...parameters, scope, operation }),
      ),
    ]),
  ),
);

const countTo = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

/** The workgroup sizes for a type, and how many invocations are left without an item in each. */
function extentOf(
  type: Check['type'],
  lanes: number,
  invocations: number,
  full: boolean,
): { sizes: number[]; spares: number[] } {
  const most = Math.floor((full ? invocations : Math.min(invocations, QUICK_INVOCATIONS)) / lanes);
  if (full && type === 'u32')
    return { sizes: countTo(most).map((nth) => nth * lanes), spares: countTo(lanes).map((nth) => nth - 1) };
  const few = full || type === 'u32' ? [1, 3, most] : [3];
  return {
    sizes: [...new Set(few.map((nth) => Math.min(nth, most) * lanes))],
    spares: [0, 1, lanes - 1],
  };
}

/** The cases of a family follow each other, so that each pipeline is built once. */
function* sweep(options: CatalogOptions): Generator<CatalogCase> {
  const { subgroupSizes, controlsSize, invocations } = fitOf(options);
  const elements = options.full ? FULL_ELEMENTS : QUICK_ELEMENTS;
  // An adapter that chooses for itself gets the multiples of the least size that it might choose.
  for (const lanes of controlsSize ? subgroupSizes : subgroupSizes.slice(0, 1))
    for (const type of ELEMENT_TYPES) {
      const { sizes, spares } = extentOf(type, lanes, invocations, options.full);
      const shared = { type, subgroup: controlsSize ? lanes : undefined, elements };
      for (const scope of SCOPES)
        for (const size of sizes)
          for (const operator of ARITHMETIC_OPERATORS.filter((name) => hasOperator({ scope, type }, name)))
            for (const operation of OPERATIONS)
              for (const items of scope === 'subgroup' ? [undefined] : spares.map((spare) => size - spare))
                yield tests[`${scope}-${operation}`]({ ...shared, size, items, operator });
    }
}

export const arithmetic: Suite = {
  name: 'arithmetic',
  description: 'Reductions and scans over subgroups and workgroups, at every size and with every operator.',
  alsoCalled: 'prefix sum, reduction, subgroup, wave, warp',
  tests,
  cases: (options) => [...sweep(options)],
};
