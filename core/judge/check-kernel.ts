// Every check of the reference, at every subgroup size that the kernel supports.
import type { RunOptions } from '../backend/backend';
import type { Gpu } from '../gpu/device';
import type { Kernel } from '../kernel/kernel';
import { initialMemoryOf, type Plan } from '../kernel/plan';
import { isError, type Problem, ProblemError } from '../problem';
import { type Finding, keyOf } from '../reference/checks/findings';
import { requiredSubgroupSize } from '../reference/lane-mapping';
import { SUBGROUP_SIZES } from '../trace/lane-map';
import { plural } from '../wording';
import { describeIdleness } from './judge';
import type { CaseResult, Output } from '../record/record';
import { resultOfError } from '../record/outcomes';
import {
  describeChosenEntry,
  hasSubgroupOperations,
  planForReference,
  seesSubgroups,
  subgroupSizeFor,
  validate,
} from '../backend/prepare';
import { reportOf } from './causes';
import { Trial } from './trial';
import { SizeComparison, varyGrouping, varyMapping } from './variation';

export interface CheckOptions extends RunOptions {
  /** Lends its compiler. */
  validator?: Gpu;
  /** Also try a permuted lane mapping. */
  laneMapping?: boolean;
}

/**
 * The findings are among the result's problems: see `isFinding`. An error makes the verdict `fail`.
 * The output is that of the size at which the reference usually runs, and is not judged.
 */
export async function checkKernel(
  id: string,
  kernel: Kernel,
  options: CheckOptions = {},
): Promise<CaseResult> {
  const notes: Problem[] = [];
  try {
    notes.push(...(await validate(kernel, options.validator)));
    const checkup = new Checkup(id, kernel, options, notes);
    const { findings, output } = await checkup.run();
    const counts = (['error', 'warning', 'info'] as const).flatMap((severity) => {
      const { length } = findings.filter((finding) => finding.severity === severity);
      return length > 0 ? plural(length, severity === 'info' ? 'note' : severity) : [];
    });
    return {
      id,
      kernel,
      verdict: findings.some(isError) ? 'fail' : 'pass',
      summary: `${new Intl.ListFormat('en-GB').format(counts) || 'No findings'}${checkup.scope}.`,
      problems: [...findings, ...notes, ...(output ? describeIdleness(output) : [])],
      output,
      ranOn: 'reference',
    };
  } catch (error) {
    return { ...resultOfError(id, kernel, error, notes), ranOn: 'reference' };
  }
}

/** The subgroup sizes that the kernel supports and can tell apart, with the usual one first. */
export function sizesToCheck(
  kernel: Kernel,
  plan: Plan = planForReference(kernel, subgroupSizeFor(kernel.setup)),
): number[] {
  const { subgroupSize, subgroupSizes = SUBGROUP_SIZES, subgroupSizeOverride } = kernel.setup;
  const usual = subgroupSizeFor(kernel.setup);
  const [required, ...othersRequired] = plan.passes.map(requiredSubgroupSize);
  const isTied = subgroupSizeOverride !== undefined;
  if (required && !isTied && othersRequired.every((size) => size === required)) return [required];
  return subgroupSize || !(isTied || seesSubgroups(plan)) ? [usual] : [...new Set([usual, ...subgroupSizes])];
}

class Checkup {
  private readonly usualPlan: Plan;
  /** The usual one first. */
  private readonly sizes: number[];
  private readonly seesSubgroups: boolean;
  private readonly tried: number[] = [];
  private readonly found = new Map<string, Finding & { subgroupSizes: number[] }>();
  private readonly comparison = new SizeComparison();

  constructor(
    private readonly id: string,
    private readonly kernel: Kernel,
    private readonly options: CheckOptions,
    private readonly notes: Problem[],
  ) {
    this.usualPlan = planForReference(kernel, subgroupSizeFor(kernel.setup));
    notes.push(...describeChosenEntry(kernel, this.usualPlan));
    this.seesSubgroups = kernel.setup.subgroupSizeOverride !== undefined || seesSubgroups(this.usualPlan);
    this.sizes = sizesToCheck(kernel, this.usualPlan);
  }

  /** " at subgroup sizes 4, 8", where that matters. */
  get scope(): string {
    return this.seesSubgroups ? ` at ${describeSizes(this.tried)}` : '';
  }

  async run(): Promise<{ findings: Finding[]; output: Output | undefined }> {
    const [usual, ...others] = this.sizes;
    const output = await this.checkAt(usual);
    for (const size of others) {
      // Each runaway loop costs the whole budget, so one is enough.
      if (this.has('runaway-loop')) break;
      await this.checkAt(size).catch((error: unknown) => this.noteFailure(size, error));
    }
    const findings = [...this.found.values()].map((finding) => this.withSizes(finding));
    return {
      findings: reportOf([...findings, ...(await this.comparison.findings())], this.kernel.sources),
      output,
    };
  }

  private async checkAt(subgroupSize: number): Promise<Output | undefined> {
    const { id, kernel, options, sizes } = this;
    const isReplanned = subgroupSize !== sizes[0] && kernel.setup.subgroupSizeOverride !== undefined;
    const plan = isReplanned ? planForReference(kernel, subgroupSize) : this.usualPlan;
    const trial = new Trial(
      kernel,
      plan,
      initialMemoryOf(plan),
      { subgroupSize },
      {
        signal: options.signal,
        threads: options.threads,
        onProgress: (done, total) =>
          options.onProgress?.({
            id,
            done: sizes.indexOf(subgroupSize) * total + done,
            total: sizes.length * total,
          }),
      },
    );

    const { run, findings, lanes: operations } = await trial.check('operations');
    this.tried.push(subgroupSize);
    if (run) {
      const outcome = { trial, run, operations };
      await this.comparison.add(outcome, subgroupSize);
      if (hasSubgroupOperations(plan) && !this.has('reconvergence-dependent'))
        findings.push(...(await varyGrouping(outcome)));
      if (options.laneMapping && this.seesSubgroups && !this.has('lane-mapping-dependent'))
        findings.push(...(await varyMapping(outcome)));
    }
    for (const finding of findings) {
      const earlier = this.found.get(keyOf(finding));
      const speaker = earlier && (isError(earlier) || !isError(finding)) ? earlier : finding;
      this.found.set(keyOf(finding), {
        ...speaker,
        subgroupSizes: [...(earlier?.subgroupSizes ?? []), subgroupSize],
      });
    }
    return run && trial.outputOf(run);
  }

  private has(kind: Finding['kind']): boolean {
    return [...this.found.values()].some((finding) => finding.kind === kind);
  }

  private withSizes({ subgroupSizes, ...finding }: Finding & { subgroupSizes: number[] }): Finding {
    if (!this.seesSubgroups) return finding;
    const isAtAll = subgroupSizes.length === this.tried.length;
    const message = isAtAll ? finding.message : `${finding.message} Seen at ${describeSizes(subgroupSizes)}.`;
    return { ...finding, message, subgroupSizes: subgroupSizes.toSorted((a, b) => a - b) };
  }

  /** A size that the kernel cannot run at spoils nothing that was found at the others. */
  private noteFailure(size: number, error: unknown): void {
    if (!(error instanceof ProblemError)) throw error;
    const [{ message, place }] = error.problems;
    this.notes.push({
      severity: 'warning',
      kind: 'size-not-checked',
      place,
      message: `Subgroup size ${size} was not checked. ${message}`,
    });
  }
}

function describeSizes(sizes: number[]): string {
  return `subgroup ${sizes.length === 1 ? 'size' : 'sizes'} ${sizes.toSorted((a, b) => a - b).join(', ')}`;
}
