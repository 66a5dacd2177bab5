import type { Kernel } from '../../kernel/kernel';
import type { Problem } from '../../problem';
import type { Conditions } from '../../reference/execute';
import { runBaselines } from '../../judge/baselines';
import { judge } from '../../judge/judge';
import type { CaseResult } from '../../record/record';
import { describeChosenEntry, initialMemoryOf, resultOfError } from '../run-kernel';
import { planForReference, type ReferenceOptions, subgroupSizeFor, validate } from '../../backend/prepare';
import { withoutSilenced } from '../../judge/silence';
import { Trial } from '../../judge/trial';

/** The subgroup size comes from the setup: its `subgroupSize`, or else 32 if it supports that. */
export type ReferenceRunOptions = ReferenceOptions & Omit<Conditions, 'subgroupSize'>;

/** Takes a kernel from source to verdict on the CPU. The checks run only if it fails, to say why. */
export async function runOnReference(
  id: string,
  kernel: Kernel,
  options: ReferenceRunOptions = {},
): Promise<CaseResult> {
  const { validator, signal, onProgress, ...conditions } = options;
  const warnings: Problem[] = [];
  try {
    warnings.push(...(await validate(kernel, validator)));
    const subgroupSize = subgroupSizeFor(kernel.setup);
    const plan = planForReference(kernel, subgroupSize);
    const trial = new Trial(
      kernel,
      plan,
      initialMemoryOf(plan),
      { ...conditions, subgroupSize },
      {
        signal,
        onProgress: (done, total) => onProgress?.({ id, done, total }),
      },
    );
    const output = trial.outputOf(await trial.run());
    const baselines = await runBaselines(kernel, output, (other) => runOnReference(id, other, options));
    const judgement = judge(kernel, output, undefined, baselines);
    const findings =
      judgement.verdict === 'fail' ? withoutSilenced((await trial.check()).findings, kernel.sources) : [];
    const problems = [...judgement.problems, ...findings, ...warnings, ...describeChosenEntry(kernel, plan)];
    return { id, kernel, ...judgement, problems, ranOn: 'reference' };
  } catch (error) {
    return { ...resultOfError(id, kernel, error, warnings), ranOn: 'reference' };
  }
}
