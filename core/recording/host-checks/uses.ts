// What an event does to each resource, as ranges of addresses. A buffer's addresses are its bytes. A texture's are its
// texels, counted by mip level, layer, row and column.
import { type Accesses, MOST_RANGES, type Range } from '../../analysis/accesses';
import { scalarHolding } from '../../data/scalars';
import { channelsOf, levelsOf, texelCountOf } from '../../data/texture';
import type { CaseEvidence } from '../../judge/evidence';
import type { Place, Problem } from '../../problem';
import {
  effectsOf,
  type EventLog,
  type EventOf,
  isBufferRange,
  type ProgramEvent,
  type Subresource,
} from '../../record/events';
import type { BufferRecord } from '../../record/record';
import { volume } from '../../schema';
import { shifted } from './interval-map';

export interface Use extends Accesses {
  resource: number;
  /** The whole part that the event names. */
  extent: Range;
  /** The group and the binding through which a dispatch uses it. */
  slot?: string;
  /** The variable of a kept dispatch that the part is bound to. */
  variable?: Variable;
}

export interface Variable extends BufferRecord {
  declaration: Place | undefined;
}

/** One event, with all that is known of it. */
export interface Step {
  position: number;
  event: ProgramEvent;
  uses: Use[];
  /** Only a kept dispatch has it. */
  evidence?: CaseEvidence;
}

const NONE: Accesses = { reads: [], mayRead: [], writes: [], mayWrite: [] };

export function usesOf(log: EventLog, event: ProgramEvent, evidence?: CaseEvidence): Use[] {
  const use = (part: Subresource, ...lists: ('reads' | 'mayRead' | 'writes' | 'mayWrite')[]): Use => {
    const { ranges, extent } = addressesOf(log, part);
    const made: Use = { resource: part.resource, extent, ...NONE };
    for (const list of lists) made[list] = ranges ?? (list.startsWith('may') ? [extent] : []);
    return made;
  };
  if (event.kind === 'dispatch') {
    const counts = Array.isArray(event.workgroups) ? [] : [use(event.workgroups, 'reads', 'mayRead')];
    const bound = event.bindings.flatMap((binding) => {
      const { part, mayWrite } = binding;
      if (!part) return [];
      const assumed = mayWrite ? use(part, 'mayRead', 'mayWrite') : use(part, 'mayRead');
      assumed.slot = `${binding.group} ${binding.binding}`;
      return evidence ? narrowed(log, assumed, binding, evidence) : assumed;
    });
    return [...counts, ...bound];
  }
  const { reads, writes, mayWrite } = effectsOf(event);
  // A shader of a render pass is not run, so nothing shows what it read.
  return [
    ...reads.map((part) => (event.kind === 'copy' ? use(part, 'reads', 'mayRead') : use(part, 'mayRead'))),
    ...writes.map((part) => use(part, 'writes', 'mayWrite')),
    ...mayWrite.map((part) => use(part, 'mayRead', 'mayWrite')),
  ];
}

/**
 * Gives the value of a use's variable that holds an address of its resource, or the first for one in padding. The
 * addresses of mip levels and samples do not lie as a variable's values do, so those have none.
 */
export function cellAt({ variable, extent }: Use, address: number): Problem['cell'] {
  if (!variable) return undefined;
  const { name, layout, texture } = variable;
  if (texture && layout.scalars !== volume(texture.size) * channelsOf(texture)) return undefined;
  const unit = texture ? layout.size / volume(texture.size) : 1;
  return {
    buffer: name,
    scalar: scalarHolding(layout, (address - extent.start) * unit) ?? 0,
  };
}

/** Replaces what a dispatch may have done to a binding with what the reference saw it do. */
function narrowed(
  log: EventLog,
  assumed: Use,
  { group, binding, part }: EventOf<'dispatch'>['bindings'][number],
  { dispatch, output, variables }: CaseEvidence,
): Use {
  const name = dispatch?.bindings.find((each) => each.group === group && each.binding === binding)?.name;
  const buffer = output?.buffers.find((each) => each.name === name);
  const seen = variables?.find((each) => each.name === name);
  if (!buffer || !seen || !part) return assumed;
  const use = { ...assumed, variable: { ...buffer, declaration: seen.declaration } };
  const { accesses } = seen;
  // The addresses of samples do not lie as the reference's texels do.
  if (!accesses || buffer.texture?.samples) return use;
  if (!isBufferRange(part) && (part.levels ?? 1) > 1) return readingOneLevel(log, use, part, accesses.reads);

  const unit = buffer.texture ? buffer.layout.size / volume(buffer.texture.size) : 1;
  const { start: base, end: limit } = assumed.extent;
  const placed = (ranges: Range[]): Range[] =>
    ranges.map(({ start, end }) => ({
      start: base + Math.floor(start / unit),
      end: Math.min(base + Math.ceil(end / unit), limit),
    }));
  const reads = placed(accesses.reads);
  // What a sample read was really read, unless another workgroup wrote it first.
  if (dispatch?.sample) return buffer.after ? use : { ...use, reads };
  return {
    ...use,
    reads,
    mayRead: placed(accesses.mayRead),
    writes: placed(accesses.writes),
    mayWrite: placed(accesses.mayWrite),
    readsOwnWrites: accesses.readsOwnWrites,
  };
}

/** For a level of detail that varies, the reference also fetches levels that it discards. So only reads of one level count. */
function readingOneLevel(
  log: EventLog,
  use: Use & { variable: Variable },
  part: Exclude<Subresource, { offset: number }>,
  bytes: Range[],
): Use {
  const { texture, layout } = use.variable;
  if (!texture || bytes.length === 0) return use;
  const unit = layout.size / texelCountOf(texture);
  const reads = bytes.map(({ start, end }) => ({
    start: Math.floor(start / unit),
    end: Math.ceil(end / unit),
  }));
  const levels = levelsOf(texture);
  const nth = levels.findIndex(
    ({ start, end }) => start <= reads[0].start && reads[reads.length - 1].end <= end,
  );
  if (nth < 0) return use;
  const level = levels[nth];
  const { extent } = addressesOf(log, {
    ...part,
    level: part.level + nth,
    levels: 1,
    size: level.texture.size,
  });
  return {
    ...use,
    extent,
    reads: reads.map((range) => shifted(range, extent.start - level.start)),
    variable: { ...use.variable, texture: level.texture },
  };
}

/** `ranges` is absent for a box that has too many rows, or several mip levels. */
export function addressesOf(log: EventLog, part: Subresource): { extent: Range; ranges?: Range[] } {
  if (isBufferRange(part)) {
    const extent = { start: part.offset, end: part.offset + part.size };
    return { extent, ranges: [extent] };
  }
  const { level, levels = 1, origin, size } = part;
  const whole = log.resources[part.resource].texture?.size ?? size;
  const [width, height] = whole.map((extent) => Math.max(extent >> level, 1));
  const rowAt = (y: number, z: number): Range => {
    const start = level * volume(whole) + ((origin[2] + z) * height + origin[1] + y) * width + origin[0];
    return { start, end: start + size[0] };
  };
  const { start } = rowAt(0, 0);
  if (levels > 1) return { extent: { start, end: (level + levels) * volume(whole) } };
  const extent = { start, end: rowAt(size[1] - 1, size[2] - 1).end };
  const rows = size[1] * size[2];
  if (extent.end - start === volume(size)) return { extent, ranges: [extent] };
  if (rows > MOST_RANGES) return { extent };
  return {
    extent,
    ranges: Array.from({ length: rows }, (_, row) => rowAt(row % size[1], Math.floor(row / size[1]))),
  };
}
