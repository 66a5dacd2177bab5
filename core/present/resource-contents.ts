// What a resource held at an event, and what one of its values went through.
import { scalarHolding, slotAt } from '../data/scalars';
import { channelsOf, texelLayoutOf, type Texture } from '../data/texture';
import type { CaptureTally } from '../record/capture';
import { type BufferRange, type EventLog, isBufferRange, type Subresource } from '../record/events';
import type { BufferRecord } from '../record/record';
import type { Bytes, Triple } from '../schema';
import { coordinatesOf, flatIndexOf } from '../trace/invocations';
import type { ScalarKind } from '../wgsl/layout';
import { plural } from '../wording';
import { describeEvent } from './events';
import type { TypedPart } from './resource-types';

const MOST_NAMED_SOURCES = 2;

export interface Contents {
  /** Recorded values are the program's own. Replayed ones were computed again, on this machine's GPU. */
  origin: 'recorded' | 'replayed';
  /** A texture's texels are as a shader reads them. */
  bytes: Bytes;
  texture?: Texture;
  /** Recorded values come from these events. */
  sources: number[];
  caveats: string[];
}

export interface UnknownContents {
  origin: 'unknown';
  reason: string;
}

/** One scalar of a buffer, or one channel of a texel. */
export interface Element {
  part: Subresource;
  kind: ScalarKind;
  channel: number;
}

export interface Change {
  /** The position of the event that wrote the value. */
  event: number;
  /** It is undefined from a write whose value was not recorded and cannot be replayed. */
  value: number | undefined;
  origin: Contents['origin'] | 'unknown';
  /** The value before it is unknown, or comes from a replay that strays, so this event may not be what changed it. */
  isUncertain: boolean;
}

export interface ElementHistory {
  changes: Change[];
  /** So many more events could have written the element, and left it as it was. */
  unchanged: number;
  caveats: string[];
}

/** Dresses contents as the buffer of a run, which is what the sheet and the picture show. */
export function recordOf({ name, layout }: TypedPart, { bytes, texture }: Contents): BufferRecord {
  return {
    name,
    space: texture ? 'texture' : 'storage',
    texture,
    layout: texture ? texelLayoutOf(texture) : layout!,
    input: '',
    pass: 0,
    mapping: { order: 'global', count: 1 },
    before: bytes,
  };
}

export function elementAt(part: Subresource, { layout, texture }: BufferRecord, scalar: number): Element {
  const slot = slotAt(layout, scalar);
  const kind = slot.layout.scalar;
  if (isBufferRange(part))
    return { kind, channel: 0, part: { ...part, offset: part.offset + slot.offset, size: slot.layout.size } };
  const channels = channelsOf(texture!);
  const [x, y, z] = coordinatesOf(Math.floor(scalar / channels), part.size);
  const [left, top, front] = part.origin;
  return {
    kind,
    channel: scalar % channels,
    part: { ...part, origin: [left + x, top + y, front + z], size: [1, 1, 1] },
  };
}

/** Finds an element among the scalars of `buffer`, which shows `part`. It is undefined if it is not one of them. */
export function scalarOf(
  { part: own, channel }: Element,
  part: Subresource,
  { layout, texture }: BufferRecord,
): number | undefined {
  if (own.resource !== part.resource) return undefined;
  if (isBufferRange(own) || isBufferRange(part)) {
    const offset = (own as BufferRange).offset - (part as BufferRange).offset;
    return offset < 0 ? undefined : scalarHolding(layout, offset);
  }
  const texel = own.origin.map((at, axis) => at - part.origin[axis]) as Triple;
  const isInside = own.level === part.level && texel.every((at, axis) => at >= 0 && at < part.size[axis]);
  return isInside ? flatIndexOf(texel, part.size) * channelsOf(texture!) + channel : undefined;
}

export function describeOrigin(log: EventLog, { origin, sources }: Contents, capture?: CaptureTally): string {
  if (origin === 'replayed')
    return "These values were not recorded, and were computed again on this GPU. They can differ from the program's where a kernel depends on order or on the GPU.";
  const named = sources.slice(-MOST_NAMED_SOURCES).map((event) => `"${describeEvent(log, event)}"`);
  const others = sources.length - named.length;
  const from = others > 0 ? `${named.join(', ')} and ${plural(others, 'other event')}` : named.join(' and ');
  return capture?.replay || capture?.isCallsOnly
    ? `These values were recorded in Lanescope's replay, and not in the program. They are from ${from}.`
    : `These are the program's own values, from ${from}.`;
}
