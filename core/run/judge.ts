import { sameBytes, Scalars } from '../data/scalars';
import type { Kernel } from '../kernel/kernel';
import { Comparison, Mark } from '../oracles/comparison';
import { consultOracle } from '../oracles/expectation';
import { isError, type Problem, refuse, type SetupPath } from '../problem';
import { isLinear } from '../trace/lane-map';
import { formatCount, plural, unknownName } from '../wording';
import { describeMismatch } from './cells';
import type { BufferRecord, CaseResult, Output } from './record';

/** The rest are counted, and marked in the grid. */
const MOST_LISTED = 10;

export type Judgement = Pick<CaseResult, 'verdict' | 'summary' | 'problems'> & { output: Output };

/** Holds a finished run against its setup's expectations. */
export function judge(kernel: Kernel, unjudged: Output): Judgement {
  const { output, remarks } = consultOracles(kernel, unjudged);
  const tally = [0, 0, 0, 0];
  const mismatches: Problem[] = [];
  for (const buffer of output.buffers) {
    const { marks = [] } = buffer;
    for (let scalar = 0; scalar < marks.length; scalar++) {
      if (++tally[marks[scalar]] > MOST_LISTED || marks[scalar] !== Mark.wrong) continue;
      const message = describeMismatch(buffer, output.passes[buffer.pass], scalar);
      mismatches.push({
        severity: 'error',
        kind: 'mismatch',
        message,
        cell: { buffer: buffer.name, scalar },
      });
    }
  }

  const [wrong, allowed] = [tally[Mark.wrong], tally[Mark.allowed]];
  const checked = wrong + allowed + tally[Mark.match];
  const idle = describeIdleness(output);
  const problems = [
    ...mismatches,
    ...remarks.slice(0, MOST_LISTED),
    ...idle,
    ...describeUnusualLanes(output),
  ];
  const conclude = (verdict: Judgement['verdict'], summary: string): Judgement => ({
    verdict,
    summary,
    problems,
    output,
  });

  const [failure, surprise] = [remarks.find(isError), remarks.find(({ severity }) => severity === 'warning')];
  const ofChecked = `of ${plural(checked, 'value')}`;
  if (wrong > 0)
    return conclude('fail', `${formatCount(wrong)} ${ofChecked} ${wrong === 1 ? 'is' : 'are'} wrong.`);
  if (failure) return conclude('fail', failure.message);
  if (allowed > 0)
    return conclude('allowed', `${formatCount(allowed)} ${ofChecked} differ in a way that WGSL allows.`);
  if (surprise) return conclude('allowed', surprise.message);
  if (checked > 0)
    return conclude(
      'pass',
      checked === 1 ? 'The value matches.' : `All ${formatCount(checked)} values match.`,
    );
  return conclude(
    'unchecked',
    idle.length > 0 ? 'The run wrote nothing.' : 'It ran, with nothing to compare against.',
  );
}

function consultOracles({ setup, data }: Kernel, unjudged: Output): { output: Output; remarks: Problem[] } {
  const passes = [...unjudged.passes];
  const comparisons = new Map<string, Comparison>();

  const remarks = (setup.expect ?? []).flatMap((expectation, index) => {
    const setupPath: SetupPath = ['expect', index];
    const recordOf = (name: string): BufferRecord =>
      unjudged.buffers.find((buffer) => buffer.name === name) ??
      refuse(
        unknownName(
          'buffer',
          name,
          unjudged.buffers.map((buffer) => buffer.name),
        ),
        { setupPath },
      );
    const after = (name: string): Scalars => {
      const { layout, before, after = before } = recordOf(name);
      return new Scalars(layout, after);
    };
    const { remarks = [], lanes } = consultOracle(expectation, {
      before: (name) => new Scalars(recordOf(name).layout, recordOf(name).before),
      after,
      compare(name): Comparison {
        const comparison = comparisons.get(name) ?? new Comparison(after(name));
        comparisons.set(name, comparison);
        return comparison;
      },
      shapeOf: (name) => passes[recordOf(name).pass],
      files: data,
      setupPath,
    });
    const { pass } = recordOf(expectation.buffer);
    if (lanes) passes[pass] = { ...passes[pass], lanes };
    return remarks;
  });

  const buffers = unjudged.buffers.map((buffer) => {
    const comparison = comparisons.get(buffer.name);
    return comparison ? { ...buffer, expected: comparison.expected.bytes, marks: comparison.marks } : buffer;
  });
  return { output: { ...unjudged, passes, buffers }, remarks };
}

function describeIdleness({ buffers }: Output): Problem[] {
  if (buffers.some(({ before, after }) => after && !sameBytes(before, after))) return [];
  const message = buffers.some(({ after }) => after)
    ? 'The run wrote nothing: every buffer holds what it started with. Check the inputs, and any count that the kernel tests first.'
    : 'The run wrote nothing: the kernel uses no read_write buffer.';
  return [{ severity: 'warning', kind: 'wrote-nothing', message }];
}

function describeUnusualLanes({ passes }: Output): Problem[] {
  return passes
    .filter(({ lanes }) => lanes && !isLinear(lanes))
    .map(({ label }) => ({
      severity: 'info',
      kind: 'lane-mapping',
      message: `In ${label}, subgroups are not runs of consecutive local_invocation_index values. WGSL allows this.`,
    }));
}
