// Performs a capture's events on a GPU, in the order of the queue, with no program.
import type { Gpu } from '../../gpu/device';
import { DEFAULT_LOOP_LIMIT } from '../../kernel/setup';
import { type Problem, ProblemError } from '../../problem';
import {
  type BufferRange,
  type EventOf,
  isBufferRange,
  type ProgramEvent,
  resourcesOf,
  type Subresource,
} from '../../record/events';
import type { Bytes } from '../../schema';
import type { SnapshotTexture } from '../format';
import type { Shader } from '../shader';
import { Binder } from './binder';
import { type Launch, Launcher } from './launcher';
import { ReplayMemory } from './memory';
import { ReplayQueue, type Taken } from './queue';
import type { ReplaySource } from './source';
import { Stages, uncompiled } from './stages';
import { Unknowns } from './unknowns';
import { Uploads } from './uploads';

/** The player waits for the GPU once it is this far ahead of it. */
const MOST_BACKLOG = { calls: 2048, bytes: 2 ** 26 };

export interface PlayerOptions {
  /** The shaders that replace the program's, by the position of their pipelines. */
  edits?: Map<number, Shader>;
  loopLimit?: number | 'off';
  /** Frees each resource after its last use, as the program's garbage collector may have. */
  freesEarly?: boolean;
  signal?: AbortSignal;
}

export class Player {
  /** The events before this position have been performed. */
  position = 0;
  readonly queue: ReplayQueue;
  readonly memory: ReplayMemory;
  readonly launcher: Launcher;
  readonly stages: Stages;
  readonly binder: Binder;
  private readonly unknowns = new Unknowns();
  private readonly uploads: Uploads;
  private readonly lastUses = new Map<number, number>();
  private readonly watches: Taken[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly source: ReplaySource,
    private readonly options: PlayerOptions = {},
  ) {
    const { log } = source;
    const { loopLimit = DEFAULT_LOOP_LIMIT, freesEarly } = options;
    this.queue = new ReplayQueue(gpu);
    this.memory = new ReplayMemory(gpu, this.queue, log.resources);
    this.launcher = new Launcher(gpu, this.queue, this.memory, Number(loopLimit));
    this.stages = new Stages(gpu, log, loopLimit);
    this.binder = new Binder(gpu, source, this.queue, this.memory, this.unknowns);
    this.uploads = new Uploads(source);
    if (freesEarly)
      log.events.forEach((event, at) => resourcesOf(event).forEach((used) => this.lastUses.set(used, at)));
  }

  /** They say where the replay's values may differ from the program's. */
  get caveats(): Problem[] {
    return this.binder.caveats;
  }

  /** Performs the events before the position `end`. `run` takes the place of running each dispatch, and has to do it. */
  async advanceTo(end: number, run?: (launch: Launch) => void | Promise<void>): Promise<void> {
    const { events } = this.source.log;
    for (; this.position < Math.min(end, events.length); this.position++) {
      const { position, queue } = this;
      this.freeAfter(position - 1);
      if (queue.backlog.calls > MOST_BACKLOG.calls || queue.backlog.bytes > MOST_BACKLOG.bytes)
        await this.launcher.flush();
      this.options.signal?.throwIfAborted();
      const event = events[position];
      if (event.isRefused) continue;
      if (event.kind === 'upload') this.upload(event, await this.uploads.contentsAt(position));
      else if (event.kind !== 'dispatch') this.perform(event);
      else {
        const launch = await this.launchOf(event);
        if (launch) await (run ? run(launch) : this.launcher.run(launch));
        this.binder.finish(position, event, launch);
      }
    }
  }

  /** Compiles the pipelines side by side, which `advanceTo` would do one after another. */
  async prepare(): Promise<void> {
    const firsts = new Map<number, EventOf<'dispatch'>>();
    for (const event of this.source.log.events)
      if (event.kind === 'dispatch' && !event.isRefused && !firsts.has(event.pipeline))
        firsts.set(event.pipeline, event);
    await Promise.all(
      Array.from(firsts, ([pipeline, event]) => {
        const edit = this.options.edits?.get(pipeline);
        // An edit that does not compile ends the replay before it starts. Any other failure is a gap, in its turn.
        return edit ? this.stages.of(event, edit) : this.stages.of(event).catch(() => undefined);
      }),
    );
  }

  /** Gives the text that a pipeline runs, with any edit, and its entry point. */
  shaderOf(pipeline: number): { code: string; entry: string } {
    const { pipelines, modules } = this.source.log;
    const { module, entry } = pipelines[pipeline];
    return { code: (this.options.edits?.get(pipeline) ?? modules[module]).code, entry };
  }

  isKnown(part: Subresource): boolean {
    return !this.unknowns.in(part)?.isCertain;
  }

  /** A texture gives the first level of the part, with whole layers, in rows without padding. */
  async read(part: Subresource): Promise<{ bytes: Bytes; texture?: SnapshotTexture; isKnown: boolean }> {
    const { memory } = this;
    const region = memory.regionOf(
      isBufferRange(part) ? memory.rangeOf(part) : memory.viewOf({ ...part, levels: 1 }),
    );
    const taken = this.queue.take(region);
    await this.launcher.flush();
    return { bytes: taken.bytes, texture: region.texture, isKnown: this.isKnown(part) };
  }

  /** Copies a few bytes aside as they are now, and does not wait for them. */
  watch(part: BufferRange): void {
    this.watches.push(this.queue.take(this.memory.regionOf(this.memory.rangeOf(part))));
  }

  /** Gives all that has been watched since the last call, in order. */
  async watched(): Promise<Bytes[]> {
    await this.launcher.flush();
    return this.watches.splice(0).map(({ bytes }) => bytes);
  }

  close(): void {
    for (const part of [this.binder, this.launcher, this.memory]) part.close();
  }

  private async launchOf(event: EventOf<'dispatch'>): Promise<Launch | undefined> {
    const edit = this.options.edits?.get(event.pipeline);
    const stage = await this.stages.of(event, edit).catch((error: unknown) => {
      if (edit || this.gpu.isLost || !(error instanceof ProblemError)) throw error;
      this.binder.note(event.kernel, uncompiled(this.source.log, event, error.problems[0]));
    });
    return stage ? this.binder.launchOf(this.position, event, stage) : undefined;
  }

  private upload(event: EventOf<'upload'>, bytes: Bytes | undefined): void {
    if (!bytes || !this.memory.isCopyable(event.to))
      return this.unknowns.add({ part: event.to, event: this.position, isCertain: true });
    this.memory.upload(event, bytes);
    this.unknowns.remove(event.to);
  }

  private perform(event: ProgramEvent): void {
    const { memory, unknowns, position } = this;
    if (event.kind === 'submit') this.queue.submit();
    else if (event.kind === 'destroy') memory.free(event.resource);
    else if (event.kind === 'clear') {
      memory.clear(event.to);
      unknowns.remove(event.to);
    } else if (event.kind === 'copy') {
      const isBetweenTextures = !isBufferRange(event.from) && !isBufferRange(event.to);
      const isCopyable = isBetweenTextures || (memory.isCopyable(event.from) && memory.isCopyable(event.to));
      const unknown = isCopyable ? unknowns.in(event.from) : { event: position, isCertain: true };
      // A texture that only a render pass has written may be multisampled, which an older log does not say.
      if (isCopyable && (!unknown?.isCertain || isBufferRange(event.from))) memory.copy(event);
      unknowns.remove(event.to);
      if (unknown) unknowns.add({ ...unknown, part: event.to });
    } else if ('mayWrite' in event) {
      for (const part of event.writes) unknowns.add({ part, event: position, isCertain: true });
      for (const part of event.mayWrite) unknowns.add({ part, event: position, isCertain: false });
    }
  }

  private freeAfter(position: number): void {
    if (position < 0 || this.lastUses.size === 0) return;
    for (const resource of resourcesOf(this.source.log.events[position]))
      if (this.lastUses.get(resource) === position) this.memory.free(resource);
  }
}
