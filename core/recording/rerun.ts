import { DEFAULT_SUBGROUP_SIZE, planForReference } from '../backend/prepare';
import { inputsOf } from '../judge/examine';
import { ReferenceRun } from '../judge/reference-run';
import type { Kernel } from '../kernel/kernel';
import { withDispatches } from '../kernel/plan';
import type { Output } from '../record/record';

/** Sets up a run of a stored dispatch on the reference, from the inputs that it had. */
export function rerunOf(kernel: Kernel, output: Output, mostWork: number): ReferenceRun {
  const { passes } = output;
  return new ReferenceRun(
    kernel,
    withDispatches(planForReference(kernel, undefined), passes),
    inputsOf(output),
    { mapping: { recorded: passes.map(({ lanes }) => lanes) }, subgroupSize: DEFAULT_SUBGROUP_SIZE },
    { mostWork },
  );
}
