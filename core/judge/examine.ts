// Runs the reference over a kernel that has already run, to compare its values and to look for faults.
// What is too large for it is checked for faults by the sanitizer, and compared on a sample of its workgroups.
// Where the sanitizer cannot help, the sample is all that is checked, and that is a gap.
import type { AccessLog } from '../analysis/accesses';
import { DEFAULT_SUBGROUP_SIZE, planForReference } from '../backend/prepare';
import type { RunOptions } from '../backend/backend';
import type { Gpu } from '../gpu/device';
import type { Memory } from '../gpu/session';
import { screenDispatch } from '../gpu/screen-plan';
import type { Screening } from '../instrument/sanitizer/screening';
import { type Plan, withDispatches } from '../kernel/plan';
import { dispatchCountOf } from '../kernel/schedule';
import { ValueStatus } from '../oracles/comparison';
import { type Problem, ProblemError } from '../problem';
import { gapOf } from '../record/coverage';
import type { Output } from '../record/record';
import type { RunRequest } from '../record/request';
import type { Conditions } from '../reference/execute';
import type { Sample } from '../reference/sample';
import { OverBudget, WORK_BUDGET } from '../reference/work';
import { volume } from '../schema';
import { formatCount, plural } from '../wording';
import { compareWithReference, type GpuSide } from './against-reference';
import { isQuickToExplain, QUICK_WORK, workgroupsToCompare } from './comparison-budget';
import { confirm, FORCE, suspicionsOf } from './confirm';
import { addFindings } from './culprit';
import { adding, isFailing, type Ran } from './evidence';
import { DifferenceAnalysis } from './difference-analysis';
import { canCompareSample } from './differences';
import { addSizeDependence } from './other-sizes';
import { requireLanes } from './replay';
import { type Checked, ReferenceRun } from './reference-run';
import { addScreenedFindings } from './screened-plan';

const SAMPLE = { shareOfBudget: 1 / 24, fewestWorkgroups: 2, seed: 1 };

export interface Examination extends RunOptions {
  /** The GPU that wrote the output. Without one, the reference wrote it, under `conditions`. */
  gpu?: GpuSide;
  conditions?: Omit<Conditions, 'subgroupSize'>;
  /** This GPU looks for the faults in what is too large for the reference. */
  sanitizer?: Gpu;
  /** What the sanitizer saw in the plan's one dispatch, if it has run already. */
  screening?: Screening;
  /** The user may have accepted an error, so the checks go on after one. */
  mayAccept?: boolean;
  /** The subgroup size that the run was planned for, if any. */
  plannedSize?: number;
  /** The work limit for each run of the reference: see `workLimitOf`. */
  mostWork?: number;
  /** With this set, the checks run only to explain a wrong value. */
  noCheck?: boolean;
  /** With this set, each of the evidence's `variables` gets its accesses. */
  logsAccesses?: boolean;
}

/** The evidence after a run of the reference, and what its checks saw. */
interface Examined {
  ran: Ran;
  checked?: Checked;
  sample?: Sample;
}

export function workLimitOf({ force }: RunRequest, budget = WORK_BUDGET): number | undefined {
  return force ? undefined : budget;
}

/** Whether a GPU finds the faults sooner than the reference would. On a software adapter, the reference is the faster. */
function isHurried({ mostWork, screening, sanitizer }: Examination): boolean {
  return mostWork !== undefined && (screening !== undefined || sanitizer?.adapter.software === false);
}

/** The steps after which the reference gives way to the sanitizer. */
export function workBeforeScreening(how: Examination): number | undefined {
  const { mostWork = Infinity, screening } = how;
  return isHurried(how)
    ? Math.min(mostWork, screening ? QUICK_WORK.recorded : QUICK_WORK.ownRun)
    : how.mostWork;
}

/** Whether the faults of some workgroups went unchecked, only because they were too many for the reference. */
export function isPastBudget({ problems }: Pick<Ran, 'problems'>): boolean {
  return problems.some(({ kind }) => kind === 'sampled' || kind === 'too-large');
}

export async function examine(ran: Ran, how: Examination): Promise<Ran> {
  const needsComparing = how.gpu && !isAllStated(ran.output);
  if (how.noCheck && !needsComparing && !isFailing(ran)) return ran;

  const plan = withDispatches(planForReference(ran.kernel, how.plannedSize), ran.output.passes);
  const { screening, mayAccept } = how;
  try {
    const whole = await examineOnce(ran, plan, undefined, { ...how, mostWork: workBeforeScreening(how) });
    if (!screening) return whole.ran;
    const suspected = { kernel: ran.kernel, workgroups: plan.passes[0].dispatch, screening, mayAccept };
    return adding(whole.ran, suspicionsOf(suspected, whole.checked, true));
  } catch (error) {
    if (!(error instanceof OverBudget)) return adding(ran, { problems: [gapAfter(error, 'not-checked')] });
    return examineLarge(ran, plan, error, how);
  }
}

async function examineLarge(ran: Ran, plan: Plan, over: OverBudget, how: Examination): Promise<Ran> {
  const {
    sanitizer,
    screening,
    mayAccept,
    signal,
    mostWork = Infinity,
    plannedSize = DEFAULT_SUBGROUP_SIZE,
  } = how;
  if (screening) return examineScreened(ran, plan, over, { ...how, screening });
  if (!sanitizer) return examineSample(ran, plan, over, how);
  try {
    const job = { plan, initial: inputsOf(ran.output), loopLimit: ran.kernel.setup.loopLimit, signal };
    if (dispatchCountOf(plan) > 1)
      return await addScreenedFindings(ran, sanitizer, job, {
        subgroupSize: plannedSize,
        mostWork,
        mayAccept,
      });
    return await examineScreened(ran, plan, over, {
      ...how,
      screening: await screenDispatch(sanitizer, job),
    });
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const examined = await examine(ran, { ...how, sanitizer: undefined });
    const [{ message, place }] = error.problems;
    const note: Problem = {
      severity: 'info',
      message: `The sanitizer could not check it. ${message}`,
      place,
    };
    return isPastBudget(examined) ? adding(examined, { problems: [note] }) : examined;
  }
}

/** The sample has the workgroups in which the sanitizer saw a fault, and as many more as are quick to run. */
async function examineScreened(
  ran: Ran,
  plan: Plan,
  { workPerWorkgroup }: OverBudget,
  how: Examination & { screening: Screening },
): Promise<Ran> {
  const { screening, mayAccept, mostWork = Infinity } = how;
  const [{ dispatch: workgroups }] = plan.passes;
  const total = volume(workgroups);
  const fitting = Math.min(
    workgroupsWithin(SAMPLE.shareOfBudget * mostWork, workPerWorkgroup),
    workgroupsToCompare(workPerWorkgroup),
  );
  const { result, suspicions } = await confirm(
    { kernel: ran.kernel, workgroups, screening, mayAccept },
    (including) => {
      const count = including ? including.length + fitting : total;
      const sample = count < total ? { workgroups: count, seed: SAMPLE.seed, including } : undefined;
      return examineOnce(ran, plan, sample, how, !sample || isQuickToExplain(count * workPerWorkgroup));
    },
  );
  const { ran: examined, sample } = result ?? { ran, sample: { workgroups: 0, seed: SAMPLE.seed } };
  if (!sample) return adding(examined, { ...suspicions, ranOn: 'both' });

  const compared =
    examined.comparisons.length > ran.comparisons.length
      ? `${formatCount(sample.workgroups)} of ${plural(total, 'workgroup')} were`
      : 'no workgroup was';
  const remark = `Every invocation was checked for faults on the GPU, and ${compared} compared with the reference.`;
  return adding(withSample(examined, sample), { ...suspicions, ranOn: 'both', remarks: [remark] });
}

/** A sample is only a quick look, since without the sanitizer it leaves a gap however large it is. */
async function examineSample(
  ran: Ran,
  plan: Plan,
  over: OverBudget,
  how: Examination,
  tried = volume(plan.passes[0].dispatch),
): Promise<Ran> {
  const workgroups = workgroupsWithin(SAMPLE.shareOfBudget * (how.mostWork ?? 0), over.workPerWorkgroup);
  // A later dispatch would read what the workgroups outside the sample never wrote.
  if (dispatchCountOf(plan) > 1 || workgroups >= tried)
    return adding(ran, { problems: [gapOf('too-large', `It was not checked. ${over.message}`, FORCE)] });
  const sample = { workgroups, seed: SAMPLE.seed };
  try {
    const examined = await examineOnce(ran, plan, sample, how);
    const message = `Only ${formatCount(workgroups)} of ${plural(volume(plan.passes[0].dispatch), 'workgroup')} were checked (seed ${sample.seed}), as all would take too long.`;
    return adding(withSample(examined.ran, sample), { problems: [gapOf('sampled', message, FORCE)] });
  } catch (error) {
    if (error instanceof OverBudget) return examineSample(ran, plan, error, how, workgroups);
    return adding(ran, { problems: [gapAfter(error, 'not-checked')] });
  }
}

function workgroupsWithin(work: number, workPerWorkgroup: number): number {
  return Math.max(Math.floor(work / workPerWorkgroup), SAMPLE.fewestWorkgroups);
}

function withSample(ran: Ran, sample: Sample): Ran {
  return ran.dispatch ? { ...ran, dispatch: { ...ran.dispatch, sample } } : ran;
}

export function inputsOf({ buffers }: Output): Memory {
  return new Map(buffers.map(({ name, before }) => [name, before]));
}

function referenceRunOf(
  { id, kernel, output }: Ran,
  plan: Plan,
  sample: Sample | undefined,
  how: Examination,
): ReferenceRun {
  const { gpu, conditions, plannedSize = DEFAULT_SUBGROUP_SIZE, mostWork, signal, threads, onProgress } = how;
  const recorded = output.passes.map(({ lanes }) => lanes);
  if (gpu) requireLanes(plan, recorded);
  return new ReferenceRun(
    kernel,
    plan,
    inputsOf(output),
    { ...(gpu ? { mapping: { recorded } } : conditions), subgroupSize: plannedSize, sample },
    {
      signal,
      threads,
      mostWork,
      logsAccesses: how.logsAccesses,
      onProgress: (done, total) => onProgress?.({ id, done, total }),
    },
  );
}

async function examineOnce(
  ran: Ran,
  plan: Plan,
  sample: Sample | undefined,
  how: Examination,
  compares = true,
): Promise<Examined> {
  const { gpu, plannedSize, noCheck, screening } = how;
  const reference = referenceRunOf(ran, plan, sample, how);
  const analysis = new DifferenceAnalysis(reference, { lanesAreGuessed: gpu?.lanesAreGuessed });
  let examined = ran;
  let checked: Checked | undefined;
  /** A stage that the reference refuses leaves a gap, and spoils no other stage. */
  const attempt = async (kind: 'not-checked' | 'not-compared', stage: () => Promise<Ran>): Promise<void> => {
    try {
      examined = await stage();
    } catch (error) {
      if (error instanceof OverBudget) throw error;
      examined = adding(examined, { problems: [gapAfter(error, kind)] });
    }
  };

  if (gpu && compares && (!sample || canCompareSample(ran.output))) {
    await attempt('not-compared', async () => {
      // The run with the checks serves for the comparison too.
      checked = noCheck ? undefined : await analysis.checked().catch(unlessOverBudget);
      const run = checked?.run ?? (await reference.run());
      return compareWithReference(ran, analysis, run, {
        ...gpu,
        plannedSize,
        screening,
        isHurried: isHurried(how),
      });
    });
  }
  const isUndefined = examined.problems.some(({ kind }) => kind === 'undefined-result');
  if (!noCheck || isUndefined || isFailing(examined))
    await attempt('not-checked', async () => {
      const found = await addSizeDependence(await addFindings(examined, analysis), analysis);
      checked = await analysis.checked();
      const orderDependent = checked.sourceLog.orderDependentBuffers();
      return withAccesses(orderDependent.length > 0 ? { ...found, orderDependent } : found, checked.accesses);
    });
  return { ran: examined, checked, sample };
}

function withAccesses(ran: Ran, log: AccessLog | undefined): Ran {
  if (!log) return ran;
  const variables = ran.variables?.map((variable) => {
    const buffer = ran.output.buffers.find(({ name }) => name === variable.name);
    return { ...variable, accesses: buffer && log.of(buffer) };
  });
  return { ...ran, variables };
}

function unlessOverBudget(error: unknown): undefined {
  if (error instanceof OverBudget || !(error instanceof ProblemError)) throw error;
  return undefined;
}

/** The gap that a refusal of the reference leaves. Any other exception is thrown on. */
export function gapAfter(error: unknown, kind: 'not-checked' | 'not-compared'): Problem {
  if (!(error instanceof ProblemError)) throw error;
  const [{ kind: cause, message, place }] = error.problems;
  const what =
    kind === 'not-checked' ? 'The checks were cut short' : 'The GPU was not compared with the reference';
  if (cause !== 'runaway-loop') {
    const repair = 'Run a smaller dispatch, or leave out what the reference refuses.';
    return { ...gapOf(kind, `${what}. ${message}`, repair), place };
  }
  const why =
    'This loop ended on the GPU, but is too long for the reference, or waits for a later workgroup.';
  return { ...gapOf(kind, `${what}. ${why}`, 'If it is only long, raise "loopLimit" in the setup.'), place };
}

function isAllStated({ buffers }: Output): boolean {
  return buffers.every(({ after, marks }) => !after || (marks && !marks.includes(ValueStatus.unchecked)));
}
