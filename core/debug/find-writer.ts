// A watchpoint: which invocation of which dispatch wrote a scalar of a buffer last.
import { scalarNamed } from '../data/paths';
import { slotAt } from '../data/scalars';
import { channelsOf } from '../data/texture';
import { rewriteForWatch } from '../instrument/debug/tracing';
import type { Kernel } from '../kernel/kernel';
import type { Plan, PlannedBuffer } from '../kernel/plan';
import { numberOf } from '../kernel/schedule';
import { refuse } from '../problem';
import type { TraceRequest } from '../trace/format';
import type { Layout } from '../wgsl/layout';
import { unknownName } from '../wording';
import type { Backend } from '../backend/backend';

const RING_ROWS = 4096;

/** The last scalar that starts at or before a byte. Passes may see one buffer as different types. */
function scalarAtByte(layout: Layout, byte: number): number {
  let [low, high] = [0, layout.scalars - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (slotAt(layout, middle).offset <= byte) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `out[70].x` as a buffer and the number of a scalar in it. */
function cellNamed(text: string, { buffers }: Plan): { planned: PlannedBuffer; scalar: number } {
  const [, name, path] = /^\s*([^.[\s]*)(.*)$/s.exec(text) ?? [];
  const names = buffers.map((buffer) => buffer.name);
  const planned = buffers[names.indexOf(name)] ?? refuse(unknownName('buffer', name, names));
  const { layout } = planned;
  const scalar =
    scalarNamed(layout, path) ??
    refuse(`${name} is ${layout.name}, with ${layout.scalars} scalars, and has no ${path.trim()}.`);
  return { planned, scalar };
}

export async function findWriter(backend: Backend, kernel: Kernel, element: string): Promise<TraceRequest> {
  const plan = backend.plan(kernel);
  const { planned, scalar } = cellNamed(element, plan);
  const { name: buffer, layout, texture } = planned;
  const { offset, path } = slotAt(layout, scalar);
  // A trace gives every texel four channels.
  const channels = texture && channelsOf(texture);
  const scalarIn = (seen: { layout: Layout }): number =>
    channels ? 4 * Math.floor(scalar / channels) + (scalar % channels) : scalarAtByte(seen.layout, offset);

  const watches = plan.passes.flatMap(({ bindings }, pass) => {
    const resource = bindings.find(
      (binding) => binding.buffer === buffer && binding.resource.writable,
    )?.resource;
    if (!resource) return [];
    return {
      pass,
      variable: resource.name,
      ...rewriteForWatch(plan, pass, resource.declaration, scalarIn),
    };
  });
  const { memory } = await backend.runRewritten(
    kernel,
    watches.reduce((watched, { logged }) => logged.within(watched, 3 * RING_ROWS), plan),
  );

  const writes = watches.flatMap(({ pass, variable, scalar, logged }) => {
    const {
      counters: [count],
      words,
    } = logged.logIn(memory);
    const [turn, workgroup, invocation] = words.subarray(3 * ((count - 1) % RING_ROWS));
    return count === 0
      ? []
      : {
          number: numberOf(plan, { pass, turn }),
          request: { pass, turn, workgroup, writer: { variable, scalar, invocation } },
        };
  });
  const last = writes.sort((a, b) => a.number - b.number).at(-1);
  return last?.request ?? refuse(`No statement wrote ${buffer}${path}.`, { kind: 'no-writer' });
}
