import type { Gpu } from '../gpu/device';
import type { Memory } from '../gpu/execute';
import type { GpuRun } from '../gpu/guarded-run';
import { chooseSubgroupSize } from '../gpu/subgroup-size';
import { requireFeatures, requireLimits, requireMemoryModel } from '../gpu/support';
import { type Kernel, readPrograms } from '../kernel/kernel';
import type { Plan } from '../kernel/plan';
import { planKernel } from '../kernel/planner';
import { describeProblem, isError, type Problem, ProblemError, UnsupportedError } from '../problem';
import { reflect } from '../wgsl/reflect';
import { runBaselines } from '../judge/baselines';
import { describeClock } from '../record/describe-timing';
import { judge } from '../judge/judge';
import type { CaseProgress, CaseResult, Output } from '../record/record';
import { runPlan, withPace } from '../backend/run-plan';
import { sweepOverride } from './sweep-override';

export interface RunOptions {
  /** Hears of a litmus test or a benchmark about ten times a second. */
  onProgress?: (progress: CaseProgress) => void;
  /** Ends a litmus test or a benchmark early, by throwing its reason. */
  signal?: AbortSignal;
  /** The kernel is known to end, so it needs no guarded run. Only for the catalog's own, unedited. */
  trusted?: boolean;
}

/** Compiles and plans a kernel for an adapter, without running it. Warnings go to `problems`; errors are thrown. */
export async function prepareKernel(gpu: Gpu, kernel: Kernel, problems: Problem[]): Promise<Plan> {
  requireMemoryModel(gpu.adapter, kernel.setup);
  const programs = readPrograms(kernel);
  for (const program of programs.values()) {
    requireFeatures(gpu.adapter, program);
    const messages = await gpu.compiler.diagnose(program.source);
    if (messages.some(isError)) throw new ProblemError(messages);
    problems.push(...messages);
  }
  const plan = planKernel(kernel, programs, chooseSubgroupSize(gpu.adapter, kernel.setup));
  requireLimits(gpu.adapter, plan);
  return plan;
}

/** Takes a kernel from source to verdict. Whatever is wrong with it ends up in the result. */
export async function runKernel(
  gpu: Gpu,
  id: string,
  kernel: Kernel,
  options: RunOptions = {},
): Promise<CaseResult> {
  const { onProgress, signal, trusted } = options;
  signal?.throwIfAborted();
  const sweep = kernel.setup.benchmark?.sweep;
  if (sweep) return sweepOverride(kernel, sweep, (point) => runKernel(gpu, id, point, options));

  const problems: Problem[] = [];
  try {
    const plan = await prepareKernel(gpu, kernel, problems);
    const initial = initialMemoryOf(plan);
    const { timing, pace, ...run } = await runPlan(gpu, kernel.setup, plan, initial, {
      trusted,
      signal,
      onProgress: onProgress && ((progress) => onProgress({ id, ...progress })),
    });
    const output = outputOf(plan, initial, run);
    const baselines = await runBaselines(kernel, output, (other) => runKernel(gpu, id, other, { signal }));
    const { litmus, ...judgement } = judge(kernel, output, timing, baselines);
    const notes = [
      ...run.problems,
      ...problems,
      ...describeChosenEntry(kernel, plan),
      ...describeClock(timing),
    ];
    return {
      id,
      kernel,
      ...judgement,
      problems: [...judgement.problems, ...notes],
      ...(litmus && { litmus: pace ? withPace(litmus, pace) : litmus }),
      ...(timing && { timing }),
    };
  } catch (error) {
    return resultOfError(id, kernel, error, problems);
  }
}

/** The `error` or `skip` that a refusal amounts to. Any other exception is thrown on. */
export function resultOfError(
  id: string,
  kernel: Kernel,
  error: unknown,
  warnings: Problem[] = [],
): CaseResult {
  if (!(error instanceof ProblemError)) throw error;
  const verdict = error instanceof UnsupportedError ? 'skip' : 'error';
  const [summary] = describeProblem(error.problems.find(isError) ?? error.problems[0]).split('\n');
  return { id, kernel, verdict, summary, problems: [...error.problems, ...warnings] };
}

export function initialMemoryOf({ buffers }: Plan): Memory {
  return new Map(buffers.map((buffer) => [buffer.name, buffer.makeContents()]));
}

export function outputOf(plan: Plan, initial: Memory, run: GpuRun): Output {
  return {
    instrumented: run.instrumented,
    clock: run.clock,
    wallNanoseconds: run.wallNanoseconds,
    passes: plan.passes.map(({ label, file, entry, workgroupSize, dispatch, repeat }, index) => ({
      label,
      file,
      entry: entry.name,
      workgroupSize,
      repeat,
      ...run.passes[index],
      dispatch: run.passes[index]?.dispatch ?? dispatch,
    })),
    buffers: plan.buffers.map(({ name, space, texture, layout, input, pass, mapping }) => ({
      name,
      space,
      ...(texture && { texture }),
      layout,
      input,
      pass,
      mapping,
      before: initial.get(name) ?? new Uint8Array(),
      after: run.memory.get(name),
    })),
  };
}

export function describeChosenEntry({ setup }: Kernel, { passes: [{ program, entry }] }: Plan): Problem[] {
  if (setup.entry !== undefined || setup.passes) return [];
  const others = reflect(program)
    .entryPoints.map(({ name }) => name)
    .filter((name) => name !== entry.name);
  if (others.length === 0) return [];
  const message = `No entry point was chosen, so ${entry.name} ran. The file also has: ${others.join(', ')}.`;
  return [{ severity: 'info', message, place: program.placeOf(entry.declaration.name) }];
}
