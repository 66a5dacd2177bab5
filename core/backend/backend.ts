// Somewhere to run a rewritten plan: a GPU, or the reference.
import type { Gpu } from '../gpu/device';
import type { Memory } from '../gpu/execute';
import { runGuarded } from '../gpu/guarded-run';
import { chooseSubgroupSize } from '../gpu/subgroup-size';
import type { Kernel } from '../kernel/kernel';
import type { Plan } from '../kernel/plan';
import { DEFAULT_LOOP_LIMIT } from '../kernel/setup';
import { LIMITS } from '../limits';
import { refuse } from '../problem';
import { type Conditions, execute } from '../reference/execute';
import { type LaneMap, SUBGROUP_SIZES } from '../trace/lane-map';
import { planForReference, subgroupSizeFor } from './prepare';
import { initialMemoryOf, type RunOptions } from '../run/run-kernel';

export interface DebugOptions extends RunOptions, Pick<Conditions, 'mapping' | 'orderSeed'> {
  /** Without it, the reference runs. */
  gpu?: Gpu;
}

export interface DebugRun {
  memory: Memory;
  /** By pass. */
  lanes: (LaneMap | undefined)[];
}

export interface Device {
  on: 'gpu' | 'reference';
  /** Absent without the `subgroups` feature. */
  mostLanes: number | undefined;
  mostLogBytes: number;
  /** Of many iterations, the first. */
  plan(kernel: Kernel): Plan;
  run(kernel: Kernel, plan: Plan): Promise<DebugRun>;
}

export function deviceFor(options: DebugOptions): Device {
  return options.gpu ? gpuDevice(options.gpu) : referenceDevice(options);
}

export function gpuDevice(gpu: Gpu): Device {
  const { limits, subgroupSizes } = gpu.adapter;
  return {
    on: 'gpu',
    mostLanes: subgroupSizes?.max,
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
  { signal, mapping, orderSeed }: DebugOptions,
  imitated?: { device: Device; lanes: DebugRun['lanes'] },
): Device {
  return {
    on: 'reference',
    mostLanes: imitated ? imitated.device.mostLanes : Math.max(...SUBGROUP_SIZES),
    mostLogBytes: LIMITS.bufferBytes,
    plan: (kernel) =>
      imitated?.device.plan(kernel) ?? planForReference(kernel, subgroupSizeFor(kernel.setup)),
    run: ({ setup }, plan) =>
      execute(plan, initialMemoryOf(plan), {
        signal,
        subgroupSize: subgroupSizeFor(setup),
        orderSeed,
        mapping: imitated ? { recorded: imitated.lanes } : mapping,
        loopLimit: setup.loopLimit ?? DEFAULT_LOOP_LIMIT,
      }),
  };
}
