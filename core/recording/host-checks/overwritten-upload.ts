// Uploads take effect at once, and commands only when they are submitted. So an upload that is made between encoding a
// command and submitting it replaces the data that the command was encoded for.
import type { Range } from '../../analysis/accesses';
import type { Draft } from '../../analysis/checks/findings';
import { partitionPoint } from '../../collections';
import { sameBytes } from '../../data/scalars';
import { LazyMap } from '../../lazy-map';
import { effectsOf, type EventOf, type ProgramEvent } from '../../record/events';
import type { Bytes } from '../../schema';
import { IntervalMap, overlapOf, sizeOf } from './interval-map';
import { capitalized, type Names } from './names';
import type { Provenance, Upload } from './provenance';
import { cellAt, addressesOf, type Step, type Use } from './uses';

/** The search for the data that a command was encoded for goes back through so many uploads to its buffer. */
const MOST_SEARCHED = 256;

type Command = Extract<ProgramEvent, { encodedAt: number }>;
type Positions = LazyMap<number, IntervalMap<number>>;

export class OverwrittenUploads {
  private readonly uploads = new LazyMap<number, Upload[]>(() => []);
  /** For each range, the position of the latest submit that used it, before the current one. */
  private readonly usedAt: Positions = new LazyMap(() => new IntervalMap());
  /** For each range, the latest `encodedAt` among the current submit's commands that may read it. */
  private encodedAt: Positions = new LazyMap(() => new IntervalMap());
  private commands: Command[] = [];
  private readonly submits: number[] = [];

  constructor(
    private readonly names: Names,
    private readonly provenance: Provenance,
  ) {}

  /** `upload` is given for an upload. */
  check({ position, event, uses }: Step, upload?: Upload): Draft[] {
    if (upload) this.uploads.get(upload.event.to.resource).push(upload);
    if (event.kind === 'submit') this.startSubmit(position, event);
    if (!('encodedAt' in event)) return [];
    return uses.flatMap((use) => this.checkUse(position, event, use) ?? []);
  }

  private startSubmit(position: number, { commands }: EventOf<'submit'>): void {
    const { log } = this.names;
    for (const { reads, writes, mayWrite } of this.commands.map(effectsOf))
      for (const part of [...reads, ...writes, ...mayWrite])
        this.usedAt.get(part.resource).set(addressesOf(log, part).extent, this.submits.at(-1));
    this.submits.push(position);
    this.commands = log.events.slice(position + 1, position + 1 + commands) as Command[];
    this.encodedAt = new LazyMap(() => new IntervalMap());
    for (const command of this.commands.toSorted((a, b) => a.encodedAt - b.encodedAt))
      for (const part of effectsOf(command).reads)
        this.encodedAt.get(part.resource).set(addressesOf(log, part).extent, command.encodedAt);
  }

  private checkUse(position: number, { encodedAt, inferredFrom }: Command, use: Use): Draft | undefined {
    const { resource, reads } = use;
    if ((this.uploads.get(resource).at(-1)?.position ?? -1) < encodedAt) return undefined;
    for (const read of reads)
      for (const { value, ...range } of this.provenance.writers.get(resource).within(read)) {
        const { upload: second, copy } = value;
        if (!second || copy !== undefined || second.position < encodedAt) continue;
        const lost = this.lostTo(second, range, encodedAt);
        if (!lost) continue;
        const draft = this.describe(position, use, lost.first, second);
        if (inferredFrom)
          return lost.first.event.isMapped ? undefined : this.asInferred(draft, use, inferredFrom);
        if (lost.wasMeant) return draft;
        const repair = `If the first upload is only a default, nothing is wrong. If not: ${draft.repair}`;
        return { ...draft, severity: 'info', repair };
      }
    return undefined;
  }

  /** Finds an upload that the range held at `encodedAt`, and says whether it was surely meant for the command. */
  private lostTo(
    second: Upload,
    range: Range,
    encodedAt: number,
  ): { first: Upload; wasMeant: boolean } | undefined {
    const { resource } = second.event.to;
    const uploads = this.uploads.get(resource);
    const count = partitionPoint(uploads, ({ position }) => position < encodedAt);
    const hidden = new IntervalMap<true>();
    for (let index = count - 1; index >= Math.max(count - MOST_SEARCHED, 0); index--) {
      const first = uploads[index];
      const overlap = overlapOf(first.extent, range);
      if (sizeOf(overlap) === 0) continue;
      for (const part of hidden.gapsIn(overlap)) {
        const was = bytesAt(first, part);
        const is = bytesAt(second, part);
        if (!was || !is || sameBytes(was, is) || hasLater(this.usedAt.get(resource), part, first)) continue;
        if (hasLater(this.encodedAt.get(resource), part, second)) return { first, wasMeant: true };
        if (this.isInitial(first, encodedAt)) continue;
        const site = this.names.siteOf(first.position);
        return { first, wasMeant: site !== '' && site === this.names.siteOf(second.position) };
      }
      hidden.set(overlap, true);
      if (hidden.gapsIn(range).length === 0) break;
    }
    return undefined;
  }

  /** An upload may only give a buffer its first contents, or be left over from before another submit. */
  private isInitial({ position, event, bytes }: Upload, encodedAt: number): boolean {
    const nextSubmit = this.submits[partitionPoint(this.submits, (submit) => submit < position)];
    return Boolean(event.isMapped) || nextSubmit < encodedAt || !bytes?.some(Boolean);
  }

  /** Two uploads may also be a default and its replacement, before a kernel that is meant to run twice. */
  private asInferred(draft: Draft, use: Use, count: number): Draft {
    const message =
      `${capitalized(this.names.resource(use))} is uploaded ${count} times before a submit, in which ${count} dispatches of one kernel read it. ` +
      'Every upload takes effect before the submit runs any command, so they all read the last.';
    return { ...draft, message, ...(count === 2 && { severity: 'warning' }) };
  }

  private describe(position: number, use: Use, first: Upload, second: Upload): Draft {
    const { names } = this;
    const submit = this.submits[this.submits.length - 1];
    return {
      kind: 'overwritten-upload',
      message:
        `${capitalized(names.resource(use))} is overwritten before the submit. ` +
        `${capitalized(names.call(position))} was encoded after ${names.call(first.position, second.position)}, ` +
        `but reads the bytes of ${names.second(second.position, first.position)}. ` +
        `Every upload takes effect before ${names.call(submit)} runs any command.`,
      repair: 'Give each command its own buffer or its own offset, or submit before the next upload.',
      place: use.variable?.declaration,
      cell: cellAt(use, Math.max(first.extent.start, second.extent.start, use.extent.start)),
      ...names.blame(use.resource, second.position, first.position, position, submit),
    };
  }
}

function hasLater(positions: IntervalMap<number>, range: Range, upload: Upload): boolean {
  return positions.within(range).some(({ value }) => value > upload.position);
}

function bytesAt({ bytes, extent }: Upload, { start, end }: Range): Bytes | undefined {
  return bytes?.subarray(start - extent.start, end - extent.start);
}
