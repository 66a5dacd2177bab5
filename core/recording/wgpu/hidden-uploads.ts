// A trace has no sign of `write_buffer_with`. So a range that could take an upload, and is read before the trace has
// written any of it, holds unknown bytes and not zeros.
import { LazyMap } from '../../lazy-map';
import { unlessRefused } from '../../problem';
import { type BufferRange, isBufferRange, type Subresource } from '../../record/events';
import { resourcesReadBy } from '../../wgsl/write-only';
import type { Command } from '../format';
import { IntervalMap, rangeOf } from '../host-checks/interval-map';
import { compiledOf } from '../shader';
import { bridgedFromNaga } from '../../wgsl/naga/bridge';
import type { TracedPipeline, TracedResource } from './objects';

export class HiddenUploads {
  private readonly written = new LazyMap<number, IntervalMap<true>>(() => new IntervalMap());
  private readonly readSlots = new LazyMap<number, Set<string>>((id) => slotsReadBy(this.pipelines[id]));

  constructor(
    private readonly resources: TracedResource[],
    private readonly pipelines: TracedPipeline[],
  ) {}

  noteWritten(part: Subresource): void {
    if (isBufferRange(part)) this.written.get(part.resource).set(rangeOf(part), true);
  }

  /** Give it each command in turn. It gives the ranges that this one is the first to find unknown. */
  readBy(command: Command): BufferRange[] {
    const unknown = this.readsOf(command);
    for (const part of [...unknown, ...writesOf(command)]) this.noteWritten(part);
    return unknown;
  }

  private readsOf(command: Command): BufferRange[] {
    const isUnknown = (part: Subresource | undefined): part is BufferRange =>
      part !== undefined &&
      isBufferRange(part) &&
      part.size > 0 &&
      this.resources[part.resource].usage.includes('COPY_DST') &&
      this.written.get(part.resource).within(rangeOf(part), 1).length === 0;
    // What is only copied out for the host to read is no kernel's input.
    if (command.kind === 'copy')
      return this.resources[command.to.resource].usage.includes('MAP_READ')
        ? []
        : [command.from].filter(isUnknown);
    if (command.kind !== 'dispatch') return [];
    const { pipeline, bindings, workgroups } = command;
    const inputs = bindings.filter(
      ({ group, binding, part }) =>
        isUnknown(part) && this.readSlots.get(pipeline).has(`${group} ${binding}`),
    );
    return [...inputs.map(({ part }) => part), Array.isArray(workgroups) ? undefined : workgroups].filter(
      isUnknown,
    );
  }
}

/** A kernel that cannot be read is not replayed either, so its inputs do not matter. */
function slotsReadBy({ module, entry, constants }: TracedPipeline): Set<string> {
  const { code } = bridgedFromNaga(module.wgsl?.code ?? '');
  const compiled = unlessRefused(() => compiledOf({ file: 'kernel.wgsl', code }, entry, constants));
  const read = compiled ? resourcesReadBy(compiled.program, compiled.entry) : [];
  return new Set(
    read.flatMap(({ space, group, binding }) => (space === 'immediate' ? [] : `${group} ${binding}`)),
  );
}

export function writesOf(command: Command): Subresource[] {
  if (command.kind === 'dispatch')
    return command.bindings.flatMap(({ part, mayWrite }) => (mayWrite && part) || []);
  return 'to' in command ? [command.to] : [...command.writes, ...command.mayWrite];
}
