// What a replay keeps about the capture that it ran again, and about what its edits changed.
import { hostLineSchema, SEVERITIES } from '../problem';
import { z } from '../schema';
import { indexSchema as index } from './events';

/** How two versions of one buffer or texture differ. `largest` names the value that changed most, as `speeds[7].x`. */
const valueChangeSchema = z.object({
  differing: index,
  total: index,
  largest: z.string(),
  before: z.string(),
  after: z.string(),
});
export type ValueChange = z.infer<typeof valueChangeSchema>;

const callSchema = z.object({ event: index, name: z.string(), host: hostLineSchema.optional() });
export type NamedCall = z.infer<typeof callSchema>;

/** A finding, with what it takes to know it again after an edit has moved its line. */
const tracedFindingSchema = z.object({
  kind: z.string(),
  severity: z.enum(SEVERITIES),
  /** The number of the first dispatch that had it. Its kernel is named as in the capture. */
  first: index.optional(),
  kernel: z.string().optional(),
  file: z.string().optional(),
  line: index.optional(),
  pattern: z.string().optional(),
  /** If its shader was edited, these are the lines that its own may have become, the likest first. */
  successors: z.array(z.object({ line: index, likeness: z.number() })).optional(),
  resource: index.optional(),
  host: hostLineSchema.optional(),
});
export type TracedFinding = z.infer<typeof tracedFindingSchema>;

/** The text of some kernels' shader, as the original ran it and as the replay does. */
export const shaderEditSchema = z.object({
  kernels: z.array(z.string()),
  before: z.string(),
  after: z.string(),
});
export type ShaderEdit = z.infer<typeof shaderEditSchema>;

export const replaySchema = z.object({
  /** The id of the run that was replayed, and its adapter's name. */
  of: z.string(),
  adapter: z.string(),
  /** When the program itself was captured. */
  capturedAt: z.string().optional(),
  /** The names of the kernels that were edited. */
  edited: z.array(z.string()),
  /** Those of them that no edit named, and that have the shader text of one that was. */
  reached: z.array(z.string()).optional(),
  /** The dispatches whose setups the user had edited, which a replay leaves out. */
  unusedSetups: z.array(z.string()).optional(),
  findingsBefore: z.array(tracedFindingSchema),
  /** It is absent until the replay has run all the commands. */
  changes: z
    .object({
      /** The first dispatch whose edited shader writes other values than the program's own, from the same inputs. */
      firstDispatch: callSchema
        .extend({
          /** It is absent where the program's own shader does not compile or end. */
          change: valueChangeSchema.optional(),
          /** Two runs of the program's own shader differ too. */
          varies: z.boolean(),
        })
        .optional(),
      /** How many read-backs could be compared, and how many of those differ. */
      compared: index,
      differing: index,
      /** How many could not be, as their bytes were not recorded or come from what was not replayed. */
      uncompared: index.optional(),
      /** With no edit, the outputs of the dispatches that the original kept are compared too. */
      outputs: z
        .object({
          compared: index,
          differing: index,
          first: callSchema.extend({ change: valueChangeSchema }).optional(),
        })
        .optional(),
      /** The first few that differ, and the last. */
      readBacks: z.array(callSchema.extend({ change: valueChangeSchema })),
      /** A kernel with atomics in storage, whose order can change values with no edit. */
      unordered: z.string().optional(),
      /** The program's first upload or submit after the first read-back that differs. */
      nextCall: callSchema.optional(),
    })
    .optional(),
});
export type Replay = z.infer<typeof replaySchema>;
export type ReplayChanges = NonNullable<Replay['changes']>;
