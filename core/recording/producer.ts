// Go to Producer: says what wrote a value that a dispatch was given. The log lists the dispatches that could have, and
// the reference runs them, the latest first, since equal bytes before and after do not show that nothing was stored.
import { LastWriter } from '../analysis/last-writer';
import { scalarHolding, Scalars, slotAt } from '../data/scalars';
import { channelsOf, levelsOf } from '../data/texture';
import { WITHOUT_EVENTS } from '../present/dispatches';
import { describeHostLine, type HostLine, type Problem, ProblemError, refuse } from '../problem';
import {
  type EventLog,
  type EventOf,
  type ProgramEvent,
  stackOf,
  isBufferRange,
  type Subresource,
} from '../record/events';
import type { BufferRecord, CaseResult } from '../record/record';
import { OverBudget, WORK_BUDGET } from '../reference/work';
import { type Triple, volume } from '../schema';
import { coordinatesOf } from '../trace/invocations';
import { plural } from '../wording';
import { addressIn, type PossibleWrite, possibleWrites } from './provenance';
import { rerunOf } from './rerun';

/** Reading and compiling a dispatch count against the budget too, so that a search through many of them ends. */
const WORK_TO_COMPILE = WORK_BUDGET / 5000;
const WORK_TO_READ_A_BYTE = 4;

export interface DispatchCell {
  /** The number of the dispatch. */
  number: number;
  buffer: string;
  scalar: number;
}

/** `unknown` means that the capture lacks what it takes to tell. `place` and `invocation` are those of the store. */
export interface Producer extends Pick<
  Problem,
  'message' | 'host' | 'event' | 'place' | 'cell' | 'invocation'
> {
  kind: ProgramEvent['kind'] | 'never-written' | 'unknown';
  /** The number of the dispatch that wrote the value. */
  number?: number;
  /** The search ended at this dispatch, which was not kept. */
  missing?: number;
}

export interface StoredCapture {
  log: EventLog;
  /** Gives undefined for a dispatch that was not kept. */
  readDispatch(number: number): CaseResult | undefined;
}

export function findProducer(
  capture: StoredCapture,
  { number, buffer: name, scalar }: DispatchCell,
  mostWork = WORK_BUDGET,
): Promise<Producer> {
  const result = capture.readDispatch(number);
  const buffer = result?.output?.buffers.find((each) => each.name === name);
  if (!result || !buffer || scalar >= buffer.layout.scalars) refuse(`Dispatch ${number} has no such value.`);
  const subject = `${name}${slotAt(buffer.layout, scalar).path}, as #${number} found it,`;
  return new ProducerSearch(capture, subject, buffer, scalar, mostWork).startAt(result);
}

class ProducerSearch {
  constructor(
    private readonly capture: StoredCapture,
    /** Each answer starts with this name for the value. */
    private readonly subject: string,
    private readonly buffer: BufferRecord,
    private readonly scalar: number,
    private workLeft: number,
  ) {}

  async startAt({ dispatch }: CaseResult): Promise<Producer> {
    const { subject, buffer, scalar, capture } = this;
    if (dispatch?.event === undefined) return unknown(`${WITHOUT_EVENTS} Capture again to find producers.`);
    const { host } = dispatch;
    if (buffer.space === 'immediate')
      return { kind: 'upload', host, message: `${subject} is immediate data of this dispatch${at(host)}.` };
    const slot = dispatch.bindings.find(({ name }) => name === buffer.name);
    const { bindings } = capture.log.events[dispatch.event] as EventOf<'dispatch'>;
    const { part } = bindings.find((each) => slot && isSameSlot(each, slot)) ?? {};
    if (!part) return unknown(`${buffer.name} comes from outside WebGPU, so its writer was not recorded.`);

    const address = addressOf(part, buffer, scalar);
    for (const write of possibleWrites(capture.log, dispatch.event, address)) {
      const { event } = write;
      const producer =
        event.kind === 'dispatch' ? await this.askDispatch(event, write) : this.describe(write);
      if (producer) return producer;
    }
    return buffer.texture || new Scalars(buffer.layout, buffer.before).bitsAt(scalar) === 0
      ? { kind: 'never-written', message: `${subject} was never written. WebGPU starts it at zero.` }
      : unknown(`${subject} is not zero, but what wrote it was not recorded.`);
  }

  private describe(write: PossibleWrite): Producer {
    const { event, part } = write;
    const { log } = this.capture;
    const host = stackOf(log, event).at(0);
    const { label } = log.resources[part.resource];
    const what = `${nameOf(event)}${label && ` to "${label}"`}${at(host)}`;
    if (!write.isCertain) return this.mayHaveWritten(what, 'Its stores are not recorded.', host);
    return {
      kind: event.kind,
      host,
      event: log.events.indexOf(event),
      message: `${this.writtenBy(what, write)}.`,
    };
  }

  /** Gives undefined if the dispatch left the value alone. */
  private async askDispatch(event: EventOf<'dispatch'>, write: PossibleWrite): Promise<Producer | undefined> {
    const { number, workgroups, bindings } = event;
    if (Array.isArray(workgroups) && volume(workgroups) === 0) return undefined;
    const host = stackOf(this.capture.log, event).at(0);
    const what = `dispatch #${number} ${event.kernel}${at(host)}`;
    const result = this.capture.readDispatch(number);
    if (!result) return { ...this.mayHaveWritten(what, 'It was not kept.', host), missing: number };
    if (!result.output) return this.mayHaveWritten(what, 'Its values are not stored.', host);

    const slot = bindings.find(({ part }) => part === write.part)!;
    const variable = result.dispatch?.bindings.find((each) => isSameSlot(each, slot));
    const buffer = result.output.buffers.find(({ name }) => name === variable?.name);
    const scalars = buffer?.after ? this.scalarsAt(buffer, write.within) : [];
    if (!buffer?.after || scalars.length === 0) return undefined;

    const found = (scalar: number, detail: string): Producer => ({
      kind: 'dispatch',
      number,
      host,
      cell: { buffer: buffer.name, scalar },
      message: `${this.writtenBy(what, write)}, as ${buffer.name}${slotAt(buffer.layout, scalar).path}. ${detail}`,
    });
    const before = new Scalars(buffer.layout, buffer.before);
    const after = new Scalars(buffer.layout, buffer.after);
    const changed = scalars.find((scalar) => before.bitsAt(scalar) !== after.bitsAt(scalar));
    const observers = scalars.map((scalar) => new LastWriter(before.offsetAt(scalar)));
    const failure = await this.rerun(result, observers);
    if (failure)
      return changed === undefined
        ? this.mayHaveWritten(what, `It left the value as it was. ${failure}`, host)
        : found(changed, failure);

    const index = observers.findIndex((observer) => observer.in(buffer.name));
    const { site, invocation } = observers[index]?.in(buffer.name) ?? {};
    if (site && invocation) {
      const who = `workgroup ${invocation.workgroup}, invocation ${invocation.localIndex}`;
      const detail = `On the reference, the last store is on line ${site.place?.line}, by ${who}.`;
      return { ...found(scalars[index], detail), place: site.place, invocation };
    }
    const detail = 'The reference stores nothing there, so look for a write out of bounds or a race.';
    return changed === undefined ? undefined : found(changed, detail);
  }

  /** Says why, if the reference could not run the dispatch to its end. */
  private async rerun({ kernel, output }: CaseResult, observers: LastWriter[]): Promise<string | undefined> {
    const tooLarge = 'Finding its stores would take the reference too long.';
    if (this.workLeft <= 0) return tooLarge;
    try {
      const { work } = await rerunOf(kernel, output!, this.workLeft).run(...observers);
      const bytes = output!.buffers.reduce((sum, { before }) => sum + before.length, 0);
      this.workLeft -= work + WORK_TO_COMPILE + bytes * WORK_TO_READ_A_BYTE;
      return undefined;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return error instanceof OverBudget
        ? tooLarge
        : `The reference cannot run it: ${error.problems[0].message}`;
    }
  }

  /** Lists the writer's scalars that overlap the value. It may see the bytes as another type, or as padding. */
  private scalarsAt({ layout, texture }: BufferRecord, [x, y, z]: Triple): number[] {
    const { buffer, scalar } = this;
    if (texture) {
      const [width, height] = texture.size;
      const channels = channelsOf(texture);
      const channel = Math.min(scalar % channelsOf(buffer.texture ?? texture), channels - 1);
      return [((z * height + y) * width + x) * channels + channel];
    }
    const last = x + slotAt(buffer.layout, scalar).layout.size - 1;
    return [...new Set([x, last].flatMap((offset) => scalarHolding(layout, offset) ?? []))];
  }

  private writtenBy(what: string, { copies }: PossibleWrite): string {
    const route = copies > 0 ? `came through ${plural(copies, 'copy', 'copies')} from` : 'was written by';
    return `${this.subject} ${route} ${what}`;
  }

  private mayHaveWritten(what: string, why: string, host: HostLine | undefined): Producer {
    return { ...unknown(`${this.subject} may have been written by ${what}. ${why}`), host };
  }
}

function unknown(message: string): Producer {
  return { kind: 'unknown', message };
}

function at(host: HostLine | undefined): string {
  return host ? ` at ${describeHostLine(host)}` : '';
}

function isSameSlot(a: Record<'group' | 'binding', number>, b: typeof a): boolean {
  return a.group === b.group && a.binding === b.binding;
}

/** Finds the scalar's byte or texel in the resource that `part` binds. The samples of a texel share its address. */
function addressOf(
  part: Subresource,
  { layout, texture }: BufferRecord,
  scalar: number,
): ReturnType<typeof addressIn> {
  if (!texture || isBufferRange(part)) return addressIn(part, [slotAt(layout, scalar).offset, 0, 0]);
  const texel = Math.floor(scalar / channelsOf(texture));
  const levels = levelsOf(texture);
  const level = levels.findIndex(({ end }) => texel < end);
  const { size } = levels[level].texture;
  const position = coordinatesOf((texel - levels[level].start) % volume(size), size);
  return addressIn({ ...part, level: part.level + level }, position);
}

function nameOf(event: ProgramEvent): string {
  switch (event.kind) {
    case 'upload':
      return event.isMapped ? 'a mapped write' : 'an upload';
    case 'copy':
      return 'offset' in event.from ? 'a copy from a buffer' : 'a copy from a texture';
    case 'render':
      return event.label ? `the render pass "${event.label}"` : 'a render pass';
    case 'other':
      return event.label;
    default:
      return `a ${event.kind}`;
  }
}
