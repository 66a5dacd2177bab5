// A GPU's run, held against the reference at the subgroup size and lane mapping that the GPU used.
import { Scalars } from '../../data/scalars';
import type { Gpu } from '../../gpu/device';
import { chooseSubgroupSize } from '../../gpu/subgroup-size';
import type { Kernel } from '../../kernel/kernel';
import type { Plan } from '../../kernel/plan';
import { Mark } from '../../oracles/comparison';
import { type Problem, ProblemError, refuse } from '../../problem';
import { volume } from '../../schema';
import { formatCount } from '../../wording';
import type { CaseResult, Output } from '../record';
import { runKernel, type RunOptions } from '../run-kernel';
import { differingScalars } from './agreement';
import { withReferenceVerdict } from './both-verdict';
import { type Difference, explain } from './explain';
import { DEFAULT_SUBGROUP_SIZE, planForReference, seesSubgroups } from './prepare';
import { Trial, type Watching } from './trial';

/** Past either of these the reference is left out, unless it is forced. */
export const COMPARISON_LIMITS = { invocations: 2 ** 24, seconds: 20 } as const;

/** Before this, the pace of a run says more about compiling it than about its length. */
const SECONDS_TO_FIND_PACE = 1;

export interface BothOptions extends RunOptions {
  /** Run the reference however large the dispatch is. */
  force?: boolean;
}

export async function runOnBoth(
  gpu: Gpu,
  id: string,
  kernel: Kernel,
  options: BothOptions = {},
): Promise<CaseResult> {
  const result = await runKernel(gpu, id, kernel, options);
  if (!result.output) return result;
  return compareWithReference(result, {
    ...options,
    plannedSize: chooseSubgroupSize(gpu.adapter, kernel.setup),
  });
}

/**
 * Gives the values that the setup states nothing about the reference's as their expected ones. Where the
 * reference cannot do that, the result is the GPU's with a note of the kind `too-large` or `not-compared`.
 */
export async function compareWithReference(
  result: CaseResult,
  options: BothOptions & { plannedSize?: number } = {},
): Promise<CaseResult> {
  const { id, kernel, output } = result;
  const isMeasured = kernel.setup.benchmark !== undefined || kernel.setup.iterations !== undefined;
  if (!output || isMeasured || (result.verdict === 'pass' && isAllStated(output))) return result;

  try {
    const plan = planForReference(kernel, options.plannedSize);
    if (!options.force) requireFewInvocations(plan);
    const recorded = output.passes.map(({ lanes }) => lanes);
    if (
      seesSubgroups(plan) &&
      plan.passes.some(({ dispatch }, pass) => volume(dispatch) > 0 && !recorded[pass])
    )
      refuse('The lanes that the GPU used could not be recorded.');
    const initial = new Map(output.buffers.map(({ name, before }) => [name, before]));
    const conditions = { subgroupSize: DEFAULT_SUBGROUP_SIZE, mapping: { recorded } };
    const trial = new Trial(kernel, plan, initial, conditions, watchingOf(id, options));

    const { memory } = await trial.run();
    const differences = output.buffers.flatMap(({ name, layout, after }): Difference[] => {
      const bytes = memory.get(name);
      if (!after || !bytes) return [];
      const [actual, expected] = [new Scalars(layout, after), new Scalars(layout, bytes)];
      return [{ buffer: name, actual, expected, scalars: differingScalars(actual, expected) }];
    });
    const differing = differences.filter(({ scalars }) => scalars.length > 0);
    const needsExplaining = differing.length > 0 || result.verdict === 'fail';
    const explanation = needsExplaining
      ? await explain(trial, differing)
      : { excuses: [], unexplained: [], findings: [] };
    return withReferenceVerdict({ ...result, output }, differences, explanation);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...result, problems: [...result.problems, describeOmission(error.problems[0])] };
  }
}

function isAllStated({ buffers }: Output): boolean {
  return buffers.every(({ after, marks }) => !after || (marks && !marks.includes(Mark.unchecked)));
}

function requireFewInvocations({ passes, rounds }: Plan): void {
  const invocations =
    rounds *
    passes.reduce(
      (total, pass) => total + pass.repeat * volume(pass.dispatch) * volume(pass.workgroupSize),
      0,
    );
  if (invocations <= COMPARISON_LIMITS.invocations) return;
  refuse(
    `${formatCount(invocations)} invocations are more than the ${formatCount(COMPARISON_LIMITS.invocations)} that it runs unasked.`,
    { kind: 'too-large' },
  );
}

/** Gives up on a run as soon as its pace shows that it would take too long. */
function watchingOf(id: string, { signal, onProgress, force }: BothOptions): Watching {
  let started = performance.now();
  let doneBefore = 0;
  return {
    signal,
    onProgress(done, total): void {
      onProgress?.({ id, done, total });
      // A count that falls is that of the next run.
      if (done < doneBefore) started = performance.now();
      doneBefore = done;
      const elapsed = (performance.now() - started) / 1000;
      const seconds = (elapsed * total) / Math.min(done + 1, total);
      if (force || elapsed < SECONDS_TO_FIND_PACE || seconds <= COMPARISON_LIMITS.seconds) return;
      refuse(`It would take ${formatCount(Math.round(seconds))} s or more.`, { kind: 'too-large' });
    },
  };
}

function describeOmission({ kind, message, place }: Problem): Problem {
  const opening = 'The GPU was not compared with the reference';
  if (kind === 'too-large')
    return { severity: 'info', kind, message: `${opening}: the dispatch is too large. ${message}` };
  return {
    severity: kind === 'runaway-loop' ? 'warning' : 'info',
    kind: 'not-compared',
    message: `${opening}. ${message}`,
    place,
  };
}
