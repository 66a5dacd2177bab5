// What the window remembers between launches.
import { runConditionsSchema } from '@core/conditions';
import { identitySchema } from '@core/record/identity';
import { placeSchema, problemSchema } from '@core/problem';
import { z } from '@core/schema';
import { traceRequestSchema } from '@core/trace/format';
import { SUBGROUP_SIZES } from '@core/trace/lane-map';

const originSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), path: z.string() }),
  z.object({ kind: z.literal('catalog'), caseId: z.string() }),
  /** `capture` is set for a dispatch that its capture did not keep, and that a replay gave as a run of its own. */
  z.object({
    kind: z.literal('run'),
    caseId: z.string(),
    identity: identitySchema.optional(),
    isEdited: z.boolean().optional(),
    run: z.string(),
    position: z.int(),
    capture: z.string().optional(),
    isDispatch: z.boolean().optional(),
    hostMistakes: z.array(problemSchema).optional(),
    refusal: z.array(problemSchema).optional(),
  }),
  z.object({ kind: z.literal('scratch') }),
]);
export type TabOrigin = z.infer<typeof originSchema>;

const documentSchema = z.object({
  text: z.string(),
  /** This is the text as it was opened or last saved, if the file exists. */
  saved: z.string().optional(),
  breakpoints: z.array(z.int()).optional(),
});
export type DocumentState = z.infer<typeof documentSchema>;

const placeInRunSchema = traceRequestSchema.pick({ pass: true, turn: true, workgroup: true }).extend({
  invocation: z.int(),
  /** `visit` counts executions of `place` by the invocation `by`, or else by `invocation`. -1 is the last. */
  step: z.object({ place: placeSchema, visit: z.int().optional(), by: z.int().optional() }).optional(),
  /** Once the user traces a check or follows a finding, runs go to the reference under its conditions. */
  conditions: runConditionsSchema.optional(),
  /** An older workspace has this in place of `conditions`. */
  subgroupSize: z.literal(SUBGROUP_SIZES).optional(),
});
export type DebugPlace = z.infer<typeof placeInRunSchema>;

const loggingSchema = traceRequestSchema.pick({ light: true, lines: true, logBytes: true });
export type Logging = z.infer<typeof loggingSchema>;

const debuggerSchema = z.object({ logging: loggingSchema, place: placeInRunSchema }).partial();
export type DebuggerState = z.infer<typeof debuggerSchema>;

export const tabSchema = z.object({
  id: z.string(),
  /** The workspace holds a revision of the tab for each window that has changed it. */
  revision: z.string().optional(),
  origin: originSchema,
  /** This names the main source among `documents`. */
  file: z.string(),
  /** The sources and the setup, by their names in the kernel's folder. */
  documents: z.record(z.string(), documentSchema),
  /** The tab runs this combination of its setup's sweep. It is the suffix of the id, such as `?TILE=8`. */
  combination: z.string().optional(),
  /** A run keeps its setup as values, so the text that it came from is kept here. */
  lastRun: z.object({ run: z.string(), position: z.int(), setupText: z.string().optional() }).optional(),
  debug: debuggerSchema.optional(),
});
export type TabState = z.infer<typeof tabSchema>;

export const tabRevisionSchema = tabSchema.extend({ replaces: z.string().optional() });
export type TabRevision = z.infer<typeof tabRevisionSchema>;

export const preferencesSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  rerunOnEdit: z.boolean().catch(false),
  runOn: z.enum(['both', 'gpu', 'reference']).catch('both'),
  /** This applies to runs on the reference alone. Without it, the setup decides. */
  referenceSize: z.literal(SUBGROUP_SIZES).optional().catch(undefined),
  showsIdleLanes: z.boolean().catch(false),
  sidebar: z.enum(['catalog', 'files', 'history']).catch('catalog'),
  fullCatalog: z.boolean().catch(false),
  /** The capture form as it was last started, without what may be a secret. */
  capture: z.object({ text: z.string(), folder: z.string() }).optional().catch(undefined),
  tabOrder: z.array(z.string()).catch([]),
  activeTab: z.string().optional(),
  /** Sizes are percentages, by the name of the pane. */
  paneSizes: z.record(z.string(), z.number()).catch({}),
});
export type Preferences = z.infer<typeof preferencesSchema>;
