// A case that is held against the reference. If it differs, it is cut down as far as it can be, and traced.
import type { RunOptions } from '../../backend/backend';
import { gpuBackend } from '../../backend/gpu-backend';
import type { CatalogCase, Reducible } from '../../catalog/suite';
import { withTraces } from '../../debug/trace-kernel';
import type { Gpu } from '../../gpu/device';
import { chooseSubgroupSize } from '../../gpu/subgroup-size';
import { compareWithReference } from '../../judge/against-reference';
import type { CaseResult } from '../../record/record';
import { plural } from '../../wording';
import { runKernel } from '../run-kernel';

/** Each takes a compile, so this bounds the time of a case. */
const MOST_TRIALS = 400;

/** The least program that `keeps`, by taking any smaller one that does, until none does. */
export async function shrink<Outcome>(
  start: Reducible,
  keeps: (candidate: Reducible) => Promise<Outcome | undefined>,
): Promise<{ outcome?: Outcome; cuts: number }> {
  let [least, trials, cuts] = [start, 0, 0];
  let outcome: Outcome | undefined;
  for (let isStuck = false; !isStuck;) {
    isStuck = true;
    for (const candidate of least.smaller?.() ?? []) {
      const kept = ++trials <= MOST_TRIALS ? await keeps(candidate) : undefined;
      if (kept === undefined) continue;
      [least, outcome, isStuck] = [candidate, kept, false];
      cuts++;
      break;
    }
  }
  return { outcome, cuts };
}

export async function runAgainstReference(
  gpu: Gpu,
  entry: CatalogCase,
  { signal }: RunOptions,
): Promise<CaseResult> {
  const backend = gpuBackend(gpu);
  const run = async (candidate: Reducible): Promise<CaseResult> => {
    const result = await runKernel(backend, entry.id, candidate.kernel(), { signal });
    const plannedSize = result.output && chooseSubgroupSize(gpu.adapter, result.kernel.setup);
    return compareWithReference(result, { signal, plannedSize, noCheck: true });
  };
  const whole = await run(entry);
  if (whole.verdict !== 'allowed' && whole.verdict !== 'fail') return whole;

  const { outcome: least = whole, cuts } = await shrink(entry, async (candidate) => {
    const result = await run(candidate);
    return result.verdict === whole.verdict ? result : undefined;
  });
  const traced = await withTraces(least, backend, {}, { withReference: true, signal });
  const cause = traced.problems.find(({ kind }) => kind === 'wrong-result' || kind?.startsWith('trace-'));
  const note = {
    severity: 'info',
    kind: 'shrunk',
    message: `This is what is left of the case's program after ${plural(cuts, 'cut')}. It still differs.`,
  } as const;
  return {
    ...traced,
    summary: least.verdict === 'allowed' && cause ? cause.message : traced.summary,
    problems: [...traced.problems, ...(cuts > 0 ? [note] : [])],
  };
}
