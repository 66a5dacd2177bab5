// What a result must say of how it came about, lest it be taken for more than it is.
import { planForReference, subgroupSizeFor } from '../backend/prepare';
import { requireModestSize } from '../judge/comparison-limits';
import { nameDispatch } from '../kernel/schedule';
import { isMeasured } from '../kernel/setup';
import { type Problem, ProblemError } from '../problem';
import type { CaseResult } from '../record/record';
import type { RunRequest } from '../record/request';
import { isBad } from '../verdict';

/** For a run whose checks were left out or cut short. */
export function notChecked(result: CaseResult): CaseResult {
  if (!result.output || isBad(result.verdict)) return result;
  return { ...result, summary: `${result.summary} Not checked for races and other faults.` };
}

/** Whether the reference should run a kernel that the GPU has skipped. */
export function canStandIn({ task, on, force }: RunRequest, { verdict, kernel }: CaseResult): boolean {
  if (verdict !== 'skip' || on !== 'auto' || task === 'catalog' || isMeasured(kernel.setup)) return false;
  try {
    if (!force) requireModestSize(planForReference(kernel, subgroupSizeFor(kernel.setup)));
    return true;
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}

/** The reference's result in place of the GPU's `skipped`, unless it could not run the kernel either. */
export function asStandIn(result: CaseResult, skipped: CaseResult): CaseResult {
  if (result.verdict === 'skip' || result.problems.some(({ kind }) => kind === 'unrunnable')) return skipped;
  const [{ message, place }] = skipped.problems;
  const note: Problem = {
    severity: 'warning',
    kind: 'ran-on-reference',
    message: `The GPU did not run this kernel, so the CPU reference did. ${message}`,
    place,
  };
  return {
    ...result,
    summary: `${result.summary} It ran on the reference alone, as this adapter cannot run it.`,
    problems: [...result.problems, note],
  };
}

/** Where a run has several dispatches, each problem that arose in one says in which. */
export function withDispatchNames(result: CaseResult): CaseResult {
  let { summary } = result;
  const problems = result.problems.map((problem) => {
    const name = problem.invocation && nameDispatch(result.kernel.setup, problem.invocation);
    if (!name) return problem;
    const message = `${problem.message} ${(problem.count ?? 1) > 1 ? 'First seen' : 'Seen'} in ${name}.`;
    if (result.summary.includes(problem.message))
      summary = result.summary.replace(problem.message, () => message);
    return { ...problem, message };
  });
  return { ...result, summary, problems };
}
