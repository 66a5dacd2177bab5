// A test must keep as the right answer neither a fault, nor a value that another run may rightly not give.
import { isFloat, kindsIn, Scalars } from '../data/scalars';
import { hasSpoiltInputs } from './host-mistakes';
import type { BufferRecord, CaseResult } from './record';

/** Says why a test made of this result should not expect its values. It gives nothing if the test should. */
export function whyNotExpectable(result: CaseResult): string | undefined {
  const { verdict, problems, output } = result;
  if (hasSpoiltInputs(problems)) return 'its recorded inputs come from a mistake of the host';
  if (verdict !== 'pass') return `its verdict is "${verdict}"`;
  const written = output?.buffers.filter(({ after }) => after) ?? [];
  // A GPU may give any value for an operation that makes or takes one.
  if (problems.some(({ kind }) => kind === 'non-finite') || written.some(endsNonFinite))
    return 'it makes or leaves a NaN or an infinity';
  if (written.length === 0) return 'it has no output to keep';
  const varying = varyingBuffersOf(result);
  return varying.length === written.length ? describeVarying(varying) : undefined;
}

function endsNonFinite({ layout, before, after = before }: BufferRecord): boolean {
  if (!kindsIn(layout).some(isFloat)) return false;
  const values = new Scalars(layout, after);
  for (let scalar = 0; scalar < values.length; scalar++)
    if (!Number.isFinite(values.get(scalar))) return true;
  return false;
}

/** These outputs may follow the order of atomics. A setup that states a buffer's values vouches that it does not. */
export function varyingBuffersOf({ kernel, orderDependent = [] }: CaseResult): string[] {
  const stated = kernel.setup.expect?.filter(({ oracle = 'values' }) => oracle === 'values') ?? [];
  return orderDependent.filter((name) => !stated.some(({ buffer }) => buffer === name));
}

export function describeVarying(buffers: string[]): string {
  return `the values of ${buffers.join(', ')} may depend on the order of atomics`;
}
