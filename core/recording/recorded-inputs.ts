// A captured dispatch's setup gives its inputs by the variables' names, where its program bound them by their slots.
// After an edit to the bindings, the two may part.
import { readPrograms } from '../backend/programs';
import type { Kernel } from '../kernel/kernel';
import { refuse, unlessRefused } from '../problem';
import type { Program } from '../wgsl/program';
import { reflect, type Resource } from '../wgsl/reflect';
import { nameNodeOf } from '../wgsl/syntax';

/** Refuses an edited kernel that would get another input than the program's, unless its setup now chooses that. */
export function requireRecordedInputs(recorded: Kernel, edited: Kernel): void {
  const before = unlessRefused(() => bindingsOf(recorded));
  const after = unlessRefused(() => bindingsOf(edited));
  // The run itself reports a kernel that cannot be read.
  if (!before || !after) return;
  for (const resource of after.used) {
    const { name, group, binding, writable } = resource;
    const own = inputOf(recorded, name);
    if (JSON.stringify(inputOf(edited, name)) !== JSON.stringify(own)) continue;
    const bound = before.used.find((other) => other.group === group && other.binding === binding)?.name;
    // A new output, such as one for debugging, needs no input.
    const isNewOutput = writable && !before.declared.some((other) => other.name === name);
    if (bound === name || (!bound && (own !== undefined || isNewOutput))) continue;

    const place = after.program.placeOf(nameNodeOf(resource.declaration));
    const slot = `@group(${group}) @binding(${binding})`;
    refuse(
      bound
        ? `${name} is now at ${slot}, which was recorded as ${bound}. Run goes by the names in the setup: give ${name} the input of ${bound} there, or press Replay.`
        : `The capture has no contents for ${name} at ${slot}, as the kernel did not use it. Give it an input in the setup, or press Replay.`,
      { place },
    );
  }
}

function bindingsOf(kernel: Kernel): { program: Program; declared: Resource[]; used: Resource[] } {
  const [program] = readPrograms(kernel).values();
  const { entryPoints, resources } = reflect(program);
  const used = entryPoints.find(({ name }) => name === kernel.setup.entry)?.resources ?? [];
  return { program, declared: resources, used: used.filter(({ space }) => space !== 'immediate') };
}

function inputOf({ setup }: Kernel, name: string): unknown {
  return setup.buffers?.[name]?.input ?? setup.samplers?.[name];
}
