// Somewhere to run a rewritten plan: a GPU, or the reference.
import type { Gpu } from '../../gpu/device';
import type { Memory } from '../../gpu/execute';
import { runGuarded } from '../../gpu/guarded-run';
import { chooseSubgroupSize } from '../../gpu/subgroup-size';
import type { Kernel } from '../../kernel/kernel';
import type { Plan } from '../../kernel/plan';
import { DEFAULT_LOOP_LIMIT } from '../../kernel/setup';
import { LIMITS } from '../../limits';
import { refuse } from '../../problem';
import { execute } from '../../reference/execute';
import type { LaneMap } from '../../trace/lane-map';
import { planForReference, subgroupSizeFor } from '../reference/prepare';
import { initialMemoryOf, type RunOptions } from '../run-kernel';

export interface DebugRun {
  memory: Memory;
  /** By pass. */
  lanes: (LaneMap | undefined)[];
}

export interface Device {
  on: 'gpu' | 'reference';
  hasSubgroups: boolean;
  mostLogBytes: number;
  /** Of many iterations, the first. */
  plan(kernel: Kernel): Plan;
  run(kernel: Kernel, plan: Plan): Promise<DebugRun>;
}

export function gpuDevice(gpu: Gpu): Device {
  const { limits, subgroupSizes } = gpu.adapter;
  return {
    on: 'gpu',
    hasSubgroups: subgroupSizes !== undefined,
    mostLogBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LIMITS.bufferBytes),
    plan: (kernel) => planForReference(kernel, chooseSubgroupSize(gpu.adapter, kernel.setup)),
    async run({ setup }, plan) {
      for (const { entry, bindings } of plan.passes) {
        const isLogged = bindings.some(({ resource }) => resource.name === 'lanescope_log');
        const taken = bindings.filter(({ resource }) => resource.space === 'storage').length;
        // One more goes to the loop guard and the lane mapping.
        if (!isLogged || taken < limits.maxStorageBuffersPerShaderStage) continue;
        refuse(
          `${entry.name} uses ${taken - 1} of this adapter's ${limits.maxStorageBuffersPerShaderStage} storage buffers, and logging needs two more. The reference has no such limit.`,
          { kind: 'no-binding' },
        );
      }
      const { memory, passes } = await runGuarded(
        gpu,
        plan,
        initialMemoryOf(plan),
        setup.loopLimit ?? DEFAULT_LOOP_LIMIT,
        { rerun: false },
      );
      return { memory, lanes: passes.map(({ lanes }) => lanes) };
    },
  };
}

/** With `imitated`, it takes the plan and the lanes of a GPU's run. */
export function referenceDevice(
  { signal }: RunOptions,
  imitated?: { device: Device; lanes: DebugRun['lanes'] },
): Device {
  return {
    on: 'reference',
    hasSubgroups: imitated?.device.hasSubgroups ?? true,
    mostLogBytes: LIMITS.bufferBytes,
    plan: (kernel) =>
      imitated?.device.plan(kernel) ?? planForReference(kernel, subgroupSizeFor(kernel.setup)),
    run: ({ setup }, plan) =>
      execute(plan, initialMemoryOf(plan), {
        signal,
        subgroupSize: subgroupSizeFor(setup),
        mapping: imitated && { recorded: imitated.lanes },
        loopLimit: setup.loopLimit ?? DEFAULT_LOOP_LIMIT,
      }),
  };
}
