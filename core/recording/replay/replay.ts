// Runs a capture's commands again, and writes a recording of that, which is then checked as any other.
import type { Gpu } from '../../gpu/device';
import { sha256Of } from '../../hash';
import { describePlace, ProblemError } from '../../problem';
import type { CaptureTally } from '../../record/capture';
import { isGap } from '../../record/coverage';
import { type EventOf, isBufferRange } from '../../record/events';
import type { Bytes } from '../../schema';
import type { Entry } from '../format';
import type { CaptureFilter } from '../selection';
import type { Shader } from '../shader';
import type { ReplayBatch, ReplayEnd } from './batch';
import { Changes } from './changes';
import { type Edit, kernelsChangedBy, pipelinesChangedBy, pipelinesEditedBy, shaderEditsOf } from './edits';
import { CallEntries, descriptionsOf } from './entries';
import type { Launch } from './launcher';
import { Player, type PlayerOptions } from './player';
import type { ReplaySource } from './source';
import { type Testimony, Witness } from './witness';

/** Entries leave once this many have been written, or this many bytes copied, or after this long. */
const MOST_UNSENT = { entries: 2000, bytes: 2 ** 25, milliseconds: 250 };

/** It gives false once no more is wanted. */
type Send = (batch: ReplayBatch) => boolean | Promise<boolean>;

export interface ReplayOptions extends Pick<PlayerOptions, 'loopLimit'> {
  edits: Edit[];
  capture: CaptureTally;
  filter: CaptureFilter;
}

/** A failure before the first batch is thrown, as there is no run yet to hold it. */
export async function replay(
  gpu: Gpu,
  source: ReplaySource,
  options: ReplayOptions,
  send: Send,
): Promise<ReplayEnd> {
  const recording = new ReplayRecording(gpu, source, options, send);
  try {
    return await recording.run();
  } finally {
    recording.close();
  }
}

class ReplayRecording {
  private readonly edits: Map<number, Shader>;
  private readonly changed: Set<number>;
  private readonly player: Player;
  private readonly witness: Witness;
  private readonly changes: Changes;
  private readonly calls: CallEntries;
  /** An entry that names contents has to wait for the GPU. */
  private readonly unsent: (Entry | (() => Promise<Entry>))[] = [];
  /** These hold a dispatch's outputs against the original's, once the GPU has them. */
  private readonly comparisons: (() => Promise<void>)[] = [];
  private readonly contents = new Map<string, Bytes>();
  private readonly hashes = new Set<string>();
  private sentAt = performance.now();
  private hasDispatch = false;
  private hasSent = false;
  private hasUnreplayed = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly source: ReplaySource,
    private readonly options: ReplayOptions,
    private readonly send: Send,
  ) {
    const { loopLimit } = options;
    this.edits = pipelinesEditedBy(source.log, options.edits);
    this.changed = pipelinesChangedBy(source.log, this.edits);
    this.player = new Player(gpu, source, { edits: this.edits, loopLimit, freesEarly: true });
    this.witness = new Witness(
      gpu,
      this.player,
      options.filter,
      loopLimit === 'off' ? 2 ** 32 - 1 : loopLimit,
    );
    this.changes = new Changes(this.player, source.log);
    this.calls = new CallEntries(source.log, options.capture);
  }

  async run(): Promise<ReplayEnd> {
    const { player, options } = this;
    const { log } = this.source;
    await player.prepare();
    for (const entry of descriptionsOf(log, this.gpu.adapter, this.edits)) this.unsent.push(entry);
    let isWanted = true;
    try {
      while (isWanted && player.position < log.events.length) {
        await this.performNext();
        const isFull =
          this.unsent.length > MOST_UNSENT.entries || player.queue.backlog.bytes > MOST_UNSENT.bytes;
        const isDue = performance.now() - this.sentAt > MOST_UNSENT.milliseconds;
        if (this.hasDispatch && (isFull || isDue)) isWanted = await this.flush();
      }
      await this.flush();
    } catch (error) {
      if (!(error instanceof ProblemError) || !this.hasSent) throw error;
      const [{ place, message }] = error.problems;
      return {
        failure: `The replay stopped. ${place ? `${describePlace(place)}: ` : ''}${message}`,
        caveats: [],
      };
    }
    // A dispatch that the user left out of the capture is no gap, and commands that the capture lacks still are one.
    // So are the uploads of a pause, which only a recording of calls alone has.
    const { omitted, isCallsOnly } = options.capture;
    const isLacking = this.hasUnreplayed || (Boolean(omitted.paused) && !isCallsOnly);
    const caveats = player.caveats.filter((caveat) => isLacking || !isGap(caveat));
    const lacks = options.capture.problems?.filter(({ kind }) => kind === 'not-recorded') ?? [];
    return { changes: this.changes.found, caveats: [...caveats, ...lacks] };
  }

  close(): void {
    this.witness.close();
    this.player.close();
  }

  private async performNext(): Promise<void> {
    const { position } = this.player;
    const event = this.source.log.events[position];
    if (event.kind === 'submit') return this.performSubmit(position, event);
    this.unsent.push(event.kind === 'read' ? this.readBack(position, event) : this.calls.callAt(position));
    await this.player.advanceTo(position + 1);
  }

  private async performSubmit(
    submit: number,
    { commands: count, stack, isRefused }: EventOf<'submit'>,
  ): Promise<void> {
    const { player, changes, calls } = this;
    const events = this.source.log.events.slice(submit + 1, submit + 1 + count);
    const testimonies = new Map<number, Testimony>();
    await player.advanceTo(submit + 1);
    for (const [command, event] of events.entries()) {
      if (event.kind === 'copy' && isBufferRange(event.from) && isBufferRange(event.to))
        changes.noteCopy(event.from, event.to);
      await player.advanceTo(submit + command + 2, async (launch) => {
        changes.noteDispatch(launch);
        if (this.changed.has(launch.event.pipeline)) await changes.compareEdit(launch);
        if (launch.isBlind || !this.isWanted(launch.event)) player.launcher.run(launch);
        else testimonies.set(command, await this.witness.run(launch));
        if (this.changed.size === 0 && launch.event.isKept && !launch.isBlind) this.compareOutputs(launch);
      });
    }

    const commands = events.map((event, command) => {
      if (event.kind !== 'dispatch') return calls.commandOf(event);
      if (isRefused) testimonies.set(command, () => Promise.resolve({ kind: 'lost', cause: 'invalid' }));
      const skipped = testimonies.has(command) ? undefined : this.isWanted(event) ? 'unreplayed' : 'unwanted';
      this.hasUnreplayed ||= skipped === 'unreplayed';
      return { ...calls.commandOf(event), skipped, isHeld: true } as const;
    });
    this.hasDispatch ||= commands.some(({ kind }) => kind === 'dispatch');
    this.unsent.push(
      { kind: 'submit', id: submit, commands, stack },
      { kind: 'outcome', submit, refusal: isRefused ? calls.refusalAt(submit) : undefined },
    );
    for (const [command, testimony] of testimonies)
      this.unsent.push(async () => ({ ...(await testimony((bytes) => this.keep(bytes))), submit, command }));
  }

  private compareOutputs(launch: Launch): void {
    const compare = this.changes.outputsAt(launch);
    this.comparisons.push(async () => compare(await this.source.reader.readDispatch(launch.event.number)));
  }

  /** A replay checks what the user chose to check in the capture. */
  private isWanted({ isKept, isScreened }: EventOf<'dispatch'>): boolean {
    const { unwanted, paused } = this.options.capture.omitted;
    return isKept || Boolean(isScreened) || !(unwanted ?? paused);
  }

  private readBack(position: number, event: EventOf<'read'>): Entry | (() => Promise<Entry>) {
    const { player, source } = this;
    if (event.contents === undefined || !player.isKnown(event.from)) {
      this.changes.noteUncompared();
      return event;
    }
    const recorded = event.contents;
    const taken = player.queue.take(player.memory.regionOf(player.memory.rangeOf(event.from)));
    const compare = this.changes.readBackAt(position, event.from);
    return async () => {
      const contents = await this.keep(taken.bytes, false);
      const [before] = contents === recorded ? [taken.bytes] : await source.reader.readContents([recorded]);
      if (before) compare(before, taken.bytes);
      else this.changes.noteUncompared();
      return { ...event, contents };
    };
  }

  private async keep(bytes: Bytes, isSnapshot = true): Promise<string> {
    const hash = await sha256Of(bytes);
    if (!this.hashes.has(hash)) this.contents.set(hash, bytes);
    else if (isSnapshot) this.witness.selection.spend(-bytes.length);
    this.hashes.add(hash);
    return hash;
  }

  private async flush(): Promise<boolean> {
    await this.player.launcher.flush();
    for (const compare of this.comparisons.splice(0)) await compare();
    const entries: Entry[] = [];
    for (const entry of this.unsent.splice(0))
      entries.push(typeof entry === 'function' ? await entry() : entry);
    const contents = [...this.contents];
    this.contents.clear();
    const edits = !this.hasSent && {
      ...kernelsChangedBy(this.source.log, this.options.edits, this.changed),
      shaders: shaderEditsOf(this.source.log, this.edits),
    };
    this.hasSent = true;
    const isWanted = await this.send({ entries, contents, ...edits });
    this.sentAt = performance.now();
    return isWanted;
  }
}
