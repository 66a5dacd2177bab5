import { isFloat, kindsIn, type Scalars } from '../data/scalars';
import { mainSeriesOf } from '../data/series';
import { refuse } from '../problem';
import { z } from '../schema';
import type { ScalarKind } from '../wgsl/layout';
import { plural } from '../wording';
import { slackOf, toleranceSchema, ulpAt } from './comparison';
import { monoidOf, type Operator, OPERATORS } from './operators';
import { type Evidence, judgedBufferSchema, type Opinion } from './oracle';

export const foldSchema = z.strictObject({
  buffer: judgedBufferSchema,
  oracle: z.enum(['reduce', 'inclusive-scan', 'exclusive-scan']),
  of: z.string().describe('The buffer to fold, as it was before the run.'),
  operator: z.enum(OPERATORS).optional().describe('add, unless stated.'),
  segment: z
    .int()
    .min(1)
    .optional()
    .describe('Start afresh after this many values. A reduce gives one result each.'),
  count: z.int().min(0).optional().describe('Fold only the first so many values.'),
  tolerance: toleranceSchema.optional(),
});

export function judgeFold(expectation: z.infer<typeof foldSchema>, evidence: Evidence): Opinion {
  const { buffer, oracle, of, operator = 'add', tolerance } = expectation;
  const fail = (message: string): never =>
    refuse(`${oracle} of ${of}: ${message}`, { setupPath: evidence.setupPath });
  const comparison = evidence.compare(buffer);
  const source = evidence.before(of);
  const [input, output] = [valuesIn(source), valuesIn(comparison.actual)];
  if (input.kinds.length > 1) fail(`it mixes ${input.kinds.join(' and ')}.`);
  const [kind] = input.kinds;
  const { identity, combine } = monoidOf(operator, kind) ?? fail(`${kind} has no "${operator}".`);

  const count = expectation.count ?? input.count;
  const segment = expectation.segment ?? Math.max(count, 1);
  const results = oracle === 'reduce' ? Math.ceil(count / segment) : count;
  if (count > input.count) fail(`it holds ${plural(input.count, 'value')}, fewer than ${count}.`);
  if (results > output.count)
    fail(`that is ${plural(results, 'result')}, and ${buffer} holds ${output.count}.`);

  for (let start = 0; start < count; start += segment) {
    const rounding = new RoundingBound(operator, kind);
    let total = identity;
    const expectAt = (index: number): void =>
      comparison.expect(
        output.first + index,
        total,
        tolerance ? slackOf(tolerance, total, kind) : rounding.at(total),
      );
    for (let index = start; index < Math.min(start + segment, count); index++) {
      if (oracle === 'exclusive-scan') expectAt(index);
      const value = source.get(input.first + index);
      total = combine(total, value);
      rounding.include(value);
      if (oracle === 'inclusive-scan') expectAt(index);
    }
    if (oracle === 'reduce') expectAt(start / segment);
  }
  return {};
}

function valuesIn({ layout }: Scalars): { first: number; count: number; kinds: ScalarKind[] } {
  const { firstScalar, count, element } = mainSeriesOf(layout);
  return { first: firstScalar, count: count * element.scalars, kinds: kindsIn(element) };
}

/** How far a float sum or product may stray, given that WGSL fixes neither its order nor its rounding. */
export class RoundingBound {
  private terms = 0;
  private magnitudes = 0;
  private allWhole = true;
  private readonly epsilon: number;

  constructor(
    private readonly operator: Operator,
    kind: ScalarKind,
  ) {
    this.epsilon = isFloat(kind) && (operator === 'add' || operator === 'mul') ? ulpAt(1, kind) : 0;
  }

  include(value: number): void {
    if (this.epsilon === 0) return;
    this.terms++;
    this.magnitudes += Math.abs(value);
    this.allWhole &&= Number.isInteger(value);
  }

  at(total: number): number {
    if (this.epsilon === 0) return 0;
    const scale = this.operator === 'add' ? this.magnitudes : Math.abs(total);
    const isExact = this.allWhole && scale * this.epsilon <= 2;
    return isExact ? 0 : Math.max(this.terms - 1, 0) * this.epsilon * scale;
  }
}
