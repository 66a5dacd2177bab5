// How long each dispatch of a capture takes. It is measured by a replay, and so may be of another adapter than the run.
import { CLOCKS } from '../oracles/timing/record';
import { z } from '../schema';

export const costSchema = z.object({
  adapter: z.string(),
  isSoftware: z.boolean(),
  clock: z.enum(CLOCKS),
  /** The time of the dispatch with the number `n` is at `n - 1`. It is null for one that did not run, or whose inputs are not known. */
  nanoseconds: z.array(z.number().min(0).nullable()),
  /** These say why some dispatches have no time. */
  notes: z.array(z.string()),
});
export type Cost = z.infer<typeof costSchema>;
