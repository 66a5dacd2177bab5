// The `check` command: it runs every check on the reference, at every subgroup size that the kernel supports.
import type { RunOptions } from '../backend/backend';
import type { RunConditions } from '../conditions';
import type { Gpu } from '../gpu/device';
import type { Kernel } from '../kernel/kernel';
import { initialMemoryOf, type Plan } from '../kernel/plan';
import { isError, type Problem, ProblemError } from '../problem';
import type { ReferenceResult } from '../reference/execute';
import { type Finding, isFinding } from '../analysis/checks/findings';
import { requiredSubgroupSize } from '../reference/lane-mapping';
import { nameSizes, SUBGROUP_SIZES } from '../trace/lane-map';
import { referenceBackend } from '../backend/reference-backend';
import { isMeasured } from '../kernel/setup';
import { gapOf } from '../record/coverage';
import type { Output } from '../record/record';
import { volume } from '../schema';
import { hasAtomics } from '../wgsl/layout';
import { plural } from '../wording';
import {
  describePlan,
  hasSubgroupOperations,
  kernelAt,
  planForReference,
  seesSubgroups,
  subgroupSizeFor,
  validate,
} from '../backend/prepare';
import { reportOf } from './causes';
import { runBaselines } from './baselines';
import { adding, type CaseEvidence, refusedCase } from './evidence';
import { holdToExpectations } from './expectations';
import { describeSizeDependence, type FaultsBySize } from './other-sizes';
import { withoutSilenced } from './silence';
import { IN_REVERSE, Sightings } from './sightings';
import { ReferenceRun } from './reference-run';
import { SizeComparison, varyGrouping, varyMapping } from './variation';
import type { Comparison } from './verdict';

export interface CheckOptions extends RunOptions {
  /** This GPU's compiler validates the kernel first. */
  validator?: Gpu;
  /** With this set, a permuted lane mapping is tried too. */
  laneMapping?: boolean;
  /** A kernel that takes more steps is refused as `too-large`, unless it sees subgroups. */
  mostWork?: number;
  /** It makes the first contents, for a caller that will use them again. */
  inputsOf?: typeof initialMemoryOf;
  /** Evaluates the prints and asserts under the conditions of one run. */
  addLog?: (ran: CaseEvidence) => Promise<CaseEvidence>;
}

/** The output and the log are those of the first run that misses an expectation or an assert, or else of the very first. */
export async function checkKernel(
  id: string,
  kernel: Kernel,
  options: CheckOptions = {},
): Promise<CaseEvidence> {
  const notes: Problem[] = [];
  try {
    notes.push(...(await validate(kernel, options.validator)));
    return adding(await new SizeSweep(id, kernel, options, notes).run(), { problems: notes });
  } catch (error) {
    return { ...refusedCase(id, kernel, error, notes), ranOn: 'reference' };
  }
}

/** It is the case's summary unless a finding is an error. */
export function summaryOf(findings: Finding[], scope = ''): Comparison {
  const counts = (['warning', 'info'] as const).flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? plural(length, severity === 'info' ? 'note' : severity) : [];
  });
  const summary = `${counts.join(' and ') || (findings.length > 0 ? 'No other findings' : 'No findings')}${scope}.`;
  return { outcome: 'match', summary };
}

/** The subgroup sizes that the kernel supports and can tell apart, with the usual one first. */
function sizesToCheck(kernel: Kernel, plan: Plan): number[] {
  const { subgroupSize, subgroupSizes = SUBGROUP_SIZES, subgroupSizeOverride } = kernel.setup;
  const usual = subgroupSizeFor(kernel.setup);
  const [required, ...othersRequired] = plan.passes.map(requiredSubgroupSize);
  const isTied = subgroupSizeOverride !== undefined;
  if (required && !isTied && othersRequired.every((size) => size === required)) return [required];
  return subgroupSize || !(isTied || seesSubgroups(plan)) ? [usual] : [...new Set([usual, ...subgroupSizes])];
}

class SizeSweep {
  private readonly usualPlan: Plan;
  /** The usual size comes first. */
  private readonly sizes: number[];
  private readonly seesSubgroups: boolean;
  private readonly faults: FaultsBySize = new Map();
  private shown: CaseEvidence | undefined;
  private readonly orderDependent = new Set<string>();
  private readonly sightings = new Sightings();
  private readonly comparison = new SizeComparison();

  constructor(
    private readonly id: string,
    private readonly kernel: Kernel,
    private readonly options: CheckOptions,
    private readonly notes: Problem[],
  ) {
    this.usualPlan = planForReference(kernel, subgroupSizeFor(kernel.setup));
    notes.push(...describePlan(kernel, this.usualPlan));
    this.seesSubgroups = kernel.setup.subgroupSizeOverride !== undefined || seesSubgroups(this.usualPlan);
    this.sizes = sizesToCheck(kernel, this.usualPlan);
  }

  async run(): Promise<CaseEvidence> {
    const { id, kernel } = this;
    const [usual, ...others] = this.sizes;
    await this.checkAt(usual);
    for (const size of others) {
      // Each runaway loop costs the whole loop limit, so one is enough.
      if (this.sightings.has('runaway-loop')) break;
      await this.checkAt(size).catch((error: unknown) => this.noteFailure(size, error));
    }
    const { shown, orderDependent } = this;
    const sizes = this.seesSubgroups ? [...this.faults.keys()] : undefined;
    const seen = this.sightings.report(shown?.conditions, sizes);
    const findings = reportOf([...seen.filter(isFinding), ...(await this.sizeFindings())], kernel.sources);

    const scope = sizes ? ` at ${nameSizes(sizes)}` : '';
    const rest = shown?.problems.filter((problem) => !isAssert(problem)) ?? [];
    return adding(
      { id, kernel, ranOn: 'reference', comparisons: [summaryOf(findings, scope)], problems: findings },
      {
        ...shown,
        problems: [...rest, ...seen.filter(isAssert)],
        ...(orderDependent.size > 0 && { orderDependent: [...orderDependent] }),
      },
    );
  }

  /** Gives one finding, whether the faults or only the values change with the size. It leads to a size that fails. */
  private async sizeFindings(): Promise<Finding[]> {
    const cause = describeSizeDependence(this.faults);
    const [change] = await this.comparison.findings();
    if (!cause || !change) return [cause ?? change ?? []].flat();
    const message = `${cause.message} ${change.message}`;
    return [{ ...change, message, subgroupSizes: cause.subgroupSizes, isCause: true }];
  }

  private async checkAt(subgroupSize: number): Promise<void> {
    const { id, kernel, options, sizes, sightings } = this;
    const isReplanned = subgroupSize !== sizes[0] && kernel.setup.subgroupSizeOverride !== undefined;
    const plan = isReplanned ? planForReference(kernel, subgroupSize) : this.usualPlan;
    const reference = new ReferenceRun(
      kernel,
      plan,
      this.seesSubgroups ? initialMemoryOf(plan) : (options.inputsOf ?? initialMemoryOf)(plan),
      { subgroupSize },
      {
        signal: options.signal,
        threads: options.threads,
        mostWork: this.seesSubgroups ? undefined : options.mostWork,
        onProgress: (done, total) =>
          options.onProgress?.({
            id,
            done: sizes.indexOf(subgroupSize) * total + done,
            total: sizes.length * total,
          }),
      },
    );

    const { run, findings, lanes: operations, sourceLog } = await reference.check('operations');
    for (const buffer of sourceLog.orderDependentBuffers()) this.orderDependent.add(buffer);
    if (run) {
      const outcome = { reference, run, operations };
      await this.comparison.add(outcome, subgroupSize);
      if (hasSubgroupOperations(plan) && !sightings.has('reconvergence-dependent'))
        findings.push(...(await varyGrouping(outcome)));
      if (options.laneMapping && this.seesSubgroups && !sightings.has('lane-mapping-dependent'))
        findings.push(...(await varyMapping(outcome)));
    }
    const conditions = { subgroupSize };
    sightings.add(findings, conditions);
    const miss = run && (await this.judge(reference, run, conditions));
    this.faults.set(subgroupSize, withoutSilenced(findings, kernel.sources).find(isError) ?? miss);
    if (run && subgroupSize === sizes[0] && canOrderMatter(plan, findings))
      await this.checkInReverse(reference);
  }

  private async checkInReverse(forward: ReferenceRun): Promise<void> {
    const reference = forward.under({ isReversed: true });
    const conditions = { subgroupSize: reference.conditions.subgroupSize, reverseWorkgroups: true };
    const { findings, run } = await reference.check();
    // A loop that waits for an earlier workgroup cannot end in this order, and has a check of its own.
    this.sightings.add(
      findings.filter(({ kind }) => kind !== 'runaway-loop'),
      conditions,
    );
    if (run) await this.judge(reference, run, conditions);
  }

  /** Holds one run to the expectations and the asserts, and gives the first that it misses. */
  private async judge(
    reference: ReferenceRun,
    run: ReferenceResult,
    conditions: RunConditions,
  ): Promise<Problem | undefined> {
    const { shown, options } = this;
    const held = await this.holdToSetup(reference.outputOf(run), conditions);
    const isShown = (evidence: CaseEvidence): boolean =>
      !shown || (evidence.problems.some(isError) && !shown.problems.some(isError));
    const hasAsserts = shown?.prints?.probes.some(({ kind }) => kind === 'assert');
    const logged = options.addLog && (hasAsserts || isShown(held)) ? await options.addLog(held) : held;
    if (isShown(logged)) this.shown = logged;
    const failed = logged.problems.filter(isAssert);
    this.sightings.add(failed, conditions);
    return held.problems.find(isError) ?? failed.at(0);
  }

  private async holdToSetup(output: Output, conditions: RunConditions): Promise<CaseEvidence> {
    const { id, options } = this;
    const { subgroupSize, reverseWorkgroups } = conditions;
    // What is expected of a benchmark or of many iterations says nothing of the reference's one run.
    const expect = isMeasured(this.kernel.setup) ? undefined : this.kernel.setup.expect;
    const kernel = kernelAt({ ...this.kernel, setup: { ...this.kernel.setup, expect } }, subgroupSize);
    const baselines = await runBaselines(kernel, output, referenceBackend(options), options);
    const held = holdToExpectations(kernel, output, undefined, baselines);
    const remarks = [
      ...(reverseWorkgroups ? [IN_REVERSE] : []),
      ...(subgroupSize !== this.sizes[0] ? [`The output is that of subgroup size ${subgroupSize}.`] : []),
    ];
    return adding(
      { id, kernel: this.kernel, conditions, ...held, litmus: undefined },
      held.problems.some(isError) ? { remarks } : {},
    );
  }

  /** A size that the kernel cannot run at spoils nothing that was found at the others. */
  private noteFailure(size: number, error: unknown): void {
    if (!(error instanceof ProblemError)) throw error;
    const [{ message, place }] = error.problems;
    const repair =
      'If the kernel is not meant for it, list the sizes that are as "subgroupSizes" in the setup.';
    this.notes.push({
      ...gapOf('size-not-checked', `Subgroup size ${size} was not checked. ${message}`, repair),
      place,
    });
  }
}

/** Without a race, only atomics in storage let one workgroup learn of another. */
function canOrderMatter({ buffers, passes }: Plan, known: Finding[]): boolean {
  return (
    buffers.some(({ writable, layout }) => writable && hasAtomics(layout)) &&
    passes.some(({ indirect, dispatch }) => indirect ?? volume(dispatch) > 1) &&
    !known.some(({ kind }) => kind === 'waits-on-workgroup')
  );
}

function isAssert({ kind }: Problem): boolean {
  return kind === 'assert';
}
