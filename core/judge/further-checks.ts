// The checks that excuse no value: of the dispatch, and of what other GPUs and compilers make of the kernel.
import { turnsOf } from '../kernel/schedule';
import { droppedDispatchCheck } from '../reference/checks/dropped-dispatch';
import { type Finding, Findings } from '../reference/checks/findings';
import { ShortDispatchCheck } from '../reference/checks/short-dispatch';
import { simplificationCheck } from '../reference/checks/simplification';
import { staleVariableCheck } from '../reference/checks/stale-variables';
import { laterFirst, PollingSurvey, waitingCheck } from '../reference/checks/waiting';
import type { Conditions } from '../reference/execute';
import type { Observer } from '../reference/observer';
import { volume } from '../schema';
import { portabilityFindingsOf } from './portability';
import type { Trial } from './trial';

/** For one run. Its observers go before any that add instructions of their own. */
export class FurtherChecks {
  readonly observers: Observer[];
  private readonly found = new Findings();
  private readonly reach = new ShortDispatchCheck();
  private readonly polling = new PollingSurvey();

  constructor(private readonly trial: Trial) {
    this.observers = [
      this.polling,
      simplificationCheck(this.found),
      this.reach,
      droppedDispatchCheck(this.found, trial.plan.passes),
      staleVariableCheck(this.found),
    ];
  }

  async findings(hasEnded: boolean): Promise<Finding[]> {
    const ofWholeRun = hasEnded ? [...this.reach.findings(), ...(await this.waits())] : [];
    return [...this.found.list(), ...ofWholeRun, ...portabilityFindingsOf(this.trial.plan)];
  }

  /** A wait for an earlier workgroup ends at once in the usual order, so it takes a second run to see it. */
  private async waits(): Promise<Finding[]> {
    const { polling, trial } = this;
    if (!polling.mayWait || trial.isReplay) return [];
    const last = {
      pass: trial.plan.passes.length - 1,
      turn: turnsOf(trial.plan, trial.plan.passes.length - 1) - 1,
    };
    // The rest of a dispatch is needed only for what comes after it.
    const choose: Conditions['choose'] = ({ dispatch, passIndex, turn }) =>
      laterFirst(volume(dispatch), !trial.conditions.sample && (passIndex < last.pass || turn < last.turn));
    const { runaway } = await trial.under({ choose }).attempt(waitingCheck());
    return runaway?.kind === 'waits-on-workgroup' ? [runaway] : [];
  }
}
