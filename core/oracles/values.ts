import { contentsOf } from '../data/files';
import { Scalars } from '../data/scalars';
import { valueSchema } from '../data/values';
import { z } from '../schema';
import { slackOf, toleranceSchema } from './comparison';
import { type Evidence, judgedBufferSchema, type Opinion } from './oracle';

export const valuesSchema = z.strictObject({
  buffer: judgedBufferSchema,
  oracle: z.literal('values').optional(),
  values: valueSchema.describe('Written as an input is. What it leaves out is not checked.'),
  tolerance: toleranceSchema.optional(),
});

export function judgeValues(
  { buffer, values, tolerance }: z.infer<typeof valuesSchema>,
  evidence: Evidence,
): Opinion {
  const comparison = evidence.compare(buffer);
  const stated = Scalars.zeroed(comparison.actual.layout);
  const origin = {
    label: `expected ${buffer}`,
    setupPath: [...evidence.setupPath, 'values'],
    expectedOf: buffer,
  };
  contentsOf(values, stated.layout, evidence.files, origin).writeTo(stated, (first, count) => {
    for (let index = first; index < first + count; index++) {
      const value = stated.get(index);
      comparison.expect(index, value, tolerance && slackOf(tolerance, value, stated.kindAt(index)));
    }
  });
  return {};
}
