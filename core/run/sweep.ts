import type { Kernel } from '../kernel/kernel';
import { byUrgency } from '../verdict';
import type { CaseResult, Sweep } from '../record/record';

/**
 * Runs a kernel at each value of the override that its benchmark sweeps, or with none, once. The result is that
 * of the fastest value, unless one went wrong.
 */
export async function acrossSweep(
  kernel: Kernel,
  run: (kernel: Kernel) => Promise<CaseResult>,
): Promise<CaseResult> {
  if (!kernel.setup.benchmark?.sweep) return run(kernel);
  const { override, values } = kernel.setup.benchmark.sweep;
  const points: Sweep['points'] = [];
  let shown: { value: number; result: CaseResult } | undefined;
  for (const value of values) {
    const result = await run(withOverride(kernel, override, value));
    points.push({ value, verdict: result.verdict, summary: result.summary, timing: result.timing });
    const precedence = shown
      ? byUrgency(result, shown.result) || medianOf(result) - medianOf(shown.result)
      : -1;
    if (precedence < 0) shown = { value, result };
    // After a hang, each further value would only wait out the deadline.
    if (result.problems.some(({ kind }) => kind === 'device-lost')) break;
  }
  if (!shown) throw new Error('A sweep has at least one value');
  const summary = `With ${override}=${shown.value}: ${shown.result.summary}`;
  return { ...shown.result, kernel, summary, sweep: { override, points } };
}

function medianOf({ timing }: CaseResult): number {
  return timing?.total.statistics?.median ?? Number.MAX_VALUE;
}

function withOverride(kernel: Kernel, name: string, value: number): Kernel {
  const { overrides, passes, benchmark } = kernel.setup;
  return {
    ...kernel,
    setup: {
      ...kernel.setup,
      overrides: { ...overrides, [name]: value },
      passes: passes?.map((pass) =>
        Object.hasOwn(pass.overrides ?? {}, name)
          ? { ...pass, overrides: { ...pass.overrides, [name]: value } }
          : pass,
      ),
      benchmark: { ...benchmark, sweep: undefined },
    },
  };
}
