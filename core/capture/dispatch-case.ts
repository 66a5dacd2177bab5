// A recorded dispatch as a case that has yet to be judged. What the program's GPU wrote is its output.
import { isFloat, kindsIn, Scalars } from '../data/scalars';
import { offeredSubgroupSizes } from '../gpu/subgroup-size';
import { initialMemoryOf } from '../kernel/plan';
import { messageOf, ProblemError } from '../problem';
import type { CapturedDispatch } from '../record/capture';
import { outputOf, resultOfError } from '../record/outcomes';
import type { Output, Performed } from '../record/record';
import { contentsAfter, kernelOfDispatch, unreadKernelOf } from './dispatch-kernel';
import type { RecordedDispatch } from './intake';

export type DispatchCase = Performed & { dispatch: CapturedDispatch };

export const NOT_YET_CHECKED = 'It was recorded, and not checked.';

export function caseOfDispatch(recorded: RecordedDispatch): DispatchCase {
  try {
    const { kernel, plan, bindings, approximations } = kernelOfDispatch(recorded);
    const initial = initialMemoryOf(plan);
    const written = plan.buffers.flatMap(({ name, texture, writable }) => {
      const [binding, before] = [bindings.get(name), initial.get(name)];
      const after = writable && binding && before && contentsAfter(binding, before.length, texture);
      return after ? [[name, after] as const] : [];
    });
    const output = outputOf(plan, initial, {
      memory: new Map(written),
      passes: [],
      instrumented: false,
      problems: [],
    });
    const { id, request, dispatch } = factsOf(recorded);
    return {
      id,
      request,
      kernel,
      verdict: 'unchecked',
      summary: NOT_YET_CHECKED,
      problems: approximations,
      output,
      dispatch: {
        ...dispatch,
        workgroupSize: plan.passes[0].workgroupSize,
        bindings: Array.from(bindings, ([name, { group, binding, origins }]) => ({
          name,
          group,
          binding,
          origins,
        })),
        nan: firstNanIn(output),
      },
    };
  } catch (error) {
    return failedCaseOf(recorded, error);
  }
}

/** One dispatch must not end a capture, so even a fault of Lanescope's own becomes its verdict. */
export function failedCaseOf(recorded: RecordedDispatch, error: unknown): DispatchCase {
  const facts = factsOf(recorded);
  const refusal =
    error instanceof ProblemError
      ? error
      : new ProblemError([
          { severity: 'error', message: `Lanescope could not check this dispatch: ${messageOf(error)}` },
        ]);
  const result = { ...resultOfError(facts.id, unreadKernelOf(recorded), refusal), ...facts };
  if (result.problems[0].kind !== 'not-recorded') return result;
  return { ...result, verdict: 'unchecked', problems: [{ ...result.problems[0], severity: 'warning' }] };
}

function factsOf(recorded: RecordedDispatch): Pick<DispatchCase, 'id' | 'request' | 'dispatch'> {
  const { number, kernel, labels, workgroups, isIndirect, adapter } = recorded;
  const subgroupSizes = offeredSubgroupSizes(adapter);
  return {
    id: `#${number} ${kernel.name}`,
    request: { task: 'run', on: 'auto' },
    dispatch: {
      number,
      kernel: kernel.name,
      entry: kernel.entry,
      labels,
      workgroups,
      isIndirect,
      subgroupSizes,
      bindings: [],
    },
  };
}

function firstNanIn({ buffers }: Output): CapturedDispatch['nan'] {
  for (const { name, layout, before, after } of buffers) {
    if (!after || after === before || !kindsIn(layout).some(isFloat)) continue;
    const [was, is] = [new Scalars(layout, before), new Scalars(layout, after)];
    for (let scalar = 0; scalar < is.length; scalar++)
      if (Number.isNaN(is.get(scalar)) && !Number.isNaN(was.get(scalar))) return { buffer: name, scalar };
  }
  return undefined;
}
