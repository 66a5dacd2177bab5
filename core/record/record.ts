// What is kept of a run. Stores and reports hold these shapes, so fields are only ever added, as optional.
import { runConditionsSchema } from '../conditions';
import { textureSchema } from '../data/texture';
import { adapterInfoSchema, type AdapterInfo } from '../gpu/adapter';
import { kernelSchema } from '../kernel/kernel';
import { litmusRecordSchema } from '../oracles/litmus/record';
import { CLOCKS, timingSchema } from '../oracles/timing/record';
import { problemSchema } from '../problem';
import { profileSchema } from '../analysis/profile/record';
import { bytesSchema, tripleSchema, z } from '../schema';
import { printLogSchema, traceSchema } from '../trace/format';
import { mappingSchema } from '../trace/invocations';
import { laneMapSchema, SUBGROUP_SIZES } from '../trace/lane-map';
import { verdictSchema } from '../verdict';
import { layoutSchema } from '../wgsl/layout';
import { BUFFER_SPACES } from '../wgsl/reflect';
import { capturedDispatchSchema, captureTallySchema } from './capture';
import { coverageSchema } from './coverage';
import { identitySchema } from './identity';
import { needSchema } from './needs';
import { requestSchema, type RunRequest } from './request';

const passRecordSchema = z.object({
  label: z.string(),
  file: z.string(),
  entry: z.string(),
  workgroupSize: tripleSchema,
  dispatch: tripleSchema,
  /** The latest indirect dispatch had these counts, which were past the limit. `dispatch` is then zero. */
  dropped: tripleSchema.optional(),
  repeat: z.number(),
  nanoseconds: z.number().optional(),
  lanes: laneMapSchema.optional(),
});
export type PassRecord = z.infer<typeof passRecordSchema>;

const bufferRecordSchema = z.object({
  name: z.string(),
  space: z.enum([...BUFFER_SPACES, 'texture']),
  texture: textureSchema.optional(),
  layout: layoutSchema,
  input: z.string(),
  /** `mapping` leads to the invocations of this pass. */
  pass: z.number(),
  mapping: mappingSchema,
  before: bytesSchema,
  /** This is absent if no pass could write the buffer. */
  after: bytesSchema.optional(),
  /** `marks` holds each scalar's `ValueStatus`. `expected` is meaningful where that is not `unchecked`. */
  expected: bytesSchema.optional(),
  marks: bytesSchema.optional(),
});
export type BufferRecord = z.infer<typeof bufferRecordSchema>;

const outputSchema = z.object({
  passes: z.array(passRecordSchema),
  buffers: z.array(bufferRecordSchema),
  /** Whether the values and times are those of the guarded kernel, not of the untouched source. */
  instrumented: z.boolean(),
  /** Whether fitting to the kernel's indices changed some default input. */
  isFitted: z.boolean().optional(),
  /** This clock timed the passes. With `wall` they have no times of their own, and only the whole run has one. */
  clock: z.enum(CLOCKS).optional(),
  wallNanoseconds: z.number().optional(),
});
export type Output = z.infer<typeof outputSchema>;

const sweepSchema = z.object({
  /** The override or define that the sweep varies. */
  override: z.string(),
  points: z.array(
    z.object({
      value: z.union([z.number(), z.boolean(), z.string()]),
      verdict: verdictSchema,
      summary: z.string(),
      timing: timingSchema.optional(),
      /** The SHA-256 of each buffer that this value wrote. */
      outputHashes: z.record(z.string(), z.string()).optional(),
    }),
  ),
  /** The values ran different numbers of invocations and wrote different outputs, so none is called the fastest. */
  isUneven: z.boolean().optional(),
});
export type Sweep = z.infer<typeof sweepSchema>;

export const caseResultSchema = z.object({
  /** A catalog id, or the name of the user's file. */
  id: z.string(),
  identity: identitySchema.optional(),
  /** The user edited a catalog case or a stored one, so the verdict says nothing of the original or of the GPU. */
  isEdited: z.boolean().optional(),
  verdict: verdictSchema,
  /** The summary gives the reason for the verdict, in one line. */
  summary: z.string(),
  /** A case from version 1 of the store has no coverage. */
  coverage: coverageSchema.optional(),
  problems: z.array(problemSchema),
  kernel: kernelSchema,
  request: requestSchema.optional(),
  /** There is no output for `error` and `skip`, for a family's passing cases, or for a large case that did not fail. */
  output: outputSchema.optional(),
  /** Where `output` was too large to keep, this has the SHA-256 of each buffer that was written. */
  outputHashes: z.record(z.string(), z.string()).optional(),
  /** The checks saw that these buffers may depend on the order in which invocations reach an atomic. */
  orderDependent: z.array(z.string()).optional(),
  litmus: litmusRecordSchema.optional(),
  /** A benchmark has a timing. After a sweep, it and `output` are those of the fastest value, or of one that failed. */
  timing: timingSchema.optional(),
  sweep: sweepSchema.optional(),
  /** This is absent where only the GPU ran. With `both`, the output is the GPU's. */
  ranOn: z.enum(['reference', 'both']).optional(),
  /** A check makes many runs of the reference. Its output and its log are of this one. */
  conditions: runConditionsSchema.optional(),
  /** A trace is of one workgroup. With two, the GPU's comes before the reference's. */
  traces: z.array(traceSchema).optional(),
  prints: printLogSchema.optional(),
  profile: profileSchema.optional(),
  /** A user's kernel lists what it needs beyond what every device and browser has. */
  needs: z.array(needSchema).optional(),
  /** A captured case has this. Its output is then what the captured program's GPU wrote. */
  dispatch: capturedDispatchSchema.optional(),
});
export type CaseResult = z.infer<typeof caseResultSchema>;
/** A result with what was asked for, as `perform` and the store give it. */
export type Performed = CaseResult & { request: RunRequest };
export type CaseSummary = Pick<CaseResult, 'id' | 'verdict' | 'summary' | 'coverage'>;

/** A case that is still running, as far as it has come. `done` and `total` count iterations or samples. */
export type CaseProgress = Pick<CaseResult, 'id' | 'litmus' | 'timing'> & { done: number; total: number };

export const runOptionsSchema = z.object({
  /** The catalog takes its verdicts from such runs. */
  isCatalog: z.boolean().optional(),
  /** The run only holds a dispatch that a capture did not keep, so `latest` and trends pass over it. */
  isExcerpt: z.boolean().optional(),
  /** Its kernels came from the store, so it says nothing of the files as they are now. */
  isRerun: z.boolean().optional(),
  /** It is a rerun of only some of a run's cases, so it says nothing of the others. */
  isPartial: z.boolean().optional(),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }).optional(),
});

export const runHeaderSchema = z.object({
  id: z.string().regex(/^[0-9a-f]{12}$/),
  createdAt: z.iso.datetime(),
  title: z.string(),
  adapter: adapterInfoSchema,
  options: runOptionsSchema.optional(),
  /** How many cases it set out to run. */
  planned: z.int().optional(),
  /** An early run of one file has its `identity.local` here. */
  subject: z.string().max(64).optional(),
  capture: captureTallySchema.optional(),
});
export type RunHeader = z.infer<typeof runHeaderSchema>;

/** The catalog cases that a run set out to do, so that it can be run again whole even if it was cut short. */
export const plannedCasesSchema = z.object({
  ids: z.array(z.string()),
  request: requestSchema,
  /** This size applies to the cases whose ids name none. */
  subgroupSize: z.literal(SUBGROUP_SIZES).optional(),
});
export type PlannedCases = z.infer<typeof plannedCasesSchema>;

export interface RunIntent extends Omit<z.infer<typeof runOptionsSchema>, 'isCatalog'> {
  request?: RunRequest;
  planned?: number;
}

export function newRun(
  title: string,
  adapter: AdapterInfo,
  { request, shard, planned, isExcerpt, isRerun, isPartial }: RunIntent = {},
): RunHeader {
  const options = {
    isCatalog: request?.task === 'catalog' || undefined,
    isExcerpt,
    isRerun,
    isPartial,
    shard,
  };
  const id = Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
  return { id, createdAt: new Date().toISOString(), title, adapter, options, planned };
}
