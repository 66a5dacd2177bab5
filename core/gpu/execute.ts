import { Probe } from '../instrument/probe';
import type { Plan, PlannedPass } from '../kernel/plan';
import type { Bytes } from '../schema';
import type { Pipeline } from './compiler';
import type { Gpu } from './device';

/** Contents by buffer name. */
export type Memory = Map<string, Bytes>;

/** A pass, compiled. */
export interface Stage extends Pipeline {
  pass: PlannedPass;
  probe?: Probe;
}

export interface Execution {
  /** Only the buffers that some pass can write. */
  memory: Memory;
  /** For each stage. The time is that of its last round, with all its repeats. */
  stages: { probe?: Bytes; nanoseconds?: number }[];
}

/** Runs a plan's stages on fresh buffers in one submission, and reads back what they could write. */
export async function execute(gpu: Gpu, plan: Plan, stages: Stage[], initial: Memory): Promise<Execution> {
  const job = new Job(gpu.device, plan, stages, initial);
  try {
    await gpu.checked(() => job.submit());
    return await gpu.wait(job.readBack());
  } finally {
    job.release();
  }
}

class Job {
  private readonly owned: (GPUBuffer | GPUQuerySet)[] = [];
  private readonly buffers = new Map<string, GPUBuffer>();
  private readonly outputs = new Map<string, GPUBuffer>();
  private probeOutputs: (GPUBuffer | undefined)[] = [];
  private timestampOutput: GPUBuffer | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly plan: Plan,
    private readonly stages: Stage[],
    private readonly initial: Memory,
  ) {}

  submit(): void {
    const { device, plan, stages } = this;
    const { STORAGE, COPY_SRC, COPY_DST, QUERY_RESOLVE } = GPUBufferUsage;
    const probes = stages.map(
      ({ probe }) => probe && this.allocate(probe.bytes, STORAGE | COPY_SRC | COPY_DST),
    );
    const bindGroups = stages.map((stage, index) => this.bindGroupsOf(stage, probes[index]));
    const querySet = device.features.has('timestamp-query')
      ? this.own(device.createQuerySet({ type: 'timestamp', count: 2 * stages.length }))
      : undefined;

    const encoder = device.createCommandEncoder();
    let stopFlag: GPUBuffer | undefined;
    for (let round = 1; round <= plan.rounds; round++) {
      stages.forEach((stage, index) => {
        const probe = probes[index];
        if (probe && stopFlag && probe !== stopFlag)
          encoder.copyBufferToBuffer(stopFlag, 0, probe, 0, Probe.STOP_FLAG_BYTES);
        stopFlag = probe ?? stopFlag;
        const timestampWrites =
          querySet && round === plan.rounds
            ? { querySet, beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 }
            : undefined;
        this.encodePass(
          encoder.beginComputePass(timestampWrites ? { timestampWrites } : {}),
          stage,
          bindGroups[index],
        );
      });
    }

    for (const { name, writable } of plan.buffers) {
      const buffer = this.buffers.get(name);
      if (buffer && writable) this.outputs.set(name, this.copyOut(encoder, buffer));
    }
    this.probeOutputs = probes.map((probe) => probe && this.copyOut(encoder, probe));
    if (querySet) {
      const resolved = this.allocate(8 * querySet.count, QUERY_RESOLVE | COPY_SRC);
      encoder.resolveQuerySet(querySet, 0, querySet.count, resolved, 0);
      this.timestampOutput = this.copyOut(encoder, resolved);
    }
    device.queue.submit([encoder.finish()]);
  }

  async readBack(): Promise<Execution> {
    const [memory, probes, timestamps] = await Promise.all([
      Promise.all(Array.from(this.outputs, async ([name, buffer]) => [name, await read(buffer)] as const)),
      Promise.all(this.probeOutputs.map(async (buffer) => buffer && read(buffer))),
      this.timestampOutput && read(this.timestampOutput),
    ]);
    const stamps = timestamps && new BigUint64Array(timestamps.buffer);
    return {
      memory: new Map(memory),
      stages: probes.map((probe, index) => {
        // A counter that was reset gives a negative time, which says nothing.
        const elapsed = stamps ? Number(stamps[2 * index + 1] - stamps[2 * index]) : -1;
        return { probe, nanoseconds: elapsed < 0 ? undefined : elapsed };
      }),
    };
  }

  release(): void {
    for (const resource of this.owned) resource.destroy();
  }

  private encodePass(
    encoder: GPUComputePassEncoder,
    { pass, pipeline }: Stage,
    bindGroups: GPUBindGroup[],
  ): void {
    encoder.setPipeline(pipeline);
    bindGroups.forEach((bindGroup, group) => encoder.setBindGroup(group, bindGroup));
    const immediate = pass.bindings.find(({ resource }) => resource.space === 'immediate');
    if (immediate) encoder.setImmediates(0, this.contentsOf(immediate.buffer));
    // An empty dispatch is valid, but Dawn warns of it on the console.
    const repeats = pass.dispatch.includes(0) ? 0 : pass.repeat;
    for (let repeat = 0; repeat < repeats; repeat++) encoder.dispatchWorkgroups(...pass.dispatch);
    encoder.end();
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
      return this.device.createBindGroup({ layout, entries });
    });
  }

  private bufferCalled(name: string): GPUBuffer {
    let buffer = this.buffers.get(name);
    if (!buffer) {
      const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
      const contents = this.contentsOf(name);
      buffer = this.allocate(contents.length, STORAGE | UNIFORM | COPY_SRC | COPY_DST, name);
      this.device.queue.writeBuffer(buffer, 0, contents);
      this.buffers.set(name, buffer);
    }
    return buffer;
  }

  private contentsOf(name: string): Bytes {
    const contents = this.initial.get(name);
    if (!contents) throw new Error(`No contents were made for ${name}`);
    return contents;
  }

  private copyOut(encoder: GPUCommandEncoder, source: GPUBuffer): GPUBuffer {
    const staging = this.allocate(source.size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
    return staging;
  }

  private allocate(size: number, usage: GPUBufferUsageFlags, label = ''): GPUBuffer {
    return this.own(this.device.createBuffer({ size, usage, label }));
  }

  private own<Resource extends GPUBuffer | GPUQuerySet>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }
}

async function read(staging: GPUBuffer): Promise<Bytes> {
  await staging.mapAsync(GPUMapMode.READ);
  return new Uint8Array(staging.getMappedRange().slice(0));
}
