// The checks that excuse no value: of the dispatch, and of what other GPUs and compilers make of the kernel.
import { droppedDispatchCheck } from '../reference/checks/dropped-dispatch';
import { type Finding, Findings } from '../reference/checks/findings';
import { ShortDispatchCheck } from '../reference/checks/short-dispatch';
import { simplificationCheck } from '../reference/checks/simplification';
import { staleVariableCheck } from '../reference/checks/stale-variables';
import { PollingSurvey, waitingCheck } from '../reference/checks/waiting';
import type { Observer } from '../reference/observer';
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
    if (!this.polling.mayWait || this.trial.isReplay) return [];
    const { runaway } = await this.trial.under({ orderSeed: 1 }).attempt(waitingCheck());
    return runaway?.kind === 'waits-on-workgroup' ? [runaway] : [];
  }
}
