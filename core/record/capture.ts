// What is kept of a capture, beyond what any run has.
import { screeningSchema } from '../instrument/sanitizer/screening';
import { hostLineSchema, problemSchema } from '../problem';
import { tripleSchema, z } from '../schema';
import { formatCount, plural } from '../wording';
import { replaySchema } from './replay';

/** Why a submitted dispatch is no case. */
export const OMISSIONS = [
  'unwanted',
  'paused',
  'screened',
  'unconfirmed',
  'budget',
  'invalid',
  'unreadable',
  'unsent',
  'unreplayed',
] as const;
export type Omission = (typeof OMISSIONS)[number];

const count = z.int().min(0);

export const captureTallySchema = z.object({
  submitted: count,
  /** How many events are stored. It is absent in store version 1, which kept only dispatches. */
  events: count.optional(),
  omitted: z.partialRecord(z.enum(OMISSIONS), count),
  /** How many dispatches had each check. It is absent in captures from before the sanitizer. */
  checked: z
    .object({
      /** Every invocation was checked for faults, on the one or on the other. */
      onGpu: count,
      onReference: count,
      /** The values were compared with the reference's, in all workgroups or in a sample of them. */
      comparedWhole: count,
      comparedOnSample: count,
    })
    .optional(),
  /** What else went wrong, in words. */
  notes: z.array(z.string()),
  /** Findings and gaps that belong to no kept dispatch, such as a refused submit. */
  problems: z.array(problemSchema).optional(),
  /** The program crashed, or ended with a status other than 0. */
  hasFailed: z.boolean().optional(),
  /** Only the program's calls were recorded, and the values are those of Lanescope's replay of them. */
  isCallsOnly: z.boolean().optional(),
  /** A replay has this. */
  replay: replaySchema.optional(),
  /** Absent while it is under way, and if Lanescope itself was stopped. */
  isFinished: z.boolean().optional(),
});
export type CaptureTally = z.infer<typeof captureTallySchema>;

const OMISSION_TEXTS: Record<Omission, string> = {
  unwanted: 'skipped, as asked',
  paused: 'skipped while recording was off',
  screened: 'checked for faults on the GPU, and not kept',
  unconfirmed: 'checked for faults on the GPU, with no room left to confirm what it suspects',
  budget: 'skipped, past the budget',
  invalid: 'never run, as WebGPU refused the submit',
  unreadable: 'lost, as the device was lost before the results were read',
  unsent: 'lost, as the program ended or the page reloaded before the results were read',
  unreplayed: 'not replayed',
};

export function describeOmission({ submitted, omitted }: CaptureTally, reason: Omission): string {
  const count = omitted[reason] ?? 0;
  return `${formatCount(count)} of ${plural(submitted, 'dispatch', 'dispatches')} ${count === 1 ? 'was' : 'were'} ${OMISSION_TEXTS[reason]}.`;
}

export const capturedDispatchSchema = z.object({
  /** From 1, among all that the program submitted. */
  number: count,
  /** Its position among the capture's events. Store version 1 has no events. */
  event: count.optional(),
  /** The line of the host that encoded it. */
  host: hostLineSchema.optional(),
  /** Equal for one source, entry point and label. */
  kernel: z.string(),
  entry: z.string(),
  /** Of the pipeline, the module, the pass and its debug groups. */
  labels: z.array(z.string()),
  workgroups: tripleSchema,
  /** Absent if the shader could not be read. */
  workgroupSize: tripleSchema.optional(),
  isIndirect: z.boolean(),
  /** Those that its adapter may have used. */
  subgroupSizes: z.array(z.number()),
  bindings: z.array(z.object({ name: z.string(), group: count, binding: count })),
  /** The first NaN or infinity that it wrote. */
  nan: z.object({ buffer: z.string(), scalar: count }).optional(),
  /** What the sanitizer saw, if it ran every invocation. */
  screening: screeningSchema.optional(),
  /** It is set where the reference ran only some of the workgroups. */
  sample: z.object({ workgroups: count, seed: z.int(), including: z.array(count).optional() }).optional(),
});
export type CapturedDispatch = z.infer<typeof capturedDispatchSchema>;
