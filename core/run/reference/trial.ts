import type { Memory } from '../../gpu/execute';
import type { Kernel } from '../../kernel/kernel';
import type { Plan } from '../../kernel/plan';
import { DEFAULT_LOOP_LIMIT } from '../../kernel/setup';
import { ProblemError } from '../../problem';
import { allChecks } from '../../reference/checks/checks';
import { type Finding, Findings, isFinding } from '../../reference/checks/findings';
import { FloatError } from '../../reference/checks/float-error';
import { Leeway } from '../../reference/checks/leeway';
import { type Conditions, execute, type ExecuteOptions, type ReferenceRun } from '../../reference/execute';
import type { Instrument } from '../../reference/instrument';
import type { Output } from '../record';
import { outputOf } from '../run-kernel';

export type Watching = Pick<ExecuteOptions, 'signal' | 'onProgress'>;

export interface Checked {
  /** Absent if a loop ran away. */
  run: ReferenceRun | undefined;
  findings: Finding[];
  /** Where the order of atomics mattered. */
  leeway: Leeway;
}

/** A plan, its inputs and one set of conditions. Every run of it does the same, whatever watches it. */
export class Trial {
  private floatError: Promise<{ bounds: FloatError; leeway: Leeway }> | undefined;

  constructor(
    readonly kernel: Kernel,
    readonly plan: Plan,
    private readonly initial: Memory,
    readonly conditions: Conditions,
    private readonly watching: Watching,
  ) {}

  under(changed: Partial<Conditions>): Trial {
    return new Trial(this.kernel, this.plan, this.initial, { ...this.conditions, ...changed }, this.watching);
  }

  run(...instruments: Instrument[]): Promise<ReferenceRun> {
    const loopLimit = this.kernel.setup.loopLimit ?? DEFAULT_LOOP_LIMIT;
    return execute(this.plan, this.initial, { ...this.conditions, ...this.watching, loopLimit, instruments });
  }

  /** Gives a loop that ran away as a finding. */
  async attempt(...instruments: Instrument[]): Promise<{ run?: ReferenceRun; runaway?: Finding }> {
    try {
      return { run: await this.run(...instruments) };
    } catch (error) {
      const runaway = error instanceof ProblemError && error.problems.find(isFinding);
      if (runaway) return { runaway };
      throw error;
    }
  }

  async check(...instruments: Instrument[]): Promise<Checked> {
    const [findings, leeway] = [new Findings(), new Leeway(this.plan)];
    const { run, runaway = [] } = await this.attempt(...instruments, ...allChecks(findings, leeway));
    return { run, findings: findings.list().concat(runaway), leeway };
  }

  /** `leeway` is where a value within its bound could have taken another branch or index. */
  boundFloatError(): Promise<{ bounds: FloatError; leeway: Leeway }> {
    const leeway = new Leeway(this.plan);
    const bounds = new FloatError(leeway);
    return (this.floatError ??= this.run(bounds).then(() => ({ bounds, leeway })));
  }

  outputOf({ memory, lanes }: ReferenceRun): Output {
    const passes = lanes.map((map) => ({ lanes: map }));
    return outputOf(this.plan, this.initial, { memory, passes, instrumented: false, problems: [] });
  }
}
