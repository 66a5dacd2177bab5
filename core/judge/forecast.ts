// How long a run of the reference will take at the least, going by the pace that it has kept.
import type { Plan } from '../kernel/plan';
import { volume } from '../schema';

/** A run is slow until its code has been optimised, so its first stretch of this length is not extrapolated. */
const SECONDS_OF_STRETCH = 0.75;

interface Reading {
  /** Workgroups. */
  done: number;
  seconds: number;
}

export class Forecast {
  /** How many workgroups are done when each pass of the first round ends. */
  private readonly ends: number[];
  private stretch: Reading & { goal: number } = { done: 0, seconds: Infinity, goal: 0 };
  /** Workgroups a second, in each stretch towards the present goal. */
  private paces: number[] = [];

  constructor(private readonly plan: Plan) {
    let sum = 0;
    this.ends = plan.passes.map(({ repeat, dispatch }) => (sum += repeat * volume(dispatch)));
  }

  /** One pass says nothing of another's workgroups, so those that have not begun count as free. */
  secondsInAll(done: number, seconds: number): number {
    const { ends, plan } = this;
    const endOfPass = ends.find((end) => end > done);
    const goal = endOfPass ?? plan.rounds * ends[ends.length - 1];
    const pace = this.paceTowards(goal, { done, seconds });
    if (pace === undefined) return seconds;
    const toGoal = seconds + Math.max(goal - done - 1, 0) / pace;
    return endOfPass === undefined ? Math.min(toGoal, (seconds * goal) / done) : toGoal;
  }

  /** The best so far. Undefined until there is one past the first stretch. */
  private paceTowards(goal: number, now: Reading): number | undefined {
    const { stretch } = this;
    const elapsed = now.seconds - stretch.seconds;
    const isAfresh = goal !== stretch.goal || elapsed < 0 || now.done < stretch.done;
    if (isAfresh) this.paces = [];
    // The workgroup under way may be all but done.
    else if (elapsed >= SECONDS_OF_STRETCH) this.paces.push((now.done - stretch.done + 1) / elapsed);
    if (isAfresh || elapsed >= SECONDS_OF_STRETCH) this.stretch = { ...now, goal };
    return this.paces.length > 1 ? Math.max(...this.paces) : undefined;
  }
}
