// Runs one plan on the reference interpreter: plainly, with the checks, or with other observers.
import { executeOnThreads } from '../backend/threads/sharing';
import type { Threads } from '../backend/threads/threads';
import type { Memory } from '../gpu/execute';
import type { ChoiceLog } from '../instrument/choices';
import type { Kernel } from '../kernel/kernel';
import type { Plan } from '../kernel/plan';
import { turnsOf } from '../kernel/schedule';
import { DEFAULT_LOOP_LIMIT } from '../kernel/setup';
import { ProblemError } from '../problem';
import { AccessLog } from '../analysis/accesses';
import { Checks } from '../analysis/checks/checks';
import { type Finding, isFinding, merged } from '../analysis/checks/findings';
import { FloatError } from '../analysis/checks/float-error';
import { findUnorderedSums } from '../analysis/checks/float-sums';
import { findSinks, downgradeDiscardedRaces } from '../analysis/checks/sinks';
import { SourceLog } from '../analysis/taint/sources';
import { findStoredNaNs, withStoredNaNs } from '../analysis/checks/stored-nans';
import type { LaneFocus } from '../analysis/checks/subgroup-watch';
import { graded } from '../analysis/checks/table';
import { laterFirst, waitingCheck } from '../analysis/checks/waiting';
import { volume } from '../schema';
import { type Conditions, execute, type ExecuteOptions, type ReferenceResult } from '../reference/execute';
import type { Observer } from '../reference/observer';
import { type Irregularity, Replay } from '../analysis/replay';
import type { LaneMap } from '../trace/lane-map';
import type { Output } from '../record/record';
import { outputOf } from '../record/outcomes';
import { portabilityFindingsOf } from './portability';

/** Past this many trips, a run without the checks finds out much sooner whether the loop ever ends. */
const BRIEF_LOOP_LIMIT = 20_000;

type LoopLimit = ExecuteOptions['loopLimit'];

/** An attempt has the result of a run that ended, or else the finding for the loop that did not. */
interface Attempt {
  run?: ReferenceResult;
  runaway?: Finding;
}

export type Watching = Pick<ExecuteOptions, 'signal' | 'onProgress' | 'mostWork'> & {
  threads?: Threads;
  /** The run with the checks also logs which bytes it reads and writes, and then stays on one thread. */
  logsAccesses?: boolean;
};

export interface Checked extends Pick<Checks, 'sourceLog' | 'lanes'> {
  /** It is undefined if a loop ran away. */
  run: ReferenceResult | undefined;
  findings: Finding[];
  accesses?: AccessLog;
}

/** A plan, its inputs and one set of conditions. Every run of it does the same, whatever watches it. */
export class ReferenceRun {
  private floatError: Promise<{ bounds: FloatError; sourceLog: SourceLog }> | undefined;

  constructor(
    readonly kernel: Kernel,
    readonly plan: Plan,
    private readonly initial: Memory,
    readonly conditions: Conditions,
    private readonly watching: Watching,
    /** The choices that a GPU made in each pass, for the reference to make too. */
    private readonly choices?: ChoiceLog[],
  ) {}

  under(changed: Partial<Conditions>): ReferenceRun {
    const { kernel, plan, initial, conditions, watching, choices } = this;
    return new ReferenceRun(kernel, plan, initial, { ...conditions, ...changed }, watching, choices);
  }

  /** Sets up a run of a rewritten plan, with the lanes and choices that a GPU had in it. */
  following(plan: Plan, recorded: (LaneMap | undefined)[], choices: ChoiceLog[]): ReferenceRun {
    const { kernel, initial, conditions, watching } = this;
    const memory = new Map(
      plan.buffers.map((buffer) => [buffer.name, initial.get(buffer.name) ?? buffer.makeContents()]),
    );
    return new ReferenceRun(
      kernel,
      plan,
      memory,
      { ...conditions, mapping: { recorded } },
      watching,
      choices,
    );
  }

  get isReplay(): boolean {
    return this.choices !== undefined;
  }

  /** Runs with the GPU's choices, and reports the first that is not legal. */
  async replayed(): Promise<Attempt & { irregularity?: Irregularity }> {
    const replay = new Replay(this.choices ?? []);
    return {
      ...(await caught(this.runWithin(this.loopLimit, [], { replay }))),
      irregularity: replay.irregularity,
    };
  }

  run(...observers: Observer[]): Promise<ReferenceResult> {
    return this.runWithin(this.loopLimit, observers);
  }

  attempt(...observers: Observer[]): Promise<Attempt> {
    return caught(this.run(...observers));
  }

  async check(focus: LaneFocus = 'operations'): Promise<Checked> {
    const { loopLimit } = this;
    if (loopLimit === 'off' || loopLimit <= BRIEF_LOOP_LIMIT) return this.checkWithin(loopLimit, focus);
    const brief = await this.checkWithin(BRIEF_LOOP_LIMIT, focus);
    if (brief.run) return brief;
    const { runaway } = await this.attempt();
    if (!runaway) return this.checkWithin(loopLimit, focus);
    return { ...brief, findings: brief.findings.with(-1, runaway) };
  }

  /** `sourceLog` has the places where a value within its bound could have taken another branch or index. */
  boundFloatError(): Promise<{ bounds: FloatError; sourceLog: SourceLog }> {
    const sourceLog = new SourceLog(this.plan);
    const bounds = new FloatError(sourceLog);
    return (this.floatError ??= this.run(bounds).then(() => ({ bounds, sourceLog })));
  }

  outputOf({ memory, lanes, dispatches }: ReferenceResult): Output {
    const passes = lanes.map((map, index) => ({ lanes: map, ...dispatches[index] }));
    return outputOf(this.plan, this.initial, { memory, passes, instrumented: false, problems: [] });
  }

  private get loopLimit(): LoopLimit {
    return this.kernel.setup.loopLimit ?? DEFAULT_LOOP_LIMIT;
  }

  private runWithin(
    loopLimit: LoopLimit,
    given: Observer[],
    { checks, replay = this.choices && new Replay(this.choices) }: { checks?: Checks; replay?: Replay } = {},
  ): Promise<ReferenceResult> {
    const { kernel, plan, initial } = this;
    const options = { ...this.conditions, ...this.watching, loopLimit };
    if (given.length === 0 && !replay) return executeOnThreads(kernel, plan, initial, options, checks);
    const observers = [...(checks?.observers ?? []), ...given, ...(replay ? [replay] : [])];
    return execute(plan, initial, { ...options, observers });
  }

  /** A runaway loop is the last of the findings. */
  private async checkWithin(loopLimit: LoopLimit, focus: LaneFocus): Promise<Checked> {
    const checks = new Checks(this.plan, focus);
    const { faults, caveats, sourceLog, lanes } = checks;
    const accesses = this.watching.logsAccesses ? new AccessLog() : undefined;
    const { run, runaway = [] } = await caught(
      this.runWithin(loopLimit, accesses ? [accesses] : [], { checks }),
    );
    const rerun = (observer: Observer): Promise<Attempt> => caught(this.runWithin(loopLimit, [observer]));
    const drafts = await downgradeDiscardedRaces(faults.take(), sourceLog, rerun);
    drafts.push(...(await findSinks(sourceLog, rerun)));
    if (run) drafts.push(...(await findUnorderedSums(sourceLog, rerun)));
    const hasNonFinite = drafts.some(({ kind }) => kind === 'non-finite');
    const stored = hasNonFinite ? await findStoredNaNs(this.plan, rerun) : [];
    const findings = merged(withStoredNaNs(drafts, stored).map(graded)).concat(
      merged(caveats.take().map(graded)),
      run ? checks.shortDispatch.findings().map(graded) : [],
      run && checks.polling.mayWait && !this.isReplay ? await this.findWaits() : [],
      portabilityFindingsOf(this.plan),
      runaway,
    );
    return { run, findings, sourceLog, lanes, accesses: run && accesses };
  }

  /** A wait for an earlier workgroup ends at once in the usual order, so it takes a run of its own to see it. */
  private async findWaits(): Promise<Finding[]> {
    const { plan, conditions } = this;
    const last = { pass: plan.passes.length - 1, turn: turnsOf(plan, plan.passes.length - 1) - 1 };
    // The rest of a dispatch is needed only for what comes after it.
    const choose: Conditions['choose'] = ({ dispatch, passIndex, turn }) =>
      laterFirst(volume(dispatch), !conditions.sample && (passIndex < last.pass || turn < last.turn));
    const { runaway } = await this.under({ choose }).attempt(waitingCheck());
    return runaway?.kind === 'waits-on-workgroup' ? [runaway] : [];
  }
}

async function caught(running: Promise<ReferenceResult>): Promise<Attempt> {
  try {
    return { run: await running };
  } catch (error) {
    const runaway = error instanceof ProblemError && error.problems.find(isFinding);
    if (runaway) return { runaway };
    throw error;
  }
}
