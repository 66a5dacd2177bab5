// The parts of a case that can be large, and that running it again brings back.
import { sha256Of } from '../hash';
import type { CaseResult, Output } from './record';

/** A case that did not fail keeps its buffers only up to this size. */
const MOST_KEPT_BYTES = 2 ** 20;

export type LargeOutputs = Pick<CaseResult, 'output' | 'traces' | 'prints'>;

export function splitLargeOutputs<Case extends LargeOutputs>(
  result: Case,
): [lean: Omit<Case, keyof LargeOutputs>, large?: LargeOutputs] {
  const { output, traces, prints, ...lean } = result;
  return [lean, (output ?? traces ?? prints) && { output, traces, prints }];
}

/** Storing large buffers takes far longer than the run that made them. */
export function withoutLargeOutputs<Case extends CaseResult>(result: Case): Case {
  const bytes = (result.output?.buffers ?? []).reduce((total, { before }) => total + before.length, 0);
  return bytes > MOST_KEPT_BYTES && result.verdict !== 'fail' ? { ...result, output: undefined } : result;
}

/** Leaves hashes in place of large buffers, by which a comparison still tells whether their values changed. */
export async function withLargeOutputsHashed<Case extends CaseResult>(result: Case): Promise<Case> {
  const lean = withoutLargeOutputs(result);
  if (lean.output || !result.output) return lean;
  return { ...lean, outputHashes: await hashesOf(result.output) };
}

/** Hashes each buffer that was written. */
export async function hashesOf({ buffers }: Output): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const { name, after } of buffers) {
    // Web Crypto refuses shared memory, which the reference's threads write.
    const own = after && (after.buffer instanceof ArrayBuffer ? after : new Uint8Array(after));
    if (own) hashes[name] = await sha256Of(own);
  }
  return hashes;
}

/** Sums the lengths of all the byte arrays in a value. */
export function bytesIn(value: unknown): number {
  if (value instanceof Uint8Array) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((total: number, part) => total + bytesIn(part), 0);
}
