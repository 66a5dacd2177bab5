// What passes from a replay to the capture that checks it. In the window, the two are in different processes.
import { problemSchema } from '../../problem';
import { hashSchema } from '../../record/events';
import { replaySchema, shaderEditSchema } from '../../record/replay';
import { bytesSchema, z } from '../../schema';
import { entrySchema } from '../format';

export const replayBatchSchema = z.object({
  entries: z.array(entrySchema),
  /** Those of uploads, and of read-backs that are taken as recorded, are the original's, and are left out. */
  contents: z.array(z.tuple([hashSchema, bytesSchema])),
  /** The first batch names the kernels that the edits change. */
  edited: z.array(z.string()).optional(),
  reached: replaySchema.shape.reached,
  /** It also has each shader that was replaced. */
  shaders: z.array(shaderEditSchema).optional(),
});
export type ReplayBatch = z.infer<typeof replayBatchSchema>;

export const replayEndSchema = replaySchema
  .pick({ changes: true })
  .extend({ failure: z.string().optional(), caveats: z.array(problemSchema) });
export type ReplayEnd = z.infer<typeof replayEndSchema>;
