// A test must keep as the right answer neither a fault, nor a value that another run may rightly not give.
import { hasSpoiltInputs } from './host-mistakes';
import type { CaseResult } from './record';

/** Says why a test made of this result should not expect its values. It gives nothing if the test should. */
export function whyNotExpectable(result: CaseResult): string | undefined {
  const { verdict, problems, output, dispatch } = result;
  if (hasSpoiltInputs(problems)) return 'its recorded inputs come from a mistake of the host';
  if (verdict !== 'pass') return `its verdict is "${verdict}"`;
  const written = output?.buffers.filter(({ after }) => after) ?? [];
  // A GPU may give any value for an operation that makes or takes one.
  if (dispatch?.nan ?? problems.some(({ kind }) => kind === 'non-finite' || kind === 'non-finite-output'))
    return 'it makes or stores a NaN or an infinity';
  if (written.length === 0) return 'it has no output to keep';
  const varying = varyingBuffersOf(result);
  return varying.length === written.length ? describeVarying(varying) : undefined;
}

/** These outputs may follow the order of atomics. A setup that states a buffer's values vouches that it does not. */
export function varyingBuffersOf({ kernel, orderDependent = [] }: CaseResult): string[] {
  const stated = kernel.setup.expect?.filter(({ oracle = 'values' }) => oracle === 'values') ?? [];
  return orderDependent.filter((name) => !stated.some(({ buffer }) => buffer === name));
}

export function describeVarying(buffers: string[]): string {
  return `the values of ${buffers.join(', ')} may depend on the order of atomics`;
}
