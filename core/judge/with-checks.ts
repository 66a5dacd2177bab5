// Adds the reference's checks to a run that the reference itself made.
import type { RunOptions } from '../backend/backend';
import { planForReference, subgroupSizeFor } from '../backend/prepare';
import { type Problem, ProblemError } from '../problem';
import type { ProblemKind } from '../problem-kinds';
import type { CaseResult } from '../record/record';
import type { Conditions } from '../reference/execute';
import { pacedWatching } from './comparison-limits';
import { Inquiry } from './inquiry';
import { Trial } from './trial';
import { withFindings } from './with-findings';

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
  options: Checking = {},
): Promise<CaseResult> {
  const { id, kernel, output } = result;
  if (!output || (options.noCheck && result.verdict !== 'fail')) return result;
  const subgroupSize = subgroupSizeFor(kernel.setup);
  const plan = planForReference(kernel, subgroupSize);
  const trial = new Trial(
    kernel,
    plan,
    new Map(output.buffers.map(({ name, before }) => [name, before])),
    { ...conditions, subgroupSize },
    pacedWatching(id, plan, options),
  );
  try {
    return await withFindings(result, new Inquiry(trial));
  } catch (error) {
    return {
      ...result,
      problems: [...result.problems, noteOfShortfall(error, 'not-checked', 'The checks were cut short')],
    };
  }
}

/** The note for work that a refusal has stopped. Any other exception is thrown on. */
export function noteOfShortfall(error: unknown, kind: ProblemKind, what: string): Problem {
  if (!(error instanceof ProblemError)) throw error;
  const [{ kind: cause, message, place }] = error.problems;
  return {
    severity: 'warning',
    kind: cause === 'too-large' ? cause : kind,
    message: `${what}. ${message}`,
    place,
  };
}
