// The inside of an export. Its last frame is this, as JSON. Cases are JSON too, a list of them to a frame,
// with `{ "$frame": N }` in place of each source and byte array.
import { runHeaderSchema, runMarksSchema, z } from '@core';

/** Of one frame of JSON: room for the largest setup and the longest benchmark. */
export const MOST_JSON_BYTES = 64 * 2 ** 20;

export const manifestSchema = z.object({
  runs: z.array(runMarksSchema.extend({ header: runHeaderSchema, frames: z.array(z.int().min(0)) })).min(1),
});
export type Manifest = z.infer<typeof manifestSchema>;
