// Somewhere to run a plan: a GPU, or the reference.
import type { Gpu } from '../gpu/device';
import type { Memory } from '../gpu/session';
import type { Kernel } from '../kernel/kernel';
import type { Plan } from '../kernel/plan';
import type { Problem } from '../problem';
import type { CaseProgress } from '../record/record';
import type { LaneMap } from '../trace/lane-map';
import type { PlanOptions, PlanRun } from './run-plan';
import type { Threads } from './threads/threads';

export interface RunOptions {
  /** Hears of long work about ten times a second. */
  onProgress?: (progress: CaseProgress) => void;
  /** Ends long work early, by throwing its reason. */
  signal?: AbortSignal;
  /** For the reference to share long dispatches with. */
  threads?: Threads;
}

export interface DebugRun {
  memory: Memory;
  /** By pass. */
  lanes: (LaneMap | undefined)[];
}

export interface Backend {
  on: 'gpu' | 'reference';
  /** Absent on the reference. */
  gpu?: Gpu;
  /** Absent without the `subgroups` feature. */
  mostLanes: number | undefined;
  mostLogBytes: number;
  /** Compiles and plans, and runs nothing. Warnings go to `problems`; errors are thrown. */
  prepare(kernel: Kernel, problems: Problem[]): Promise<Plan>;
  /** The run whose output is judged: once, as a benchmark or for many iterations, as the setup says. */
  run(kernel: Kernel, plan: Plan, initial: Memory, options: PlanOptions): Promise<PlanRun>;
  /** A plan to rewrite, for a kernel that has been prepared. Of many iterations, it has the first. */
  plan(kernel: Kernel): Plan;
  /** Runs a plan once, from its first contents, with its loops guarded. */
  runRewritten(kernel: Kernel, plan: Plan): Promise<DebugRun>;
}
