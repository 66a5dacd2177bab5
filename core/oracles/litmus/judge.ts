import { wordsOf } from '../../data/scalars';
import { type Problem, refuse } from '../../problem';
import { type Bytes, z } from '../../schema';
import { formatCount, plural } from '../../wording';
import { type Evidence, judgedBufferSchema, type Opinion } from '../oracle';
import type { LitmusRecord, OutcomeClass } from './record';
import { type Shape, SHAPE_NAMES, SHAPES } from './shapes';

/** A bin's number has a digit for each observed value, the first lowest. The last digit is for any larger value. */
export const RADIX = 5;

export const litmusSchema = z.strictObject({
  buffer: judgedBufferSchema,
  oracle: z.literal('litmus'),
  shape: z.enum(SHAPE_NAMES),
  fenced: z
    .boolean()
    .optional()
    .describe('Whether the roles share a workgroup, and have the barriers that match their memory.'),
});
type LitmusExpectation = z.infer<typeof litmusSchema>;

export function classOf(shape: Shape, outcome: string, isFenced = false): OutcomeClass {
  if (isFenced && shape.fenced && !shape.fenced.includes(outcome)) return 'forbidden';
  if (shape.sequential.includes(outcome)) return 'sequential';
  if (shape.interleaved.includes(outcome)) return 'interleaved';
  return shape.isWeak && outcome === shape.target ? 'weak' : 'forbidden';
}

export function labelOf({ observed }: Shape, outcome: string): string {
  const valueOf = (digit = '0'): string => (Number(digit) === RADIX - 1 ? `>${RADIX - 2}` : `=${digit}`);
  const names = Array.from(outcome, (_, place) => observed.at(place) ?? 'extra');
  return names.map((name, place) => name + valueOf(outcome[place])).join(' ');
}

/** Names the bins that the GPU has counted in. A count is two words, the low one first. */
export function histogramOf({ shape: name, fenced }: LitmusExpectation, tally: Bytes): LitmusRecord {
  const shape: Shape = SHAPES[name];
  const seen = new Map(
    [...shape.sequential, ...shape.interleaved, shape.target].map((outcome) => [outcome, 0]),
  );
  const words = wordsOf(tally);
  for (let bin = 0; 2 * bin + 1 < words.length; bin++) {
    const count = words[2 * bin] + 2 ** 32 * words[2 * bin + 1];
    const outcome = [...bin.toString(RADIX)].reverse().join('').padEnd(shape.observed.length, '0');
    if (count > 0) seen.set(outcome, count);
  }

  const counts = { sequential: 0, interleaved: 0, weak: 0, forbidden: 0 };
  const outcomes = Array.from(seen, ([outcome, count]) => ({
    label: labelOf(shape, outcome),
    class: classOf(shape, outcome, fenced),
    count,
  }));
  for (const outcome of outcomes) counts[outcome.class] += outcome.count;
  return {
    shape: name,
    program: shape.program,
    outcomes,
    counts,
    target: { label: labelOf(shape, shape.target), count: seen.get(shape.target) ?? 0 },
    instances: outcomes.reduce((sum, { count }) => sum + count, 0),
  };
}

export function judgeLitmus(expectation: LitmusExpectation, evidence: Evidence): Opinion {
  const shape: Shape = SHAPES[expectation.shape];
  if (expectation.fenced && !shape.fenced)
    refuse(`${shape.title} has no place for a barrier.`, { setupPath: [...evidence.setupPath, 'fenced'] });
  const litmus = histogramOf(expectation, evidence.after(expectation.buffer).bytes);
  if (litmus.instances === 0)
    return { litmus, remarks: [{ severity: 'error', message: 'No instance was counted.' }] };

  const instances = plural(litmus.instances, 'instance');
  const remarks = litmus.outcomes.flatMap(({ label, class: kind, count }): Problem[] => {
    const sighting = `${label} was seen in ${formatCount(count)} of ${instances}`;
    if (count > 0 && kind === 'forbidden')
      return [{ severity: 'error', kind: 'forbidden-outcome', message: `${sighting}, and WGSL forbids it.` }];
    if (count > 0 && kind === 'weak')
      return [
        {
          severity: 'warning',
          kind: 'weak-outcome',
          message: `The weak outcome ${sighting}. WGSL allows it.`,
        },
      ];
    return [];
  });
  const overlaps = litmus.instances - litmus.counts.sequential;
  if (!expectation.fenced && shape.interleaved.length > 0 && overlaps === 0) {
    const message = 'No outcome was interleaved: the roles hardly overlapped, so this run shows little.';
    remarks.push({ severity: 'info', kind: 'no-interleaving', message });
  }
  const isTargetWeak = classOf(shape, shape.target, expectation.fenced) === 'weak';
  const summary = isTargetWeak
    ? `No weak outcome in ${instances}. WGSL allows one all the same.`
    : `No forbidden outcome in ${instances}.`;
  return { litmus, remarks, summary };
}
