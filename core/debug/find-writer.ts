// A watchpoint: which invocation of which dispatch wrote a scalar of a buffer last.
import { slotAt } from '../data/scalars';
import { channelsOf } from '../data/texture';
import { rewriteForWatch } from '../instrument/debug/tracing';
import type { Kernel } from '../kernel/kernel';
import { refuse } from '../problem';
import type { TraceRequest } from '../trace/format';
import type { Layout } from '../wgsl/layout';
import { unknownName } from '../wording';
import type { Device } from '../backend/backend';

const RING_ROWS = 4096;

export interface Cell {
  buffer: string;
  scalar: number;
}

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

export async function findWriter(
  device: Device,
  kernel: Kernel,
  { buffer, scalar }: Cell,
): Promise<TraceRequest> {
  const plan = device.plan(kernel);
  const names = plan.buffers.map(({ name }) => name);
  const { layout, texture } =
    plan.buffers[names.indexOf(buffer)] ?? refuse(unknownName('buffer', buffer, names));
  if (scalar >= layout.scalars) refuse(`${buffer} has only ${layout.scalars} scalars.`);
  const { offset, path } = slotAt(layout, scalar);
  // A trace gives every texel four channels.
  const channels = texture && channelsOf(texture);
  const scalarIn = (seen: { layout: Layout }): number =>
    channels ? 4 * Math.floor(scalar / channels) + (scalar % channels) : scalarAtByte(seen.layout, offset);

  const watches = plan.passes.flatMap(({ bindings, repeat }, pass) => {
    const resource = bindings.find(
      (binding) => binding.buffer === buffer && binding.resource.writable,
    )?.resource;
    if (!resource) return [];
    return {
      pass,
      repeat,
      variable: resource.name,
      ...rewriteForWatch(plan, pass, resource.declaration, scalarIn),
    };
  });
  const { memory } = await device.run(
    kernel,
    watches.reduce((watched, { logged }) => logged.within(watched, 3 * RING_ROWS), plan),
  );

  const writes = watches.flatMap(({ pass, repeat, variable, scalar, logged }) => {
    const {
      counters: [count],
      words,
    } = logged.logIn(memory);
    const [turn, workgroup, invocation] = words.subarray(3 * ((count - 1) % RING_ROWS));
    return count === 0
      ? []
      : {
          round: Math.floor(turn / repeat),
          request: { pass, turn, workgroup, writer: { variable, scalar, invocation } },
        };
  });
  const last = writes.sort((a, b) => a.round - b.round).at(-1);
  return last?.request ?? refuse(`No statement wrote ${buffer}${path}.`, { kind: 'no-writer' });
}
