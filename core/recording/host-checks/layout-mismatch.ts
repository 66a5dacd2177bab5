// Finds bytes from the host that do not fit the WGSL type of the variable that they are bound to.
import type { Range } from '../../analysis/accesses';
import type { Draft } from '../../analysis/checks/findings';
import { viewOf } from '../../data/scalars';
import { LazyMap } from '../../lazy-map';
import type { Problem } from '../../problem';
import { isPadding, mainArrayOf, roundUp, runtimeArrayOf } from '../../wgsl/layout';
import { formatCount } from '../../wording';
import { type Field, fieldsIn, HostBytes, layoutTableOf, SMALLEST_NORMAL, tableOf } from './fields';
import { IntervalMap, shifted, sizeOf, touches } from './interval-map';
import { capitalized, describeBytes, type Names } from './names';
import type { Provenance, Upload } from './provenance';
import { cellAt, type Step, type Use, type Variable } from './uses';

/** A layout repeats, so a dispatch looks at only so many uploads of a binding, and so many fields of each. */
const MOST_UPLOADS = 16;
const MOST_FIELDS = 256;
/** WebGPU's default alignment of a binding's offset. Whatever starts at such an offset may be another slot of a ring. */
const SLOT = 256;
const VECTOR = 16;
const ONE = 0x3f80_0000;
/** A kernel with one of these may mean to keep one type in another. */
const CASTS_TO_INTEGER = /bitcast\s*<\s*(vec\d\s*<?\s*)?[ui]/;
const REINTERPRETS = /bitcast|unpack/;

const HOLDS_FLOATS = 'is read as integers, but holds the bits of floats';
const MOVE_VALUES =
  'Write each value at the offset that the table gives, or change the type to match the host.';

/** The part of one upload that a variable still holds. Addresses count from the start of the variable. */
interface Sample {
  variable: Variable;
  bytes: HostBytes;
  range: Range;
  fields: Field[];
  mayRead: Range[];
  source: string;
}

interface Misfit {
  /** The first address that shows it, and the end of what the table has to show. */
  at: number;
  end?: number;
  reason: string;
  repair: string;
  /** The words that this kernel cannot see. They are no mistake if other kernels read them. */
  unseen?: number[];
}

/** A later dispatch may yet show that such a finding is false. */
export interface Refutable {
  isRefuted?: () => boolean;
}

export class LayoutMismatches {
  /** What kernels have read of the data that one line uploads to one buffer. */
  private readonly seen = new LazyMap<string, IntervalMap<true>>(() => new IntervalMap());

  constructor(
    private readonly names: Names,
    private readonly provenance: Provenance,
  ) {}

  check(step: Step): (Draft & Refutable)[] {
    return step.uses.flatMap((use) => {
      const { variable } = use;
      if (!variable || variable.texture) return [];
      const pieces = this.provenance.writers.get(use.resource).within(use.extent, MOST_UPLOADS);
      for (const seen of new Set(pieces.map(({ value }) => value.upload && this.seenOf(use, value.upload))))
        for (const range of use.reads.slice(0, MOST_FIELDS)) seen?.set(range, true);
      return this.checkUploads(step, use, variable) ?? this.checkSize(step, use, variable) ?? [];
    });
  }

  private seenOf({ resource }: Use, { event }: Upload): IntervalMap<true> {
    return this.seen.get(`${resource} ${event.stack}`);
  }

  private checkUploads(step: Step, use: Use, variable: Variable): (Draft & Refutable) | undefined {
    const { name, layout } = variable;
    const origin = use.extent.start;
    // Bytes that the kernel does not read may be left from an earlier user of a pooled buffer.
    const isKnown = use.reads.length > 0;
    if (!isKnown && variable.after) return undefined;
    const mayRead = use.mayRead.map((range) => shifted(range, -origin));
    const source = Object.values(step.evidence?.kernel.sources ?? {}).join('\n');
    const pieces = this.provenance.writers.get(use.resource).within(use.extent, isKnown ? MOST_UPLOADS : 1);
    for (const { value, ...piece } of pieces) {
      const { upload } = value;
      const range = shifted(piece, -origin);
      if (!upload?.bytes || !touches(mayRead, range)) continue;
      const bytes = new HostBytes(viewOf(upload.bytes), upload.base - origin);
      const fields = fieldsIn(name, layout, range, MOST_FIELDS);
      if (fields.length === 0) continue;
      const sample = { variable, bytes, range, fields, mayRead, source };
      const seen = this.seenOf(use, upload);
      const isRead = ({ unseen }: Misfit): boolean =>
        unseen?.every((at) => seen.within({ start: origin + at, end: origin + at + 4 }).length > 0) ?? false;
      const unlessRead = (found?: Misfit): Misfit | undefined => (found && isRead(found) ? undefined : found);
      const misfit =
        unlessRead(dataInPadding(sample)) ??
        packedMatrix(sample) ??
        spreadElements(sample) ??
        (value.copy === undefined || range.end > layout.size
          ? unlessRead(dataPastStruct(sample))
          : undefined) ??
        doubles(sample) ??
        wrongScalarType(sample);
      if (!misfit) continue;
      const { at, reason, repair, end = fields[fields.length - 1].end } = misfit;
      const table = tableOf(fields, bytes, at, layout.size, end);
      const field = fields.findLast(({ start }) => start <= at) ?? fields[0];
      const cell = cellAt(use, origin + field.start);
      const draft = this.describe(step, use, upload.position, { message: reason, repair, table, cell });
      return misfit.unseen ? { ...draft, isRefuted: () => isRead(misfit) } : draft;
    }
    return undefined;
  }

  private checkSize(step: Step, use: Use, { name, layout }: Variable): Draft | undefined {
    const tail = runtimeArrayOf(layout);
    if (!tail) return undefined;
    const { element, stride } = tail.array;
    const size = sizeOf(use.extent) - tail.offset;
    const fields = fieldsIn(name, layout, { start: tail.offset, end: tail.offset + stride }, MOST_FIELDS);
    if (size % stride === 0 || fields.length === 0 || fields.length === MOST_FIELDS) return undefined;
    const packed = fields.reduce((sum, field) => sum + sizeOf(field), 0);
    const unpadded = fields[fields.length - 1].end - tail.offset;
    const hostStride = [packed, unpadded].find((other) => size % other === 0);
    // An allocator rounds sizes up, to a power of two or to whole slots, and so may fit another stride by chance.
    const whole = sizeOf(use.extent);
    const isRounded = whole % SLOT === 0 || Number.isInteger(Math.log2(whole));
    const isOverrun = step.evidence?.problems.some((problem) => isOutOfBoundsOn(name, problem));
    if (!hostStride || (isRounded && !isOverrun)) return undefined;

    const count = size / hostStride;
    const needed = formatCount(tail.offset + count * stride);
    return this.describe(step, use, this.names.createdAt.get(use.resource) ?? step.position, {
      message: `Its ${formatCount(whole)} bytes fit ${formatCount(count)} elements of ${hostStride} bytes, but ${element.name} has a stride of ${stride}, so the kernel sees only ${formatCount(Math.floor(size / stride))}.`,
      repair: `Allow ${stride} bytes for each element, ${needed} in all, with each value at the offset that the table gives.`,
      table: layoutTableOf(fields, tail.offset + stride),
      cell: cellAt(use, use.extent.start + tail.offset),
    });
  }

  private describe(
    { position }: Step,
    use: Use,
    cause: number,
    details: Pick<Draft, 'message' | 'repair' | 'table' | 'cell'>,
  ): Draft {
    const { names } = this;
    const { name, layout, declaration } = use.variable!;
    return {
      ...details,
      kind: 'layout-mismatch',
      message: `${capitalized(names.resource(use))}, from ${names.call(cause)}, does not fit ${name}: ${layout.name} in ${names.call(position)}. ${details.message}`,
      place: declaration,
      ...names.blame(use.resource, cause, position),
    };
  }
}

/** A finding of `out-of-bounds` opens with the expression at fault. */
function isOutOfBoundsOn(variable: string, { kind, message }: Problem): boolean {
  return kind === 'out-of-bounds' && /^`[(*&]*([\p{XID_Continue}]+)/u.exec(message)?.[1] === variable;
}

/** A misfit explains an access whose expression names its variable. A float's bits are too large for any index. */
export function explains(mismatch: Problem, variable: string, { kind, message }: Problem): boolean {
  if (mismatch.kind !== 'layout-mismatch' || kind !== 'out-of-bounds') return false;
  const names = /^`[^`]*/.exec(message)?.[0].match(/(?<![.\p{XID_Continue}])\p{XID_Continue}+/gu);
  return mismatch.message.includes(HOLDS_FLOATS) || Boolean(names?.includes(variable));
}

function dataInPadding({ variable: { layout }, bytes, range, fields }: Sample): Misfit | undefined {
  const last = fields[fields.length - 1];
  let end = last.end;
  while (end < Math.min(range.end, layout.size) && isPadding(layout, end)) end += 2;
  const filled = fields.flatMap((field, index) =>
    bytes
      .wordsIn({ start: field.end, end: fields.at(index + 1)?.start ?? end })
      .flatMap((address) => (bytes.read(address) === 0 ? [] : { address, field })),
  );
  // A host may keep points as (x, y, z, 1) for a kernel that reads three components.
  const isHomogeneous = filled.every(
    ({ address, field }) =>
      bytes.read(address) === ONE && address === field.start + 12 && field.name.includes('['),
  );
  if (isHomogeneous) return undefined;
  const [{ address, field }] = filled;
  const reason = `There is data in the padding after ${field.name}, at byte ${address}, which the kernel cannot see.`;
  // The first element that has such data is enough, as another kernel may read fewer elements.
  const stride = mainArrayOf(layout)?.array.stride ?? Infinity;
  const unseen = filled.flatMap((each) =>
    each.address < address + stride || !each.field.name.includes('[') ? each.address : [],
  );
  return { at: address, end, reason, repair: MOVE_VALUES, unseen };
}

/** Finds a matrix of three rows that is packed, though only zeros fell into its padding. */
function packedMatrix({ bytes, fields }: Sample): Misfit | undefined {
  const matrix = fields.find(({ start, end, columns }) => {
    if (!columns || end - start !== 12) return false;
    if (bytes.end === start + 12 * columns) return true;
    // The diagonal of a packed 3×3 matrix falls wholly into the first row.
    const words = bytes.wordsIn({ start, end: start + 3 * VECTOR });
    const isDiagonal = words.every((address, index) => (bytes.read(address) !== 0) === (index % 4 === 0));
    return columns === 3 && words.length >= 9 && isDiagonal;
  });
  if (!matrix) return undefined;
  const reason = `The columns of ${matrix.name.replace(/\[0\]$/, '')} seem to be packed 12 bytes apart, but they have a stride of ${VECTOR}.`;
  return { at: matrix.start, reason, repair: 'Write a fourth value, as padding, after each column.' };
}

/** The low word of a 64-bit float is either zero, for a round number, or noise that is no plausible f32. */
function doubles({ bytes, fields, source }: Sample): Misfit | undefined {
  if (fields.some(({ scalar }) => scalar !== 'f32') || REINTERPRETS.test(source)) return undefined;
  const [{ start }] = fields;
  const words = bytes.wordsIn({ start, end: fields[fields.length - 1].end - 4 });
  const lows = words.filter((address) => (address - bytes.base) % 8 === 0);
  const values = lows.map((address) => bytes.readDouble(address));
  const isWithin = (value: number, exponent: number): boolean =>
    value === 0 || Math.abs(Math.log2(Math.abs(value))) < exponent;
  if (new Set(values).size < 4 || !values.every((value) => isWithin(value, 30))) return undefined;
  const noise = lows.filter((address) => !isWithin(bytes.read(address, 'f32'), 60));
  const isNoisy = noise.length >= lows.length / 4 && new Set(noise.map((at) => bytes.read(at))).size > 1;
  const isRound =
    lows.every((address, index) => bytes.read(address) === 0 && Number.isInteger(4 * values[index])) &&
    lows.some((address) => !Number.isInteger(4 * bytes.read(address + 4, 'f32')));
  if (!isNoisy && !isRound) return undefined;
  return {
    at: start,
    reason: `It holds 64-bit floats (${values.slice(0, 3).join(', ')}, …), and the kernel reads each as two f32.`,
    repair: 'Write it through a Float32Array.',
  };
}

/** A kernel may declare only the start of a larger struct, so the data has to be little, or to be missing within. */
function dataPastStruct({ variable: { layout }, bytes, range, fields }: Sample): Misfit | undefined {
  const { size } = layout;
  if (layout.kind !== 'struct' || runtimeArrayOf(layout) || range.start > 0 || range.end < size)
    return undefined;
  const past = bytes
    .wordsIn({ start: size, end: roundUp(size, SLOT) })
    .filter((address) => bytes.read(address));
  const zeros = fields.flatMap((field) => bytes.wordsIn(field)).filter((address) => !bytes.read(address));
  if (past.length === 0) return undefined;
  const end = past[past.length - 1] + 4;
  const isNear = past[0] < roundUp(size, VECTOR) + VECTOR;
  if (!isNear || (end > size + VECTOR && past.length > zeros.length)) return undefined;
  const reason = `${layout.name} has ${size} bytes, but there is data in ${describeBytes({ start: past[0], end })}, which the kernel cannot see.`;
  return { at: size, end, reason, repair: MOVE_VALUES, unseen: [past[0]] };
}

/** Finds an array of small elements that the host has laid out as a uniform block of GLSL, one to every 16 bytes. */
function spreadElements({ variable: { layout }, bytes, range, mayRead }: Sample): Misfit | undefined {
  const elements = mainArrayOf(layout);
  if (!elements || elements.array.stride >= VECTOR || range.start > elements.offset) return undefined;
  const { offset } = elements;
  const { stride } = elements.array;
  const words = bytes.wordsIn({ start: offset, end: Math.min(bytes.end, offset + MOST_FIELDS * 4) });
  const isBetween = (address: number): boolean => (address - offset) % VECTOR >= stride;
  if (words.some((address) => isBetween(address) && bytes.read(address) !== 0)) return undefined;
  const heads = words
    .filter((address) => (address - offset) % VECTOR === 0)
    .map((address) => bytes.read(address));
  const isFull = new Set(heads).size >= 3 && heads.filter((value) => value === 0).length <= heads.length / 4;
  // A kernel that means that layout skips the zeros, or takes all four words of each group.
  const readEnd = mayRead[mayRead.length - 1].end;
  const readsZeros = touches(mayRead, { start: offset + stride, end: offset + VECTOR });
  if (!isFull || !readsZeros || (layout.size >= bytes.end && readEnd > offset + (bytes.end - offset) / 2))
    return undefined;
  return {
    at: offset,
    reason: `The values are ${VECTOR} bytes apart, with zeros between them, but the array has a stride of ${stride}.`,
    repair: `Pack the values ${stride} bytes apart, or declare elements of ${VECTOR} bytes.`,
  };
}

function wrongScalarType({ bytes, fields, mayRead, source }: Sample): Misfit | undefined {
  const read = fields.filter((field) => field.scalar !== 'f16' && touches(mayRead, field));
  const members = new Map<string, Field[]>();
  for (const field of read) {
    const member = field.name.replace(/\[\d+\]/g, '[]');
    if (members.get(member)?.push(field) === undefined) members.set(member, [field]);
  }
  for (const [member, own] of members) {
    const words = own.flatMap((field) => bytes.wordsIn(field)).filter((address) => bytes.read(address) !== 0);
    if (words.length === 0) continue;
    const [at] = words;
    const name = member.replace(/\[\]$/, '');
    if (own[0].scalar === 'f32') {
      const integers = words.map((address) => bytes.read(address, 'i32'));
      // A small negative integer reads as a NaN, which alone may be meant.
      const areIntegers =
        integers.every((value) => Math.abs(value) < SMALLEST_NORMAL) && integers.some((value) => value > 0);
      if (!areIntegers || CASTS_TO_INTEGER.test(source)) continue;
      return {
        at,
        reason: `${name} is read as floats, but holds the bits of integers: ${bytes.guess(at)} reads as a subnormal or a NaN.`,
        repair: 'Write it through a Float32Array, or declare it as an integer.',
      };
    }
    const floats = words.map((address) => Math.abs(bytes.read(address, 'f32')));
    // The bits of 2.0 are also those of 1 << 30.
    const areFloats =
      floats.every((value) => Number.isInteger(value) && value >= 1 && value <= 2 ** 20) &&
      floats.some((value) => value !== 2);
    if (areFloats && !REINTERPRETS.test(source))
      return {
        at,
        reason: `${name} ${HOLDS_FLOATS}: ${bytes.guess(at)} reads as ${formatCount(bytes.read(at, own[0].scalar))}.`,
        repair: `Write it through ${own[0].scalar === 'u32' ? 'a Uint32Array' : 'an Int32Array'}, or declare it as a float.`,
      };
  }
  return undefined;
}
