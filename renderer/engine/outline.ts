// What the setup form offers, and the defaults that it shows in empty fields.
import type { Plan } from '@core/kernel/plan';
import type { Triple } from '@core/schema';
import { runtimeArrayOf } from '@core/wgsl/layout';
import type { Program } from '@core/wgsl/program';
import { type Override, reflect } from '@core/wgsl/reflect';

export interface Outline {
  /** By file. */
  entryPoints: Record<string, string[]>;
  overrides: Pick<Override, 'name' | 'type' | 'defaultText'>[];
  buffers: OutlinedBuffer[];
  /** Empty if the kernel cannot be planned. */
  passes: { entry: string; workgroupSize: Triple; dispatch: Triple; variables: string[] }[];
}

export interface OutlinedBuffer {
  name: string;
  type: string;
  access: string;
  isRuntimeSized: boolean;
  /** What the plan gives it. Absent if no pass uses it, or there is no plan. */
  planned?: { input: string; elements: number | undefined };
}

export function outlineOf(programs: Map<string, Program>, plan: Plan | undefined): Outline {
  const reflections = [...programs].map(([file, program]) => ({ file, ...reflect(program) }));
  const buffers = new Map<string, OutlinedBuffer>();
  for (const { name, layout, space, writable } of reflections.flatMap(({ resources }) => resources)) {
    if (!layout) continue;
    const access = writable ? `${space}, read_write` : space;
    buffers.set(name, { name, type: layout.name, access, isRuntimeSized: Boolean(runtimeArrayOf(layout)) });
  }
  for (const { name, layout, space, input } of plan?.buffers ?? []) {
    const elements = runtimeArrayOf(layout)?.array.count;
    const declared = { name, type: layout.name, access: space, isRuntimeSized: elements !== undefined };
    buffers.set(name, { ...declared, ...buffers.get(name), planned: { input, elements } });
  }
  const overrides = new Map(
    reflections
      .flatMap((reflection) => reflection.overrides)
      .map(({ name, type, defaultText }) => [name, { name, type, defaultText }]),
  );
  return {
    entryPoints: Object.fromEntries(
      reflections.map(({ file, entryPoints }) => [file, entryPoints.map(({ name }) => name)]),
    ),
    overrides: [...overrides.values()],
    buffers: [...buffers.values()],
    passes: (plan?.passes ?? []).map(({ entry, workgroupSize, dispatch, bindings }) => ({
      entry: entry.name,
      workgroupSize,
      dispatch,
      variables: bindings.map(({ resource }) => resource.name),
    })),
  };
}
