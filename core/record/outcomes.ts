// From what a backend gave, or refused, to the parts of a record.
import type { GpuRun } from '../gpu/guarded-run';
import type { Memory } from '../gpu/session';
import type { Kernel } from '../kernel/kernel';
import type { Plan } from '../kernel/plan';
import { describeProblem, isError, type Problem, ProblemError, UnsupportedError } from '../problem';
import type { CaseResult, Output } from './record';

/** The `error` or `skip` that a refusal amounts to. Any other exception is thrown on. */
export function resultOfError(
  id: string,
  kernel: Kernel,
  error: unknown,
  warnings: Problem[] = [],
): CaseResult {
  if (!(error instanceof ProblemError)) throw error;
  const verdict = error instanceof UnsupportedError ? 'skip' : 'error';
  const [summary] = describeProblem(error.problems.find(isError) ?? error.problems[0]).split('\n');
  return { id, kernel, verdict, summary, problems: [...error.problems, ...warnings] };
}

export function outputOf(plan: Plan, initial: Memory, run: GpuRun): Output {
  return {
    instrumented: run.instrumented,
    clock: run.clock,
    wallNanoseconds: run.wallNanoseconds,
    passes: plan.passes.map(({ label, file, entry, workgroupSize, dispatch, repeat }, index) => ({
      label,
      file,
      entry: entry.name,
      workgroupSize,
      repeat,
      ...run.passes[index],
      dispatch: run.passes[index]?.dispatch ?? dispatch,
    })),
    buffers: plan.buffers.map(({ name, space, texture, layout, input, pass, mapping }) => ({
      name,
      space,
      ...(texture && { texture }),
      layout,
      input,
      pass,
      mapping,
      before: initial.get(name) ?? new Uint8Array(),
      after: run.memory.get(name),
    })),
  };
}
