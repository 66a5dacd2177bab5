// Adds the reference's checks to a run that the reference itself made.
import type { RunOptions } from '../backend/backend';
import { planForReference, subgroupSizeFor } from '../backend/prepare';
import { isError, type Problem, ProblemError } from '../problem';
import type { CaseResult } from '../record/record';
import type { Conditions } from '../reference/execute';
import { byUrgency } from '../verdict';
import { pacedWatching } from './comparison-limits';
import { withoutSilenced } from './silence';
import { Trial } from './trial';

export interface Checking extends RunOptions {
  /** Let the reference take as long as it needs. */
  force?: boolean;
  /** Look for faults only to explain a wrong value. */
  noCheck?: boolean;
}

/** If they would take too long, the result gets a note of the kind `too-large` in their place. */
export async function withChecks(
  result: CaseResult,
  conditions: Omit<Conditions, 'subgroupSize'>,
  { force = false, noCheck, signal, onProgress }: Checking = {},
): Promise<CaseResult> {
  const { id, kernel, output } = result;
  if (!output || (noCheck && result.verdict !== 'fail')) return result;
  const subgroupSize = subgroupSizeFor(kernel.setup);
  const trial = new Trial(
    kernel,
    planForReference(kernel, subgroupSize),
    new Map(output.buffers.map(({ name, before }) => [name, before])),
    { ...conditions, subgroupSize },
    pacedWatching(force, { signal, onProgress: (done, total) => onProgress?.({ id, done, total }) }),
  );
  try {
    const findings = withoutSilenced((await trial.check()).findings, kernel.sources);
    const fault = findings.find(isError);
    const isWorse = fault && byUrgency({ verdict: 'fail' }, result) < 0;
    return {
      ...result,
      ...(isWorse && { verdict: 'fail', summary: fault.message }),
      problems: [...result.problems, ...findings].sort((a, b) => +isError(b) - +isError(a)),
    };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const [{ kind, message, place }] = error.problems;
    const note: Problem = {
      severity: 'warning',
      kind: kind === 'too-large' ? kind : 'not-checked',
      message: `The checks were cut short. ${message}`,
      place,
    };
    return { ...result, problems: [...result.problems, note] };
  }
}
