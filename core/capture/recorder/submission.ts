// One call of `submit`: which of its dispatches are kept, the copies that this takes, and their way to the host.
import type { MessageOf, SentBinding } from '../messages';
import type { Orders, Selection } from '../selection';
import { type Command, type CommandLog, isDispatch } from './command-log';
import type { Ledger } from './ledger';
import type { Classes, Objects } from './objects';
import type { Outbox } from './outbox';
import { PassState, type Slot } from './pass-state';
import { native } from './patch';
import { bufferRegion, type Region } from './regions';
import { type Copies, type Copy, replay } from './replay';
import { type Receive, type Snapshot, Staging } from './staging';
import { externalRegion, textureRegion } from './texture-regions';
import type { Writes } from './writes';

/** From this size on, an input is copied in a submit of its own, so that the copy can serve later submits too. */
const LASTING_BYTES = 2 ** 16;
const INDIRECT_BYTES = 12;

export interface Recorder {
  classes: Classes;
  objects: Objects;
  outbox: Outbox;
  ledger: Ledger;
  writes: Writes;
  selection: Selection;
  /** How many dispatches it has told the host of. */
  announced: number;
}

interface KeptDispatch {
  id: number;
  workgroups: number[] | Snapshot;
  immediates: number[];
  bindings: (Omit<SentBinding, 'before' | 'after'> & { before?: Snapshot; after?: Snapshot })[];
}

export class Submission {
  private readonly announced: MessageOf<'submit'>['dispatches'] = [];
  private readonly kept: KeptDispatch[] = [];
  /** The counts of indirect dispatches, once they are read. */
  private readonly counts = new Map<Snapshot, number[]>();
  private ownStaging: Staging | undefined;
  private refusal: Promise<GPUError | null> | undefined;

  /** `submitted` is how many dispatches the program had submitted before. */
  constructor(
    private readonly recorder: Recorder,
    private readonly device: GPUDevice,
    private readonly orders: Orders,
    private submitted: number,
  ) {
    recorder.ledger.beginSubmit();
  }

  /** Gives what to submit in the place of the log's command buffer, if it has a dispatch to keep. */
  add(log: CommandLog): GPUCommandBuffer | undefined {
    const copies = new Map<Command, Copies>();
    let pass = new PassState('');
    for (const command of log.commands) {
      const { on, name, args } = command;
      if (name === 'beginComputePass')
        pass = new PassState((args[0] as GPUComputePassDescriptor | undefined)?.label ?? '');
      else if (on !== 'compute') this.recorder.writes.note(name, args);
      else if (!isDispatch(command)) pass.follow(command);
      else this.addDispatch(command, pass, copies);
    }
    if (copies.size === 0) return undefined;
    const [twin, error] = this.quietly(() => replay(log, copies));
    this.refusal = Promise.all([this.refusal, error]).then(([first, next]) => first ?? next);
    return twin;
  }

  /** `submit` is given the recorder's own commands, to run with the program's or not at all. */
  finish(submit: (own: GPUCommandBuffer[]) => void): void {
    const { outbox } = this.recorder;
    if (this.announced.length > 0) outbox.send({ kind: 'submit', dispatches: this.announced });
    if (this.kept.length === 0) return submit([]);
    submit([this.staging.encodeCanary()]);
    const read = this.staging.map();
    outbox.queue(async () => {
      const hasRun = await read(this.receive).catch(() => undefined);
      const detail = hasRun === false ? (await this.refusal)?.message.split('\n')[0] : undefined;
      for (const dispatch of this.kept) {
        const message = hasRun && this.messageOf(dispatch);
        outbox.send(
          message || {
            kind: 'lost',
            id: dispatch.id,
            cause: hasRun === false ? 'invalid' : 'unreadable',
            detail,
          },
        );
      }
    });
  }

  private get staging(): Staging {
    return (this.ownStaging ??= new Staging(this.recorder.classes, this.device));
  }

  private addDispatch(command: Command, pass: PassState, copies: Map<Command, Copies>): void {
    const { objects, outbox, ledger, selection } = this.recorder;
    const pipeline = pass.pipeline && outbox.introduce(pass.pipeline, this.device);
    if (!pipeline) return;
    const slots = pass.slots(objects, pipeline.scan).map((slot) => {
      const region = this.regionOf(slot);
      return {
        ...slot,
        region,
        isWritten:
          pipeline.scan.mayWrite(slot.group, slot.binding) && isWritable(this.recorder.classes, slot),
      };
    });
    const bytes = slots.reduce(
      (sum, { region, isWritten }) =>
        sum + (region ? region.shape.size * (Number(!ledger.copyOf(region)) + Number(isWritten)) : 0),
      0,
    );
    const labels = [...new Set([...pipeline.labels, ...pass.labels])].filter(Boolean);
    const candidate = {
      number: ++this.submitted,
      names: [...labels, pipeline.entry],
      kernel: pipeline.kernel,
      bytes,
    };
    const [id, skipped] = [this.recorder.announced++, selection.consider(candidate, this.orders)];
    this.announced.push({ pipeline: pipeline.id, labels, skipped });

    const around: Copies = { before: [], after: [] };
    const bindings: KeptDispatch['bindings'] = slots.map(({ group, binding, bound, region }) => {
      if (skipped || !region) return { group, binding, ...('sampler' in bound && bound) };
      if (typeof region.copyTo === 'string') return { group, binding, unrecorded: region.copyTo };
      const before = this.snapshot(region, around.before);
      return { group, binding, texture: region.texture, origins: ledger.originsOf(region), before };
    });
    const workgroups = skipped ? [] : this.workgroupsOf(command, around.before);
    for (const { group, binding, region, isWritten } of slots)
      if (region && isWritten) ledger.noteWriter(region, { dispatch: id, group, binding });
    if (skipped) return;

    slots.forEach(({ region, isWritten }, index) => {
      if (region && isWritten) bindings[index].after = this.snapshot(region, around.after);
    });
    copies.set(command, around);
    this.kept.push({ id, workgroups, immediates: [...pass.immediates], bindings });
  }

  private regionOf({ bound }: Slot): Region | undefined {
    if ('buffer' in bound) return bufferRegion(bound);
    if ('texture' in bound) return textureRegion(bound, this.device);
    return 'external' in bound ? externalRegion(bound, this.device) : undefined;
  }

  private workgroupsOf({ name, args }: Command, copies: Copy[]): KeptDispatch['workgroups'] {
    if (name === 'dispatchWorkgroups') return [0, 1, 2].map((axis) => Math.trunc(Number(args[axis] ?? 1)));
    const [buffer, offset] = args as [GPUBuffer, number];
    const counts = this.snapshot(bufferRegion({ buffer, offset, size: INDIRECT_BYTES }), copies) ?? {
      size: 0,
    };
    this.counts.set(counts, []);
    return counts;
  }

  /** Of the region as it is at this point of the queue. A copy that has to be made here is added to `copies`. */
  private snapshot(region: Region, copies: Copy[]): Snapshot | undefined {
    const { classes, ledger, outbox } = this.recorder;
    const known = ledger.copyOf(region);
    if (known || typeof region.copyTo === 'string') return known;
    const snapshot: Snapshot = { ...region.shape };
    const lasts = snapshot.size >= LASTING_BYTES && ledger.isAsBeforeSubmit(region);
    const staging = lasts ? new Staging(classes, this.device) : this.staging;
    const copy = region.copyTo(staging.add(snapshot), staging);
    ledger.noteCopy(region, snapshot, !lasts);
    if (!lasts) {
      copies.push(copy);
      return snapshot;
    }
    void this.quietly(() => {
      const encoder = native(native(this.device).createCommandEncoder());
      copy(encoder);
      native(this.device.queue).submit([encoder.finish(), staging.encodeCanary()]);
    });
    const read = staging.map();
    outbox.queue(async () => {
      if (!(await read(this.receive).catch(() => false))) ledger.doubt(region);
    });
    return snapshot;
  }

  private readonly receive: Receive = async (snapshot, bytes) => {
    if (this.counts.has(snapshot)) this.counts.set(snapshot, [...new Uint32Array(bytes.slice().buffer)]);
    const { id, isNew } = await this.recorder.outbox.sendContents(bytes);
    snapshot.contents = id;
    if (!isNew) this.recorder.selection.spend(-bytes.length);
  };

  /** Undefined if one of its copies did not come back. */
  private messageOf({
    id,
    workgroups,
    immediates,
    bindings,
  }: KeptDispatch): MessageOf<'dispatch'> | undefined {
    const snapshots = bindings.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    if (snapshots.some(({ contents }) => contents === undefined)) return undefined;
    const isIndirect = !Array.isArray(workgroups);
    const [x = 0, y = 0, z = 0] = isIndirect ? (this.counts.get(workgroups) ?? []) : workgroups;
    // WebGPU drops an indirect dispatch that is past the limit.
    const isDropped = Math.max(x, y, z) > this.device.limits.maxComputeWorkgroupsPerDimension;
    return {
      kind: 'dispatch',
      id,
      workgroups: isDropped ? [0, 0, 0] : [x, y, z],
      isIndirect,
      immediates,
      bindings: bindings.map(({ before, after, ...rest }) => ({
        ...rest,
        before: before?.contents,
        after: after?.contents,
      })),
    };
  }

  /** The program has had the errors of its commands already, and those of the recorder's are not its own. */
  private quietly<Result>(work: () => Result): [Result, Promise<GPUError | null>] {
    const device = native(this.device);
    device.pushErrorScope('validation');
    const popped = (): Promise<GPUError | null> => device.popErrorScope().catch(() => null);
    try {
      return [work(), popped()];
    } catch (error) {
      void popped();
      throw error;
    }
  }
}

function isWritable({ GPUBufferUsage, GPUTextureUsage }: Classes, { bound }: Slot): boolean {
  if ('buffer' in bound) return (bound.buffer.usage & GPUBufferUsage.STORAGE) !== 0;
  return 'texture' in bound && (bound.texture.usage & GPUTextureUsage.STORAGE_BINDING) !== 0;
}
