// A GPU's run, held against the reference at the subgroup size and lane mapping that the GPU used.
import type { Backend } from '../backend/backend';
import { DEFAULT_SUBGROUP_SIZE, planForReference } from '../backend/prepare';
import { Scalars } from '../data/scalars';
import type { Memory } from '../gpu/session';
import { withDispatches } from '../kernel/plan';
import { isMeasured } from '../kernel/setup';
import { Mark } from '../oracles/comparison';
import type { Problem } from '../problem';
import type { CaseResult, Output } from '../record/record';
import type { Sample } from '../reference/sample';
import { SUBGROUP_SIZES } from '../trace/lane-map';
import { compareMemory, type Difference, isDifferent } from './agreement';
import { withReferenceVerdict } from './both-verdict';
import { pacedWatching, requireModestSize } from './comparison-limits';
import { explain, type Explanation } from './explain';
import { Inquiry, type InquiryOptions } from './inquiry';
import { withLineOfFailure } from './line-of-failure';
import { isRecordable, replay, type Replayed, requireLanes, vouchedFor } from './replay';
import { Trial, type Watching } from './trial';
import { type Checking, noteOfShortfall } from './with-checks';
import { withFindings } from './with-findings';

export interface Comparing extends Checking, Pick<InquiryOptions, 'lanesAreGuessed'> {
  /** The subgroup size that the GPU's run was planned for, if any. */
  plannedSize?: number;
  /** The GPU, if it can run the kernel again. Without it, what depends on its choices is never blamed. */
  backend?: Backend;
  /** Only these workgroups run, so the GPU's output has to be as it was before wherever they do not write. */
  sample?: Sample;
  /** In place of the usual watch on the reference's pace. */
  watching?: Watching;
}

type Ran = CaseResult & { output: Output };

/**
 * Gives the values that the setup states nothing about the reference's as their expected ones, and adds the
 * findings of the checks. What the reference cannot do becomes a note: `too-large`, `not-compared` or `not-checked`.
 */
export async function compareWithReference(result: CaseResult, options: Comparing = {}): Promise<CaseResult> {
  const { kernel, output } = result;
  const isSettled = options.noCheck && result.verdict === 'pass' && output && isAllStated(output);
  if (!output || isMeasured(kernel.setup) || isSettled) return result;
  const ran = { ...result, output };

  let inquiry: Inquiry;
  try {
    inquiry = new Inquiry(trialOf(ran, options), options);
  } catch (error) {
    return noted(result, noteOfShortfall(error, 'not-compared', NOT_COMPARED));
  }
  // The run with the checks serves for the comparison too, unless it is cut short.
  const shortfalls: Problem[] = [];
  const noting = (kind: 'not-checked' | 'not-compared', what: string) => (error: unknown) =>
    void shortfalls.push(noteOfShortfall(error, kind, what));
  const checked = options.noCheck
    ? undefined
    : await inquiry.checked().catch(noting('not-checked', 'The checks were cut short'));
  const compared = await compare(ran, inquiry, checked?.run, options).catch(
    noting('not-compared', NOT_COMPARED),
  );
  const judged = compared ?? result;
  const isWanted = options.noCheck ? judged.verdict === 'fail' || judged.problems.some(isUndefined) : checked;
  const found =
    isWanted &&
    (await withFindings(judged, inquiry).catch(noting('not-checked', 'The checks were cut short')));
  return noted(found || judged, ...shortfalls.slice(-1));
}

const NOT_COMPARED = 'The GPU was not compared with the reference';

function noted(result: CaseResult, ...notes: Problem[]): CaseResult {
  return { ...result, problems: [...result.problems, ...notes] };
}

function isUndefined({ kind }: Problem): boolean {
  return kind === 'undefined-result';
}

function trialOf({ id, kernel, output }: Ran, options: Comparing): Trial {
  const { plannedSize, force, sample } = options;
  const plan = withDispatches(planForReference(kernel, plannedSize), output.passes);
  const recorded = output.passes.map(({ lanes }) => lanes);
  if (!force) requireModestSize(plan);
  requireLanes(plan, recorded);
  return new Trial(
    kernel,
    plan,
    new Map(output.buffers.map(({ name, before }) => [name, before])),
    { subgroupSize: DEFAULT_SUBGROUP_SIZE, mapping: { recorded }, sample },
    options.watching ?? pacedWatching(id, plan, options),
  );
}

async function compare(
  result: Ran,
  inquiry: Inquiry,
  run: { memory: Memory } | undefined,
  options: Comparing,
): Promise<CaseResult> {
  const { backend, plannedSize } = options;
  const { output } = result;
  const { memory } = run ?? (await inquiry.trial.run());
  const compared = compareMemory(output.buffers, memoryAfter(output), memory);
  let explanation = await explain(inquiry, withoutStated(compared, output));

  const mayHaveResized =
    plannedSize === undefined && result.problems.some(({ kind }) => kind === 'guard-changed-result');
  const resized =
    explanation.unexplained.length > 0 && mayHaveResized && (await matchAtOtherSize(inquiry.trial, output));
  if (resized) return withReferenceVerdict({ ...result, output: resized.output }, resized.compared);

  if (backend && explanation.undecided.some(isRecordable)) {
    const replayed = await replay(backend, inquiry.trial).catch((error: unknown) =>
      noteOfShortfall(error, 'not-replayed', "The GPU's choices could not be replayed"),
    );
    if ('severity' in replayed) result = { ...result, problems: [...result.problems, replayed] };
    else if (replayed.irregularity)
      return withLineOfFailure(
        withReferenceVerdict(result, compared, explanation),
        replayed.inquiry,
        options,
        replayed.irregularity,
      );
    else if (withoutStated(replayed.explanation.unexplained, output).length > 0)
      return failedInReplay(result, replayed, options);
    else explanation = vouchedFor(explanation, replayed);
  }
  return judge(result, inquiry, compared, explanation, options);
}

async function judge(
  result: Ran,
  inquiry: Inquiry,
  compared: Difference[],
  explanation: Explanation,
  options: Comparing,
): Promise<CaseResult> {
  const judged = withReferenceVerdict(result, compared, explanation);
  const [wrong] = withoutStated(explanation.unexplained, result.output);
  return wrong ? withLineOfFailure(judged, inquiry, options, wrong) : judged;
}

/** Only the run that was replayed can be blamed, so its values are shown, wherever the setup states none. */
function failedInReplay(
  result: Ran,
  { inquiry, memory, lanes, compared, explanation }: Replayed,
  options: Comparing,
): Promise<CaseResult> {
  const buffers = result.output.buffers.map((buffer) => {
    const [first, second] = [buffer.after, memory.get(buffer.name)?.slice()].map(
      (bytes) => bytes && new Scalars(buffer.layout, bytes),
    );
    if (!first || !second) return buffer;
    buffer.marks?.forEach((mark, scalar) => mark !== Mark.unchecked && second.set(scalar, first.get(scalar)));
    return { ...buffer, after: second.bytes };
  });
  const passes = result.output.passes.map((pass, index) => ({ ...pass, lanes: lanes[index] }));
  const note: Problem = {
    severity: 'info',
    kind: 'replayed',
    message:
      'The values shown are those of a second run, in which the results of atomics and the subgroup ids were recorded and given to the reference.',
  };
  const output = { ...result.output, buffers, passes, instrumented: true };
  return judge(
    { ...result, output, problems: [...result.problems, note] },
    inquiry,
    compared,
    explanation,
    options,
  );
}

function memoryAfter({ buffers }: Output): Memory {
  return new Map(buffers.flatMap(({ name, after }) => (after ? [[name, after]] : [])));
}

/** A value that the setup's own expectation accepts needs no other reason. */
function withoutStated(differences: Difference[], { buffers }: Output): Difference[] {
  return differences
    .map((difference) => {
      const marks = buffers.find(({ name }) => name === difference.buffer)?.marks;
      const isOpen = (scalar: number): boolean => !marks?.[scalar] || marks[scalar] === Mark.wrong;
      return { ...difference, scalars: difference.scalars.filter(isOpen) };
    })
    .filter(isDifferent);
}

/** Lanes are recorded by the guarded kernel, and a driver may give the untouched one another subgroup size. */
async function matchAtOtherSize(
  trial: Trial,
  output: Output,
): Promise<{ output: Output; compared: Difference[] } | undefined> {
  for (const subgroupSize of SUBGROUP_SIZES) {
    const { run } = await trial.under({ subgroupSize, mapping: 'linear' }).attempt();
    if (!run) continue;
    const compared = compareMemory(output.buffers, memoryAfter(output), run.memory);
    const passes = output.passes.map((pass, index) => ({ ...pass, lanes: run.lanes[index] }));
    if (!compared.some(isDifferent)) return { output: { ...output, passes }, compared };
  }
  return undefined;
}

function isAllStated({ buffers }: Output): boolean {
  return buffers.every(({ after, marks }) => !after || (marks && !marks.includes(Mark.unchecked)));
}
