// A GPU's run, held against the reference at the subgroup size and lane mapping that the GPU used.
import { Scalars } from '../data/scalars';
import { type Plan, withDispatches } from '../kernel/plan';
import { isMeasured } from '../kernel/setup';
import { Mark } from '../oracles/comparison';
import { type Problem, ProblemError, refuse } from '../problem';
import type { ReferenceRun } from '../reference/execute';
import type { Sample } from '../reference/sample';
import { volume } from '../schema';
import { type LaneMap, SUBGROUP_SIZES } from '../trace/lane-map';
import type { CaseResult, Output } from '../record/record';
import { differingScalars } from './agreement';
import { withReferenceVerdict } from './both-verdict';
import { pacedWatching, requireModestSize } from './comparison-limits';
import { type Difference, explain, isDifferent } from './explain';
import { DEFAULT_SUBGROUP_SIZE, planForReference, seesSubgroups } from '../backend/prepare';
import { Trial, type Watching } from './trial';
import type { Checking } from './with-checks';

export interface Comparing extends Checking {
  plannedSize?: number;
  /** Only these workgroups run, so the GPU's output has to be as it was before wherever they do not write. */
  sample?: Sample;
  /** In place of the usual watch on the reference's pace. */
  watching?: Watching;
}

/**
 * Gives the values that the setup states nothing about the reference's as their expected ones. Where the
 * reference cannot do that, the result is the GPU's with a note of the kind `too-large` or `not-compared`.
 * `plannedSize` is the subgroup size that the GPU's run was planned for, if any.
 */
export async function compareWithReference(result: CaseResult, options: Comparing = {}): Promise<CaseResult> {
  const [{ id, kernel, output }, { plannedSize, force = false, noCheck, signal, onProgress }] = [
    result,
    options,
  ];
  const isSettled = noCheck && result.verdict === 'pass' && output && isAllStated(output);
  if (!output || isMeasured(kernel.setup) || isSettled) return result;

  let obstacle = 'The GPU was not compared with the reference';
  try {
    const plan = withDispatches(planForReference(kernel, plannedSize), output.passes);
    if (!force) requireModestSize(plan);
    const initial = new Map(output.buffers.map(({ name, before }) => [name, before]));
    const conditions = {
      subgroupSize: DEFAULT_SUBGROUP_SIZE,
      mapping: { recorded: recordedLanes(plan, output) },
      sample: options.sample,
    };
    const watching =
      options.watching ??
      pacedWatching(force, {
        signal,
        onProgress: (done, total) => onProgress?.({ id, done, total }),
      });
    const trial = new Trial(kernel, plan, initial, conditions, watching);

    const compared = compare(output, await trial.run());
    const differing = compared.filter(isDifferent);
    if (noCheck && differing.length === 0 && result.verdict !== 'fail')
      return withReferenceVerdict({ ...result, output }, compared);
    obstacle =
      differing.length > 0
        ? 'The GPU differs from the reference, which could not find out why'
        : 'The GPU agrees with the reference, but the checks were cut short';
    const explanation = await explain(trial, differing);
    const mayHaveResized =
      plannedSize === undefined && result.problems.some(({ kind }) => kind === 'guard-changed-result');
    const resized =
      explanation.unexplained.length > 0 && mayHaveResized
        ? await matchAtOtherSize(trial, output)
        : undefined;
    if (resized) return withReferenceVerdict({ ...result, output: resized.output }, resized.compared);
    return withReferenceVerdict({ ...result, output }, compared, explanation);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const [{ kind, message, place }] = error.problems;
    const note: Problem = {
      severity: 'warning',
      kind: kind === 'too-large' ? kind : 'not-compared',
      message: `${obstacle}. ${message}`,
      place,
    };
    return { ...result, problems: [...result.problems, note] };
  }
}

function recordedLanes(plan: Plan, { passes }: Output): (LaneMap | undefined)[] {
  if (seesSubgroups(plan) && passes.some(({ dispatch, lanes }) => volume(dispatch) > 0 && !lanes))
    refuse('The lanes that the GPU used could not be recorded.');
  return passes.map(({ lanes }) => lanes);
}

/** An entry for each buffer that could be written. */
function compare({ buffers }: Output, { memory }: ReferenceRun): Difference[] {
  return buffers.flatMap(({ name, layout, after }) => {
    const bytes = memory.get(name);
    if (!after || !bytes) return [];
    const [actual, expected] = [new Scalars(layout, after), new Scalars(layout, bytes)];
    return { buffer: name, actual, expected, scalars: differingScalars(actual, expected) };
  });
}

/** Lanes are recorded by the guarded kernel, and a driver may give the untouched one another subgroup size. */
async function matchAtOtherSize(
  trial: Trial,
  output: Output,
): Promise<{ output: Output; compared: Difference[] } | undefined> {
  for (const subgroupSize of SUBGROUP_SIZES) {
    const { run } = await trial.under({ subgroupSize, mapping: 'linear' }).attempt();
    if (!run) continue;
    const compared = compare(output, run);
    const passes = output.passes.map((pass, index) => ({ ...pass, lanes: run.lanes[index] }));
    if (!compared.some(isDifferent)) return { output: { ...output, passes }, compared };
  }
  return undefined;
}

function isAllStated({ buffers }: Output): boolean {
  return buffers.every(({ after, marks }) => !after || (marks && !marks.includes(Mark.unchecked)));
}
