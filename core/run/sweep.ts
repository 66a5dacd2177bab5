import { readPrograms } from '../backend/programs';
import { type SweepPoint, sweepPointsOf } from '../kernel/bench-sweep';
import type { Kernel } from '../kernel/kernel';
import { ProblemError, refuse } from '../problem';
import type { CaseResult, Sweep } from '../record/record';
import { byUrgency } from '../verdict';

/**
 * Runs a kernel at each value that its benchmark sweeps, or with none, once. The result is that of the fastest
 * value, unless one went wrong.
 */
export async function acrossSweep(
  kernel: Kernel,
  run: (kernel: Kernel) => Promise<CaseResult>,
): Promise<CaseResult> {
  const wanted = sweepPointsOf(kernel.setup);
  if (wanted.length === 0) return run(kernel);
  const [{ name }] = wanted;
  if (kernel.setup.benchmark?.sweep?.define !== undefined && isSameSource(kernel, wanted))
    refuse(
      `The source is the same for every value of ${name}. It has no such override, and either does not use that define or sets it itself.`,
      { setupPath: ['benchmark', 'sweep', 'define'] },
    );

  const points: Sweep['points'] = [];
  let shown: { value: SweepPoint['value']; result: CaseResult } | undefined;
  for (const { value, setup } of wanted) {
    const result = await run({ ...kernel, setup });
    points.push({ value, verdict: result.verdict, summary: result.summary, timing: result.timing });
    const precedence = shown
      ? byUrgency(result, shown.result) || medianOf(result) - medianOf(shown.result)
      : -1;
    if (precedence < 0) shown = { value, result };
    // After a hang, each further value would only wait out the deadline.
    if (result.problems.some(({ kind }) => kind === 'device-lost')) break;
  }
  if (!shown) throw new Error('A sweep has at least one value');
  const summary = `With ${name}=${shown.value}: ${shown.result.summary}`;
  return { ...shown.result, kernel, summary, sweep: { override: name, points } };
}

function medianOf({ timing }: CaseResult): number {
  return timing?.total.statistics?.median ?? Number.MAX_VALUE;
}

/** Any name is a valid define, so a misspelt one would time one kernel many times. */
function isSameSource(kernel: Kernel, points: SweepPoint[]): boolean {
  const textOf = ({ setup }: SweepPoint): string =>
    Array.from(readPrograms({ ...kernel, setup }).values(), ({ source }) => source.text).join();
  try {
    const others = points.filter(({ value }) => value !== points[0].value);
    return others.length > 0 && others.every((point) => textOf(point) === textOf(points[0]));
  } catch (error) {
    // Its own run will report it.
    if (error instanceof ProblemError) return false;
    throw error;
  }
}
