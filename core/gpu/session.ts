import { Probe } from '../instrument/probe';
import type { Plan, PlannedPass } from '../kernel/plan';
import type { Bytes, Triple } from '../schema';
import type { Pipeline } from './compiler';
import type { Gpu } from './device';
import { PassTimer } from './timer';

/** Contents by buffer name. */
export type Memory = Map<string, Bytes>;

/** A pass, compiled. */
export interface Stage extends Pipeline {
  pass: PlannedPass;
  probe?: Probe;
}

/** All that it takes to run a plan. */
export interface Job {
  plan: Plan;
  stages: Stage[];
  initial: Memory;
}

/** Puts a job's buffers on the GPU for as long as `use` takes. */
export async function withSession<Result>(
  gpu: Gpu,
  job: Job,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const owned: { destroy(): void }[] = [];
  try {
    return await use(await gpu.checked(() => new Session(gpu, job, owned)));
  } finally {
    for (const resource of owned) resource.destroy();
  }
}

/** A job's buffers on the GPU, and the commands that work on them. */
export class Session {
  /** Absent without the `timestamp-query` feature. */
  readonly timer: PassTimer | undefined;
  private readonly buffers = new Map<string, GPUBuffer>();
  private readonly originals = new Map<string, GPUBuffer>();
  private readonly probes: (GPUBuffer | undefined)[];
  private readonly bindGroups: GPUBindGroup[][];

  constructor(
    readonly gpu: Gpu,
    readonly job: Job,
    private readonly owned: { destroy(): void }[],
  ) {
    const labels = job.stages.map(({ pass }) => pass.label);
    this.timer = gpu.adapter.features.includes('timestamp-query')
      ? this.own(new PassTimer(gpu.device, labels))
      : undefined;
    this.probes = job.stages.map(({ probe }) => probe && this.allocate(probe.bytes));
    this.bindGroups = job.stages.map((stage, index) => this.bindGroupsOf(stage, this.probes[index]));
  }

  /** Submits the list of passes `rounds` times. The timer, if there is one, times the last. */
  submit(rounds: number): Promise<void> {
    return this.send((encoder) => {
      this.encodeRounds(encoder, rounds - 1);
      this.encodeRounds(encoder, 1, this.timer);
    }, this.timer);
  }

  encodeRounds(encoder: GPUCommandEncoder, rounds: number, timer?: PassTimer): void {
    for (let round = 0; round < rounds; round++)
      for (const slot of this.job.stages.keys()) this.encodePass(encoder, slot, { timer });
  }

  /** Puts the first contents back into each buffer that a pass can write. */
  encodeRestore(encoder: GPUCommandEncoder): void {
    for (const name of this.writableNames()) {
      const original = this.originals.get(name) ?? this.upload(name);
      this.originals.set(name, original);
      encoder.copyBufferToBuffer(original, 0, this.bufferCalled(name), 0, original.size);
    }
  }

  /** Resolves once the GPU has done what has been submitted so far. */
  finished(): Promise<undefined> {
    return this.gpu.device.queue.onSubmittedWorkDone();
  }

  async read(names: string[] = this.writableNames()): Promise<Memory> {
    const contents = await Promise.all(names.map((name) => this.download(this.bufferCalled(name))));
    return new Map(names.map((name, index) => [name, contents[index]]));
  }

  readProbes(): Promise<(Bytes | undefined)[]> {
    return Promise.all(this.probes.map(async (probe) => probe && this.download(probe)));
  }

  writableNames(): string[] {
    return this.job.plan.buffers.flatMap(({ name, writable }) =>
      writable && this.buffers.has(name) ? name : [],
    );
  }

  /** Submits what `encode` records, as a frame of `timer` if one is given. */
  send(encode: (encoder: GPUCommandEncoder) => void, timer?: PassTimer): Promise<void> {
    const { device } = this.gpu;
    return this.gpu.checked(() => {
      const encoder = device.createCommandEncoder();
      encode(encoder);
      if (timer) timer.submit(encoder);
      else device.queue.submit([encoder.finish()]);
    });
  }

  encodePass(
    commands: GPUCommandEncoder,
    slot: number,
    options: { timer?: PassTimer; dispatch?: Triple } = {},
  ): void {
    const { pass, pipeline } = this.job.stages[slot];
    const { timer, dispatch = pass.dispatch } = options;
    // An empty dispatch is valid, but Dawn warns of it on the console.
    const repeats = dispatch.includes(0) ? 0 : pass.repeat;
    this.handOnStopFlag(commands, slot);
    const timestampWrites = this.encodeTransfers(commands, pass, timer?.writesFor(slot));
    if (repeats === 0 && !timestampWrites) return;
    const encoder = commands.beginComputePass(timestampWrites && { timestampWrites });
    encoder.setPipeline(pipeline);
    this.bindGroups[slot].forEach((bindGroup, group) => encoder.setBindGroup(group, bindGroup));
    const immediate = pass.bindings.find(({ resource }) => resource.space === 'immediate');
    if (immediate) encoder.setImmediates(0, this.contentsOf(immediate.buffer));
    for (let repeat = 0; repeat < repeats; repeat++) encoder.dispatchWorkgroups(...dispatch);
    encoder.end();
  }

  bufferCalled(name: string): GPUBuffer {
    const buffer = this.buffers.get(name) ?? this.upload(name);
    this.buffers.set(name, buffer);
    return buffer;
  }

  /** A buffer that lasts as long as the session. */
  allocate(size: number, label = ''): GPUBuffer {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.own(
      this.gpu.device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST, label }),
    );
  }

  /** What a pass clears and copies counts towards its time. Gives the stamps that are left for it to write. */
  private encodeTransfers(
    commands: GPUCommandEncoder,
    { clear = [], copy }: PlannedPass,
    stamps: GPUComputePassTimestampWrites | undefined,
  ): GPUComputePassTimestampWrites | undefined {
    if (clear.length === 0 && !copy) return stamps;
    // Only a pass can write a stamp, so an empty one starts the time.
    if (stamps)
      commands.beginComputePass({ timestampWrites: { ...stamps, endOfPassWriteIndex: undefined } }).end();
    for (const name of clear) commands.clearBuffer(this.bufferCalled(name));
    if (copy) {
      const [from, to] = [this.bufferCalled(copy.from), this.bufferCalled(copy.to)];
      commands.copyBufferToBuffer(from, 0, to, 0, to.size);
    }
    return stamps && { ...stamps, beginningOfPassWriteIndex: undefined };
  }

  /** Once the guard has stopped one pass, those after it return at once, in this round and the next. */
  private handOnStopFlag(commands: GPUCommandEncoder, slot: number): void {
    const probe = this.probes[slot];
    const previous = probe && (this.probes.slice(0, slot).findLast(Boolean) ?? this.probes.findLast(Boolean));
    if (probe && previous && previous !== probe)
      commands.copyBufferToBuffer(previous, 0, probe, 0, Probe.STOP_FLAG_BYTES);
  }

  private bindGroupsOf(
    { pass, groupLayouts, probe }: Stage,
    probeBuffer: GPUBuffer | undefined,
  ): GPUBindGroup[] {
    return groupLayouts.map((layout, group) => {
      const entries = pass.bindings
        .filter(({ resource }) => resource.space !== 'immediate' && resource.group === group)
        .map(({ resource, buffer }) => ({
          binding: resource.binding,
          resource: { buffer: this.bufferCalled(buffer) },
        }));
      if (group === 0 && probe && probeBuffer)
        entries.push({ binding: probe.binding, resource: { buffer: probeBuffer } });
      return this.gpu.device.createBindGroup({ layout, entries });
    });
  }

  private contentsOf(name: string): Bytes {
    const contents = this.job.initial.get(name);
    if (!contents) throw new Error(`No contents were made for ${name}`);
    return contents;
  }

  private upload(name: string): GPUBuffer {
    const contents = this.contentsOf(name);
    const buffer = this.allocate(contents.length, name);
    this.gpu.device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }

  private async download(source: GPUBuffer): Promise<Bytes> {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const staging = await this.gpu.checked(() => {
      const { device } = this.gpu;
      const [buffer, encoder] = [
        device.createBuffer({ size: source.size, usage }),
        device.createCommandEncoder(),
      ];
      encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
      device.queue.submit([encoder.finish()]);
      return buffer;
    });
    try {
      await this.gpu.wait(staging.mapAsync(GPUMapMode.READ));
      return new Uint8Array(staging.getMappedRange().slice(0));
    } finally {
      staging.destroy();
    }
  }

  private own<Resource extends { destroy(): void }>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }
}
