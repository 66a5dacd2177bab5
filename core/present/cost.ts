// Sums a capture's cost by kernel and by frame, for the terminal, the window and reports.
import { groupBy, sumOf } from '../collections';
import type { Problem } from '../problem';
import type { Cost } from '../record/cost';
import { type EventLog, type EventOf, isBufferRange, type ProgramEvent, stackOf } from '../record/events';
import { volume } from '../schema';
import { TEXEL_FORMATS } from '../wgsl/texel-formats';
import { formatBytes, formatDuration, plural } from '../wording';
import { type Frame, framesOf } from './frames';

/** Windows and most Linux desktops reset a GPU that has not answered for 2 s. Half of that is near it. */
const NEAR_RESET_NANOSECONDS = 1e9;

export interface KernelCost {
  name: string;
  /** The time is that of these dispatches, and leaves out the `untimed` ones, which could not be replayed. */
  dispatches: number;
  untimed: number;
  nanoseconds: number;
  /** This is its part of all the time, from 0 to 1. */
  share: number;
  /** The number of its slowest dispatch. */
  slowest: number;
}

export interface Transfers {
  uploaded: number;
  readBack: number;
}

export type FrameCost = Frame & Transfers & Pick<KernelCost, 'dispatches' | 'untimed' | 'nanoseconds'>;

export function timeOf({ nanoseconds }: Cost, event: ProgramEvent): number | undefined {
  return event.kind === 'dispatch' ? (nanoseconds[event.number - 1] ?? undefined) : undefined;
}

/** Lists the dispatches that ran in the program, and have no time. */
export function untimedIn(events: ProgramEvent[], cost: Cost): EventOf<'dispatch'>[] {
  return events.filter(
    (event): event is EventOf<'dispatch'> =>
      event.kind === 'dispatch' && !event.isRefused && timeOf(cost, event) === undefined,
  );
}

/** A time that leaves out some dispatches is only a lower bound. */
export function describeTime({ nanoseconds, untimed }: Pick<KernelCost, 'nanoseconds' | 'untimed'>): string {
  return `${untimed > 0 ? '≥ ' : ''}${formatDuration(nanoseconds)}`;
}

/** Gives the time of the dispatches among the events from `start` up to `end`. */
export function timeBetween({ events }: EventLog, cost: Cost, start = 0, end = events.length): number {
  return sumOf(events.slice(start, end), (event) => timeOf(cost, event) ?? 0);
}

/** The costliest comes first. */
export function costByKernel({ events }: EventLog, cost: Cost): KernelCost[] {
  const timed = events.filter((event): event is EventOf<'dispatch'> => timeOf(cost, event) !== undefined);
  const time = (event: ProgramEvent): number => timeOf(cost, event)!;
  const total = sumOf(timed, time);
  const untimed = groupBy(untimedIn(events, cost), ({ kernel }) => kernel);
  return Array.from(
    groupBy(timed, ({ kernel }) => kernel),
    ([name, own]) => ({
      name,
      dispatches: own.length,
      untimed: untimed.get(name)?.length ?? 0,
      nanoseconds: sumOf(own, time),
      share: total && sumOf(own, time) / total,
      slowest: own.reduce((most, event) => (time(event) > time(most) ? event : most)).number,
    }),
  ).sort((a, b) => b.nanoseconds - a.nanoseconds);
}

export function costByFrame(log: EventLog, cost: Cost): FrameCost[] {
  return framesOf(log).map((frame) => {
    const events = log.events.slice(frame.start, frame.end);
    const untimed = untimedIn(events, cost).length;
    const times = events.flatMap((event) => timeOf(cost, event) ?? []);
    const nanoseconds = sumOf(times, (time) => time);
    return {
      ...frame,
      dispatches: times.length,
      untimed,
      nanoseconds,
      ...transfersOf(log, frame.start, frame.end),
    };
  });
}

/** Counts the bytes that passed between the host and the GPU. */
export function transfersOf({ events, resources }: EventLog, start = 0, end = events.length): Transfers {
  const total = { uploaded: 0, readBack: 0 };
  for (const event of events.slice(start, end)) {
    if (event.kind === 'read') total.readBack += event.from.size;
    if (event.kind !== 'upload' || event.isRefused) continue;
    const { to } = event;
    const format = resources[to.resource].texture?.format ?? '';
    // The table lacks the compressed formats, which take about a byte a texel, and the sRGB ones.
    const texelBytes = Object.hasOwn(TEXEL_FORMATS, format)
      ? TEXEL_FORMATS[format].bytes
      : /^(bc|etc|eac|astc)/.test(format)
        ? 1
        : 4;
    total.uploaded += isBufferRange(to) ? to.size : volume(to.size) * texelBytes;
  }
  return total;
}

/** Warns of the slowest submit, if it nears a reset. A software adapter is never reset, and says nothing of a GPU. */
export function slowWork(log: EventLog, cost: Cost): Problem[] {
  if (cost.isSoftware) return [];
  const slow = log.events
    .flatMap((event, at) => {
      if (event.kind !== 'submit') return [];
      const end = at + 1 + event.commands;
      return { at, end, nanoseconds: timeBetween(log, cost, at, end) };
    })
    .filter(({ nanoseconds }) => nanoseconds >= NEAR_RESET_NANOSECONDS)
    .sort((a, b) => b.nanoseconds - a.nanoseconds);
  if (slow.length === 0) return [];

  const [{ at, end, nanoseconds }] = slow;
  const long = log.events
    .slice(at, end)
    .findIndex((event) => (timeOf(cost, event) ?? 0) >= NEAR_RESET_NANOSECONDS);
  const event = log.events[at + Math.max(long, 0)];
  const subject =
    event.kind === 'dispatch'
      ? `#${event.number} ${event.kernel} takes ${formatDuration(timeOf(cost, event)!)}`
      : `The dispatches of one submit take ${formatDuration(nanoseconds)}`;
  const others = slow.length > 1 ? ` ${plural(slow.length, 'submit')} take a second or more.` : '';
  return [
    {
      severity: 'warning',
      kind: 'near-gpu-reset',
      message: `${subject} on ${cost.adapter}. Desktop drivers reset the GPU at 2 s, and a slower GPU gets there first.${others}`,
      repair: `Split the ${event.kind === 'dispatch' ? 'dispatch' : 'work'} over several submits.`,
      event: at + Math.max(long, 0),
      host: stackOf(log, event).at(0),
    },
  ];
}

export function describeTotals(log: EventLog, cost: Cost): string {
  const { uploaded, readBack } = transfersOf(log);
  const untimed = untimedIn(log.events, cost).length;
  const time = describeTime({ nanoseconds: timeBetween(log, cost), untimed });
  const without =
    untimed > 0 ? `, without ${plural(untimed, 'dispatch', 'dispatches')} that could not be timed` : '';
  return `${time} on the GPU${without}, ${formatBytes(uploaded)} uploaded, ${formatBytes(readBack)} read back.`;
}

/** It is empty unless several frames have dispatches, and a time for each. */
export function describeFrames(all: FrameCost[]): string {
  const frames = all
    .filter(({ dispatches, untimed }) => dispatches > 0 && !untimed)
    .sort((a, b) => b.nanoseconds - a.nanoseconds);
  if (frames.length < 2) return '';
  const [slowest] = frames;
  const count = plural(frames.length, slowest.name.startsWith('Submit') ? 'submit' : 'frame');
  const median = formatDuration(frames[frames.length >> 1].nanoseconds);
  const which = all.some(({ untimed }) => untimed > 0) ? ' that were timed in full' : '';
  return `Of ${count}${which}, the median takes ${median}, and the slowest, ${slowest.name}, ${formatDuration(slowest.nanoseconds)}.`;
}

/** Says where the times come from, and how far to trust them. */
export function describeClock({ adapter, isSoftware, clock }: Cost): string {
  const how = {
    timestamps: 'by timestamps',
    quantized: 'by timestamps that are rounded to 66 µs',
    wall: "by the host's clock, with a round trip in each, as the adapter has no timestamps",
  }[clock];
  const caution = isSoftware ? " It is a software adapter, whose times do not predict a GPU's." : '';
  return `Measured in a replay on ${adapter}, ${how}.${caution}`;
}
