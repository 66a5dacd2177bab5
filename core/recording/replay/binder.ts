// Finds what a replayed dispatch is bound to. Where the replay cannot make an input, it takes the capture's snapshot.
import { planForReference } from '../../backend/prepare';
import { sameBytes } from '../../data/scalars';
import type { Texture } from '../../data/texture';
import type { Gpu } from '../../gpu/device';
import type { Stage } from '../../gpu/session';
import { copyLevels, createTexture, writeTexels } from '../../gpu/textures';
import { describeHostLine, type Problem, ProblemError } from '../../problem';
import { gapOf } from '../../record/coverage';
import { type Binding, type EventOf, isBufferRange, stackOf, type Subresource } from '../../record/events';
import type { Bytes } from '../../schema';
import { cubeViewOf, textureHandleOf } from '../../wgsl/handles';
import type { Resource } from '../../wgsl/reflect';
import { formatCount } from '../../wording';
import type { Bound, Launch, Slot } from './launcher';
import type { ReplayMemory } from './memory';
import type { ReplayQueue } from './queue';
import type { ReplaySource } from './source';
import type { Unknown, Unknowns } from './unknowns';

const MOST_CAVEATS = 20;

const CAUSES: Partial<Record<string, string>> = {
  render: 'the render pass',
  upload: 'an upload whose bytes were not recorded',
  dispatch: 'a dispatch that could not be replayed',
};

interface Snapshot {
  before: Bytes;
  after?: Bytes;
  texture?: Texture;
}

export class Binder {
  private readonly notes = new Map<string, Problem>();
  /** The latest dispatch that was able to write each buffer, and through which binding. */
  private readonly writers = new Map<number, [EventOf<'dispatch'>, Binding]>();
  /** The numbers of each kernel's dispatches that lacked an input, and what the first of them lacked. */
  private readonly missing = new Map<string, { numbers: Set<number>; lack: string; repair: string }>();
  private readonly substitutes: GPUTexture[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly source: ReplaySource,
    private readonly queue: ReplayQueue,
    private readonly memory: ReplayMemory,
    private readonly unknowns: Unknowns,
  ) {}

  /** There is one for each resource that was taken as recorded, and one for each kernel that lacked an input. */
  get caveats(): Problem[] {
    const gaps = [...this.missing].slice(0, MOST_CAVEATS).map(([kernel, { numbers, lack, repair }]) => {
      const [first] = numbers;
      const message =
        numbers.size === 1
          ? `#${first} ${kernel} could not be replayed, as it ${lack}.`
          : `${formatCount(numbers.size)} dispatches of ${kernel} could not be replayed. The first, #${first}, ${lack}.`;
      return gapOf('not-recorded', message, repair);
    });
    return [...this.notes.values(), ...gaps];
  }

  async launchOf(position: number, event: EventOf<'dispatch'>, stage: Stage): Promise<Launch | undefined> {
    const counts = Array.isArray(event.workgroups) ? undefined : this.unknowns.in(event.workgroups);
    let isBlind = counts?.isCertain === true;
    if (isBlind) this.noteMissing(event, 'its workgroup counts', counts);

    const slots: Slot[] = [];
    for (const resource of stage.pass.entry.resources) {
      const binding = bindingOf(event, resource);
      if (!binding) continue;
      const { part, sampler } = binding;
      const unknown = part && this.unknowns.in(part);
      const recorded =
        !sampler && (unknown ?? !part) && (await this.restore(event, binding, resource, unknown));
      if (!sampler && !recorded && (unknown?.isCertain ?? !part)) {
        this.noteMissing(event, resource.name, unknown);
        isBlind = true;
      }
      const bound = sampler ? { sampler } : recorded || (part && this.boundTo(binding, part, resource));
      if (!bound) return undefined;
      slots.push({ resource, bound });
    }
    return { position, event, stage, slots, isBlind };
  }

  /** Call it for each dispatch, once it has run or been left out. */
  finish(position: number, event: EventOf<'dispatch'>, launch: Launch | undefined): void {
    if (this.substitutes.length > 0) this.queue.submit(() => this.close());
    const written = launch
      ? launch.slots.flatMap(({ resource }) => (resource.writable && bindingOf(event, resource)) || [])
      : event.bindings.filter(({ mayWrite }) => mayWrite);
    for (const binding of written) {
      const { part } = binding;
      if (!part) continue;
      this.writers.set(part.resource, [event, binding]);
      if (!launch || launch.isBlind) this.unknowns.add({ part, event: position, isCertain: true });
    }
  }

  note(key: string, caveat: Problem): void {
    if (!this.notes.has(key) && this.notes.size < MOST_CAVEATS) this.notes.set(key, caveat);
  }

  close(): void {
    for (const texture of this.substitutes.splice(0)) texture.destroy();
  }

  private boundTo({ view }: Binding, part: Subresource, resource: Resource): Bound {
    // Without its own usage, a view takes all of the texture's, which its format may not allow.
    const usage =
      resource.handle?.kind === 'storage' ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING;
    return isBufferRange(part)
      ? this.memory.rangeOf(part)
      : {
          ...this.memory.viewOf(part),
          ...(view as GPUTextureViewDescriptor),
          usage,
          dimension: dimensionOf(resource),
        };
  }

  /** Gives what to bind, if the capture has this input. An external texture has no part. */
  private async restore(
    event: EventOf<'dispatch'>,
    binding: Binding,
    resource: Resource,
    unknown: Unknown | undefined,
  ): Promise<Bound | undefined> {
    const { part } = binding;
    const snapshot = await this.snapshotOf(event, binding);
    if (unknown && !unknown.isCertain && !(snapshot && (await this.wasChanged(binding, snapshot)))) {
      const message = `${this.causeOf(unknown)} had ${resource.name} as storage. Nothing shows that it wrote there, so the replay keeps its own values.`;
      this.note(`kept ${resource.name}`, {
        severity: 'info',
        kind: 'not-replayed',
        message: capitalized(message),
      });
      return undefined;
    }
    if (!snapshot) return undefined;
    // An older release stored only the first level.
    if (part && !isBufferRange(part) && (part.levels ?? 1) > (snapshot.texture?.levels ?? 1))
      return undefined;
    const message = `${resource.name} comes from ${this.causeOf(unknown)}, and is taken as recorded: no edit changes it.`;
    this.note(`recorded ${resource.name}`, { severity: 'info', kind: 'not-replayed', message });

    const { before, texture: description } = snapshot;
    if (part && isBufferRange(part)) {
      this.memory.upload({ to: part }, before.subarray(0, part.size - (part.size % 4)));
      this.unknowns.remove(part);
      return this.memory.rangeOf(part);
    }
    if (!description) return undefined;
    const texture = this.queue.attempt(() =>
      createTexture(this.gpu.device, resource.name, description, false),
    );
    this.substitutes.push(texture);
    this.queue.submit(() => writeTexels(this.gpu.device, texture, description, before));
    const own = part && this.memory.viewOf(part).texture;
    if (!part || binding.view || own?.format !== texture.format)
      return { texture, dimension: dimensionOf(resource) };
    const target = { texture: own, mipLevel: part.level, origin: part.origin };
    copyLevels(this.queue.encoder, texture, target, description);
    this.unknowns.remove(part);
    return this.boundTo(binding, part, resource);
  }

  /** Without a snapshot from before the render pass, storage that a kernel writes counts as the kernel's alone. */
  private async wasChanged({ part }: Binding, { before }: Snapshot): Promise<boolean> {
    const writer = part && this.writers.get(part.resource);
    if (!writer) return true;
    const isSamePart = JSON.stringify(writer[1].part) === JSON.stringify(part);
    const left = isSamePart ? (await this.snapshotOf(...writer))?.after : undefined;
    return left !== undefined && !sameBytes(left, before);
  }

  private async snapshotOf(event: EventOf<'dispatch'>, slot: Binding): Promise<Snapshot | undefined> {
    const result = event.isKept ? await this.source.reader.readDispatch(event.number) : undefined;
    const variable = result?.dispatch?.bindings.find(
      ({ group, binding }) => group === slot.group && binding === slot.binding,
    );
    if (!result || !variable) return undefined;
    const named = ({ name }: { name: string }): boolean => name === variable.name;
    const kept = result.output?.buffers.find(named);
    if (kept) return kept;
    try {
      // History's size cap takes a case's output, and leaves the inputs in its kernel.
      const planned = planForReference(result.kernel, undefined).buffers.find(named);
      return planned && { before: planned.makeContents(), texture: planned.texture };
    } catch (error) {
      if (error instanceof ProblemError) return undefined;
      throw error;
    }
  }

  private noteMissing({ kernel, number }: EventOf<'dispatch'>, input: string, unknown?: Unknown): void {
    const earlier = this.missing.get(kernel);
    if (earlier) return void earlier.numbers.add(number);
    const lack = `takes ${input} from ${this.causeOf(unknown)}, and the capture has no copy`;
    const hasSnapshots = this.source.log.events.some((event) => event.kind === 'dispatch' && event.isKept);
    const repair = hasSnapshots
      ? 'Capture again with no pause, and with a --budget that keeps every dispatch.'
      : 'Give it that input by an upload that is recorded, or leave it out with --only.';
    this.missing.set(kernel, { numbers: new Set([number]), lack, repair });
  }

  private causeOf(unknown: Unknown | undefined): string {
    if (!unknown) return 'a video';
    const { log } = this.source;
    const event = log.events[unknown.event];
    const host = stackOf(log, event).at(0);
    const cause = CAUSES[event.kind] ?? 'a command that is not recorded';
    return host ? `${cause} (${describeHostLine(host)})` : cause;
  }
}

export function bindingOf({ bindings }: EventOf<'dispatch'>, resource: Resource): Binding | undefined {
  if (resource.space === 'immediate') return undefined;
  return bindings.find(({ group, binding }) => group === resource.group && binding === resource.binding);
}

function dimensionOf(resource: Resource): GPUTextureViewDimension | undefined {
  return cubeViewOf(resource.handle) ?? textureHandleOf(resource)?.dimension;
}

function capitalized(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
