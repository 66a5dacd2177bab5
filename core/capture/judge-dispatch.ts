// Holds what a program's GPU wrote against the reference, by the usual rules. What is particular to a capture is
// that the subgroup size was not recorded, that the dispatch is known to have ended, and that it may be very large.
import { LRUCache } from 'lru-cache';
import { DEFAULT_SUBGROUP_SIZE, planForReference, seesSubgroups } from '../backend/prepare';
import { compareWithReference } from '../judge/against-reference';
import { withoutSilenced } from '../judge/silence';
import { Trial, type Watching } from '../judge/trial';
import type { Plan } from '../kernel/plan';
import { isError, type Problem, ProblemError } from '../problem';
import type { CaseResult, Output } from '../record/record';
import { findingOf } from '../reference/checks/findings';
import { laneMapOf, requiredSubgroupSize } from '../reference/lane-mapping';
import type { Sample } from '../reference/sample';
import { volume } from '../schema';
import { SUBGROUP_SIZES } from '../trace/lane-map';
import { isBad, type Verdict } from '../verdict';
import { formatCount, plural } from '../wording';
import { type DispatchCase, NOT_YET_CHECKED } from './dispatch-case';
import { SampledBuffer, TooSlow, watchingPace } from './sampling';

/** Of the outcomes at several subgroup sizes, the first in this order counts. */
const BEST_FIRST: Verdict[] = ['pass', 'allowed', 'unchecked', 'fail', 'skip', 'error'];

/** What it took for a kernel's latest dispatch of a size, so that the next need not find out again. */
const samples = new LRUCache<string, Sample>({ max: 256 });

export interface JudgeOptions {
  /** Check every workgroup, however long it takes. */
  force?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** It may have been judged before. If cancelled, it comes back `unchecked`. */
export async function judgeDispatch(
  given: DispatchCase,
  { force, signal, onProgress }: JudgeOptions,
): Promise<DispatchCase> {
  if (!given.output) return given;
  const recorded = withoutJudgement(given, given.output);
  const watching = force ? { signal, onProgress } : watchingPace(signal);
  const key = JSON.stringify([given.dispatch.kernel, given.dispatch.workgroups]);
  for (let sample = force ? undefined : samples.get(key); !signal?.aborted;) {
    try {
      const judged = await new Judgement(recorded, sample, watching).result();
      return { ...recorded, ...judged, dispatch: { ...recorded.dispatch, sample } };
    } catch (error) {
      if (signal?.aborted) break;
      if (error instanceof ProblemError) return unjudged(recorded, 'not-compared', error.problems[0].message);
      if (!(error instanceof TooSlow)) throw error;
      if (!error.sample)
        return unjudged(recorded, 'too-large', 'Even one workgroup takes the reference too long.');
      samples.set(key, (sample = error.sample));
    }
  }
  return recorded;
}

type Recorded = DispatchCase & { output: Output };

function withoutJudgement(given: DispatchCase, output: Output): Recorded {
  const buffers = output.buffers.map((buffer) => ({ ...buffer, expected: undefined, marks: undefined }));
  return {
    ...given,
    verdict: 'unchecked',
    summary: NOT_YET_CHECKED,
    problems: given.problems.filter(({ kind }) => kind === 'approximated'),
    output: { ...output, buffers },
    dispatch: { ...given.dispatch, sample: undefined },
  };
}

function unjudged(recorded: Recorded, kind: Problem['kind'], why: string): DispatchCase {
  const message = `It was not checked. ${why}`;
  return {
    ...recorded,
    summary: message,
    problems: [...recorded.problems, { severity: 'warning', kind, message }],
  };
}

class Judgement {
  private readonly plan: Plan;

  constructor(
    private readonly recorded: Recorded,
    private readonly sample: Sample | undefined,
    private readonly watching: Watching,
  ) {
    this.plan = planForReference(recorded.kernel, undefined);
  }

  async result(): Promise<CaseResult> {
    const { plan, recorded } = this;
    const required = requiredSubgroupSize(plan.passes[0]);
    const offered = recorded.dispatch.subgroupSizes;
    // The usual size first, since most adapters with a range choose it.
    const likely = offered.toSorted(
      (a, b) => +(b === DEFAULT_SUBGROUP_SIZE) - +(a === DEFAULT_SUBGROUP_SIZE),
    );
    const [first = DEFAULT_SUBGROUP_SIZE, ...others] = required ? [required] : likely;
    let best = { size: first, result: await this.at(first) };
    if (required || !seesSubgroups(plan)) return this.qualified(best.result);

    for (const size of others) {
      if (best.result.verdict === 'pass') break;
      const result = await this.at(size);
      if (BEST_FIRST.indexOf(result.verdict) < BEST_FIRST.indexOf(best.result.verdict))
        best = { size, result };
    }
    const result = this.qualified(best.result);
    return isBad(result.verdict)
      ? result
      : { ...result, problems: [...result.problems, ...(await this.faultsBeside(best.size))] };
  }

  private trialAt(subgroupSize: number): Trial {
    const {
      recorded: { kernel, output },
      plan,
      sample,
      watching,
    } = this;
    const initial = new Map(output.buffers.map(({ name, before }) => [name, before]));
    return new Trial(kernel, plan, initial, { subgroupSize, sample }, watching);
  }

  private async at(subgroupSize: number): Promise<CaseResult> {
    const { recorded, plan, sample, watching } = this;
    const lanes = laneMapOf(plan.passes[0], 0, subgroupSize, 'linear');
    const output = { ...recorded.output, passes: [{ ...recorded.output.passes[0], lanes }] };
    const compare = async (buffers: Output['buffers']): Promise<CaseResult> =>
      asEnded(
        await compareWithReference(
          { ...recorded, problems: [], output: { ...output, buffers } },
          { force: true, lanesAreGuessed: true, sample, watching },
        ),
      );
    if (!sample) return compare(output.buffers);

    const { memory } = await this.trialAt(subgroupSize).run();
    const isComparable = !output.buffers.some(
      ({ layout, after }) => after && JSON.stringify(layout).includes('"atomic"'),
    );
    const parts = output.buffers.map(({ after, ...buffer }) => {
      const sampled = memory.get(buffer.name);
      return after && sampled && new SampledBuffer({ ...buffer, after }, sampled, isComparable);
    });
    const result = await compare(output.buffers.map((buffer, index) => parts[index]?.narrowed() ?? buffer));
    const buffers = (result.output ?? output).buffers.map(
      (buffer, index) => parts[index]?.widened(buffer) ?? buffer,
    );
    const compared = parts.reduce((sum, part) => sum + (part?.compared ?? 0), 0);
    return asSample(
      { ...result, output: { ...output, buffers } },
      sample,
      volume(plan.passes[0].dispatch),
      compared,
    );
  }

  /** What may be Lanescope's approximation is not blamed on the kernel or the GPU. */
  private qualified(result: CaseResult): CaseResult {
    const { problems: approximations, output } = this.recorded;
    const isDoubtful = ({ kind }: Problem): boolean => kind === 'mismatch' || kind === 'out-of-bounds';
    if (approximations.length === 0 || !result.problems.some(isDoubtful))
      return { ...result, problems: [...result.problems, ...approximations] };
    const summary = `It cannot be judged: ${approximations[0].message}`;
    return { ...result, verdict: 'unchecked', summary, problems: approximations, output };
  }

  /** One warning for all the faults that the kernel would have at other subgroup sizes. */
  private async faultsBeside(own: number): Promise<Problem[]> {
    const faults = new Map<number, Problem>();
    for (const size of SUBGROUP_SIZES.filter((other) => other !== own)) {
      const { findings } = await this.trialAt(size).check();
      const fault = withoutSilenced(findings, this.recorded.kernel.sources).find(isError);
      if (fault) faults.set(size, fault);
      // Each runaway loop costs the whole budget.
      if (fault?.kind === 'runaway-loop') break;
    }
    const [subgroupSizes, [fault]] = [[...faults.keys()], [...faults.values()]];
    if (!fault) return [];
    const warning = findingOf('subgroup-size-dependent', undefined, {
      message: `It is sound at subgroup size ${own}, but not at ${subgroupSizes.join(', ')}. At ${subgroupSizes[0]}: ${fault.message}`,
      repair: "If the program picks this kernel by its adapter's subgroup size, nothing is wrong.",
    });
    return withoutSilenced([{ ...warning, place: fault.place, subgroupSizes }], this.recorded.kernel.sources);
  }
}

/** The program chose its counts, and its GPU finished, so neither a short dispatch nor a long loop is a fault. */
function asEnded(result: CaseResult): CaseResult {
  const problems = result.problems.map((problem): Problem => {
    if (problem.kind === 'short-dispatch') return { ...problem, severity: 'info' };
    if (problem.kind !== 'runaway-loop') return problem;
    const message =
      'It was not checked to its end: this loop ended on the GPU, but is too long for the reference, or waits for a later workgroup.';
    return { severity: 'warning', kind: 'not-checked', place: problem.place, message };
  });
  const stop = problems.find(
    ({ kind }) => kind === 'not-checked' || kind === 'not-compared' || kind === 'too-large',
  );
  if (!stop || problems.some(isError)) return { ...result, problems };
  return { ...result, problems, verdict: 'unchecked', summary: stop.message };
}

function asSample(
  result: CaseResult,
  { workgroups, seed }: Sample,
  total: number,
  compared: number,
): CaseResult {
  const scope = `Only ${formatCount(workgroups)} of ${plural(total, 'workgroup')} were checked (seed ${seed})`;
  const note: Problem = {
    severity: 'info',
    kind: 'sampled',
    message: `${scope}, as all would take too long.`,
  };
  const problems = [...result.problems, note];
  if (result.verdict === 'unchecked' || isBad(result.verdict))
    return { ...result, problems, summary: `${scope}. ${result.summary}` };
  const values =
    compared > 0
      ? `their ${plural(compared, 'value')} agree with the reference`
      : 'no value could be compared';
  return {
    ...result,
    problems,
    verdict: 'unchecked',
    summary: `${scope}: no fault was found, and ${values}.`,
  };
}
