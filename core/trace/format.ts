// One workgroup's trace, from a GPU or from the reference. Stored runs hold this, so it is only ever added to.
//
// Each invocation has a log of 32-bit words. A record starts with a word whose top two bits are its `Tag`:
//   step               site | ballot...                          the invocation starts a site
//   stepWithoutBallot  site                                      the same, with no ballot taken
//   value              slot | variable, scalar (if placed) | scalars... | ballot... (if a result)
import { placeSchema } from '../problem';
import { bytesSchema, tripleSchema, z } from '../schema';
import { layoutSchema, SCALAR_KINDS } from '../wgsl/layout';

export const TAG_SHIFT = 30;
export const Tag = { step: 1, stepWithoutBallot: 2, value: 3 } as const;

/** This is set in a write's variable if an index was out of bounds. Its scalar is then that of the clamped index. */
export const STRAY = 2 ** 31;

/** While a kernel runs, each record is padded to a multiple of this. A trace that is kept has no padding. */
export const CELL_WORDS = 4;

/** Only this many scalars of a larger array or struct are logged. */
export const MOST_LOGGED_SCALARS = 32;

const index = z.int().min(0);

/** A piece of code that invocations start. Within a function, sites are numbered in the order in which they run. */
const siteSchema = z.object({
  /** A `loop` starts a trip, and an `operand` is the right side of `&&` or `||`. */
  kind: z.enum(['entry', 'call', 'operand', 'loop', 'statement', 'barrier', 'break', 'continue', 'return']),
  place: placeSchema.optional(),
  /** The line on which it ends, if that is a later one. */
  lastLine: index.optional(),
  text: z.string(),
  /** The function that it lies in. */
  owner: z.string(),
  callee: z.string().optional(),
  /** The loops of that function around it, from the outermost. A loop is among its own. */
  loops: z.array(index),
  /** The site of its statement, for a call or an operand; for a `break`, that of the loop that it leaves. */
  belongsTo: index.optional(),
  /** Whether it lies in a clause of a `switch` that more than one selector leads to. */
  inSharedCase: z.boolean().optional(),
  /** Whether it is a print or assert comment, where the debugger can stop though the kernel has no code. */
  isComment: z.boolean().optional(),
});
export type Site = z.infer<typeof siteSchema>;

/** A value that the code logs. */
const slotSchema = z.object({
  /** `operand` and `result` are those of a subgroup operation. `contended` comes from an atomic. */
  role: z.enum(['write', 'condition', 'return', 'operand', 'result', 'contended']),
  /** A parameter has no site, as it belongs to whichever call has just been made. */
  site: index.optional(),
  label: z.string(),
  type: z.string(),
  /** The kind of each logged scalar. A write with no scalars sets its variable to zero. */
  kinds: z.array(z.enum(SCALAR_KINDS)),
  /** How many scalars it has, where not all are logged. */
  extent: index.optional(),
  /** The variable that a write replaces whole. Without it, each record holds its own address. */
  variable: index.optional(),
  /** The builtin, for an atomic write or a result. */
  builtin: z.string().optional(),
  /** For a result, these are the slot of each argument, or the value of one that is constant. */
  operands: z.array(z.object({ slot: index.optional(), constant: z.number().optional() })).optional(),
});
export type Slot = z.infer<typeof slotSchema>;

const variableSchema = z.object({
  name: z.string(),
  space: z.enum(['function', 'private', 'workgroup', 'storage']),
  layout: layoutSchema,
  isParameter: z.boolean().optional(),
  /** The first and last site at which a function's variable is in scope. */
  scope: z.tuple([z.int(), z.int()]).optional(),
  /** From this site on, a write that was not logged may have changed it. In a narrowed trace the default is 0. */
  loggedUntil: index.optional(),
});
export type Variable = z.infer<typeof variableSchema>;

/** Which run of a statement: its place, and how often its invocation had run it before. */
const visitShape = { place: placeSchema.optional(), visit: index.optional() };

/** A scalar of a variable, and the invocation that left its value there. */
const writerSchema = z.object({ variable: z.string(), scalar: index, invocation: index, ...visitShape });

/** What a watchpoint on one value of the output found. */
const writersSchema = z.object({
  element: z.string(),
  value: z.string(),
  count: index,
  /** Whether `count` is exact. Otherwise there may have been more writes. */
  isCounted: z.boolean(),
  /** The latest writes, earliest first. */
  writes: z.array(
    z.object({
      pass: index,
      turn: index,
      workgroup: index,
      localIndex: index,
      ...visitShape,
      /** The value written, or an atomic's operand. */
      value: z.string(),
      builtin: z.string().optional(),
      /** What an atomic that combines found, and what it left. */
      update: z.object({ from: z.string(), to: z.string() }).optional(),
      /** Whether its index was out of bounds, so that it came here only if the device clamps. */
      isStray: z.boolean(),
      /** Whether it can have left the value that the element holds, once a texture has converted it. */
      isMatch: z.boolean().optional(),
      /** The write as a trace of its pass logs it: where it went, the bits of `value`, and those that an atomic found. */
      logged: z
        .object({ variable: z.string(), scalar: index, word: index, old: index.optional() })
        .optional(),
    }),
  ),
  /** Which of `writes` the trace is of, and whether that is known by its value. */
  traced: index,
  isCertain: z.boolean(),
  /** Whether other writes, listed or not, could have left the value too. */
  isAmbiguous: z.boolean().optional(),
  /** What the watched run left in the element, if that is not `value`. */
  otherValue: z.string().optional(),
  /** Whether the watched run left other values elsewhere in the buffer. */
  differsElsewhere: z.boolean().optional(),
  /** What was asked for, if `element` is only the first of its scalars. */
  firstOf: z.string().optional(),
});
export type Writers = z.infer<typeof writersSchema>;
export type ListedWrite = Writers['writes'][number];

export const traceRequestSchema = z.object({
  pass: index,
  /** Which of the pass's dispatches, where it repeats. */
  turn: index,
  workgroup: index,
  /** Log only the statements that have subgroup operations. */
  light: z.boolean().optional(),
  /** Log only the statements on these lines. */
  lines: z.object({ file: z.string(), first: index, last: index }).optional(),
  /** The most that the log of the whole workgroup may take. */
  logBytes: index.optional(),
  /** What a watchpoint found, if one chose the workgroup. */
  writer: writerSchema.optional(),
});
export type TraceRequest = z.infer<typeof traceRequestSchema>;

export const traceSchema = z.object({
  on: z.enum(['gpu', 'reference']),
  request: traceRequestSchema,
  workgroupSize: tripleSchema,
  dispatch: tripleSchema,
  /** For each subgroup, the invocation in each lane. Absent without the `subgroups` feature, as are ballots. */
  subgroups: z.array(z.array(z.int())).optional(),
  sites: z.array(siteSchema),
  slots: z.array(slotSchema),
  variables: z.array(variableSchema),
  /** The logs of all invocations, end to end. */
  log: bytesSchema,
  /** In words, by invocation: what was kept, and what a log with no end would have held. */
  lengths: z.array(index),
  needed: z.array(index),
  writers: writersSchema.optional(),
});
export type Trace = z.infer<typeof traceSchema>;
export type TraceTables = Pick<Trace, 'sites' | 'slots' | 'variables'>;

export function isPlaced({ role, variable }: Slot): boolean {
  return role === 'write' && variable === undefined;
}

/** These atomics combine their operand with the old value, so the operand is not what they store. */
export function isCombining({ builtin = '' }: Pick<Slot, 'builtin'>): boolean {
  return /^atomic(Add|Sub|Min|Max|And|Or|Xor)$/.test(builtin);
}

export function isNarrowed({ light, lines }: TraceRequest): boolean {
  return Boolean(light) || lines !== undefined;
}

/** Whether the log of an invocation was full, or else that of any. */
export function isCutOff(
  { lengths, needed }: Pick<Trace, 'lengths' | 'needed'>,
  invocation?: number,
): boolean {
  return needed.some((words, each) => each === (invocation ?? each) && words > lengths[each]);
}

/** What `// @print` and `// @assert` comments gave. */
export const printLogSchema = z.object({
  probes: z.array(
    z.object({
      kind: z.enum(['print', 'assert']),
      place: placeSchema,
      labels: z.array(z.string()),
      dropped: index,
    }),
  ),
  rows: z.array(
    z.object({
      probe: index,
      pass: index,
      turn: index,
      workgroup: index,
      localIndex: index,
      /** How often its invocation had passed the comment before. */
      visit: index.optional(),
      values: z.array(z.string()),
    }),
  ),
  /** The buffers in which the logged run left other values than the output has. */
  changedBuffers: z.array(z.string()).optional(),
});
export type PrintLog = z.infer<typeof printLogSchema>;
