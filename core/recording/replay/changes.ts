// Finds what a replay's edits change: the first dispatch that writes other values, and the read-backs that differ.
import { decodeTexels, texelLayoutOf } from '../../data/texture';
import { describeEvent, nameOfResource } from '../../present/events';
import { type Frame, frameIndexAt, framesOf } from '../../present/frames';
import { ProblemError } from '../../problem';
import { type BufferRange, type EventLog, isBufferRange, stackOf } from '../../record/events';
import type { CaseResult } from '../../record/record';
import type { NamedCall, ReplayChanges, ValueChange } from '../../record/replay';
import type { Bytes } from '../../schema';
import { textureHandleOf } from '../../wgsl/handles';
import { hasAtomics, type Layout, withSize } from '../../wgsl/layout';
import { bindingOf } from './binder';
import { BufferTypes } from './buffer-types';
import type { Launch, Slot } from './launcher';
import type { Player } from './player';
import { changeOf, wholeSpan } from './value-change';

const MOST_READ_BACKS = 8;

interface Output {
  name: string;
  layout: Layout;
  bytes: Bytes;
}

export class Changes {
  readonly found: ReplayChanges = { compared: 0, differing: 0, readBacks: [] };
  private readonly types = new BufferTypes();
  private readonly frames: Frame[];

  constructor(
    private readonly player: Player,
    private readonly log: EventLog,
  ) {
    this.frames = framesOf(log);
  }

  /** Call it before an edited dispatch runs. Up to the first that differs, the inputs are those of the unedited program. */
  async compareEdit(edited: Launch): Promise<void> {
    if (this.found.firstDispatch || edited.isBlind) return;
    const call = this.callAt(edited.position);
    const { binder, stages } = this.player;
    const unusable = (error: unknown): undefined => {
      if (!(error instanceof ProblemError)) throw error;
      this.found.firstDispatch = { ...call, varies: false };
    };
    const stage = await stages.of(edited.event).catch(unusable);
    const original = stage && (await binder.launchOf(edited.position, edited.event, stage));
    if (!original) return;

    // An edit may add a write or drop one.
    const written = new Map(
      [...edited.slots, ...original.slots].flatMap((slot) =>
        slot.resource.writable ? [[keyOf(slot), slot]] : [],
      ),
    );
    const after = await this.outputsOf(edited, written);
    const before = await this.outputsOf(original, written).catch(unusable);
    const change = before && firstChange(before, after);
    if (!change) return;
    const varies = Boolean(firstChange(before, await this.outputsOf(original, written)));
    this.found.firstDispatch = { ...call, change, varies };
  }

  /** Call it once a dispatch has run. It gives a function that takes the original's result, once the GPU has the bytes. */
  outputsAt({ position, slots }: Launch): (original: CaseResult | undefined) => void {
    const taken = slots.filter(({ resource }) => resource.writable).map((slot) => this.take(slot));
    return (original) => {
      if (!original?.output) return;
      const { buffers } = original.output;
      const changes = taken.flatMap((read) => {
        const { name, bytes } = read();
        const { layout, after } = buffers.find((buffer) => buffer.name === name) ?? {};
        if (!layout || !after) return [];
        const size = Math.min(after.length, bytes.length);
        return (
          changeOf([wholeSpan(name, layout, size)], after.subarray(0, size), bytes.subarray(0, size)) ?? []
        );
      });
      const outputs = (this.found.outputs ??= { compared: 0, differing: 0 });
      outputs.compared++;
      if (changes.length > 0 && outputs.differing++ === 0)
        outputs.first = { ...this.callAt(position), change: changes[0] };
    };
  }

  noteDispatch({ event, slots }: Launch): void {
    for (const { resource } of slots) {
      const { part } = bindingOf(event, resource)!;
      if (!part || !isBufferRange(part) || !resource.writable || !resource.layout) continue;
      this.types.bind(part, resource.name, resource.layout);
      if (hasAtomics(resource.layout)) this.found.unordered ??= event.kernel;
    }
  }

  noteCopy(from: BufferRange, to: BufferRange): void {
    this.types.copy(from, to);
  }

  noteUncompared(): void {
    this.found.uncompared = (this.found.uncompared ?? 0) + 1;
  }

  /** Gives a function that takes the bytes of the read-back at `position`, once the GPU has them. */
  readBackAt(position: number, part: BufferRange): (before: Bytes, after: Bytes) => void {
    const spans = this.types.spansOf(part, nameOfResource(this.log, part.resource));
    return (before, after) => {
      const { found, log } = this;
      const change = changeOf(spans, before, after);
      found.compared++;
      if (!change) return;
      found.readBacks[Math.min(found.differing++, MOST_READ_BACKS - 1)] = {
        ...this.callAt(position),
        change,
      };
      if (found.differing > 1) return;
      const next = log.events.findIndex(
        ({ kind }, at) => at > position && (kind === 'upload' || kind === 'submit'),
      );
      if (next >= 0) found.nextCall = this.callAt(next);
    };
  }

  /** Runs a dispatch on copies, and gives what the slots then hold. */
  private async outputsOf(launch: Launch, slots: Map<string, Slot>): Promise<Output[]> {
    const { launcher } = this.player;
    const taken = await launcher.onCopies(launch, (copy) => {
      launcher.run(copy);
      return Array.from(slots, ([key, slot]) =>
        this.take({ ...slot, bound: (copy.slots.find((own) => keyOf(own) === key) ?? slot).bound }),
      );
    });
    await launcher.flush();
    return taken.map((read) => read());
  }

  private take({ resource, bound }: Slot): () => Output {
    const region = this.player.memory.regionOf(bound as Exclude<typeof bound, { sampler: unknown }>);
    const taken = this.player.queue.take(region);
    const { name, layout } = resource;
    const texture = region.texture && { ...region.texture, dimension: textureHandleOf(resource)!.dimension };
    return () =>
      texture
        ? { name, layout: texelLayoutOf(texture), bytes: decodeTexels(texture, taken.bytes) }
        : { name, layout: withSize(layout!, taken.bytes.length), bytes: taken.bytes };
  }

  private callAt(event: number): NamedCall {
    const { log } = this;
    return {
      event,
      name: `${describeEvent(log, event)} in ${this.frames[frameIndexAt(this.frames, event)].name}`,
      host: stackOf(log, log.events[event]).at(0),
    };
  }
}

function keyOf({ resource: { group, binding } }: Slot): string {
  return `${group} ${binding}`;
}

function firstChange(before: Output[], after: Output[]): ValueChange | undefined {
  const changes = before.map(({ name, layout, bytes }, slot) =>
    changeOf([wholeSpan(name, layout, bytes.length)], bytes, after[slot].bytes),
  );
  return changes.find(Boolean);
}
