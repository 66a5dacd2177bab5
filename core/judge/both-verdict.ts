// Joins the verdict on a GPU's run with what the reference has to say of the values that the setup left open.
import { kindsIn, Scalars } from '../data/scalars';
import { Mark } from '../oracles/comparison';
import { isError, type Problem } from '../problem';
import { byUrgency } from '../verdict';
import { formatCount, plural } from '../wording';
import { describeMismatch } from '../record/cells';
import { MOST_LISTED } from './judge';
import type { BufferRecord, CaseResult, Output } from '../record/record';
import { TOLERANCE_ULPS } from './agreement';
import { type Difference, type Explanation, isDifferent } from './explain';
import { withoutSilenced } from './silence';

type Outcome = Pick<CaseResult, 'verdict' | 'summary'>;

/** `compared` has an entry for each buffer that could be written, whether or not it differs. */
export function withReferenceVerdict(
  result: CaseResult & { output: Output },
  compared: Difference[],
  explanation: Explanation = { excuses: [], unexplained: [], findings: [] },
): CaseResult {
  const { output, kernel } = result;
  const stated = new Map(output.buffers.map(({ name, marks }) => [name, marks]));
  const leftOpen = <Each extends Difference>(differences: Each[]): Each[] =>
    differences
      .map((each) => ({
        ...each,
        scalars: each.scalars.filter((scalar) => !stated.get(each.buffer)?.[scalar]),
      }))
      .filter(isDifferent);
  const [excuses, unexplained] = [leftOpen(explanation.excuses), leftOpen(explanation.unexplained)];

  const buffers = output.buffers.map((buffer) => {
    const reference = compared.find((each) => each.buffer === buffer.name)?.expected;
    return reference ? withExpected(buffer, reference, excuses, unexplained) : buffer;
  });
  const describe = (name: string, scalar: number): string => {
    const buffer = buffers[output.buffers.findIndex((each) => each.name === name)];
    return describeMismatch(buffer, output.passes[buffer.pass], scalar);
  };
  const mismatches = unexplained.flatMap(({ buffer, scalars }) =>
    scalars.slice(0, MOST_LISTED).map((scalar): Problem => ({
      severity: 'error',
      kind: 'mismatch',
      message: describe(buffer, scalar),
      cell: { buffer, scalar },
    })),
  );
  const allowances = excuses.map(({ kind, buffer, scalars, reason, place }): Problem => ({
    severity: 'info',
    kind,
    place,
    cell: { buffer, scalar: scalars[0] },
    count: scalars.length,
    message: `${buffer} differs from the reference in ${plural(scalars.length, 'value')}, and the GPU is not at fault: ${reason}. The first: ${describe(buffer, scalars[0])}.`,
  }));
  const findings = withoutSilenced(explanation.findings, kernel.sources);

  const own = outcomeOf(compared, excuses, unexplained);
  const isIdle = result.problems.some(({ kind }) => kind === 'wrote-nothing') && own.verdict === 'pass';
  const { verdict, summary } = isIdle || byUrgency(result, own) <= 0 ? result : own;
  const problems = [
    ...result.problems.filter(isError),
    ...mismatches.slice(0, MOST_LISTED),
    ...describeSharedFailure(result, compared),
    ...findings,
    ...allowances,
    ...result.problems.filter((problem) => !isError(problem)),
  ];
  return { ...result, verdict, summary, problems, output: { ...output, buffers }, ranOn: 'both' };
}

function withExpected(
  buffer: BufferRecord,
  reference: Scalars,
  excuses: Difference[],
  unexplained: Difference[],
): BufferRecord {
  const expected = new Scalars(buffer.layout, reference.bytes.slice());
  const marks = new Uint8Array(expected.length).fill(Mark.match);
  for (const [differences, mark] of [
    [excuses, Mark.allowed],
    [unexplained, Mark.wrong],
  ] as const)
    for (const { scalars } of differences.filter((each) => each.buffer === buffer.name))
      for (const scalar of scalars) marks[scalar] = mark;

  const stated = buffer.expected && new Scalars(buffer.layout, buffer.expected);
  buffer.marks?.forEach((mark, scalar) => {
    if (!stated || mark === Mark.unchecked) return;
    marks[scalar] = mark;
    expected.set(scalar, stated.get(scalar));
  });
  return { ...buffer, expected: expected.bytes, marks };
}

function outcomeOf(
  compared: Difference[],
  excuses: Explanation['excuses'],
  unexplained: Difference[],
): Outcome {
  const total = compared.reduce((sum, { expected }) => sum + expected.length, 0);
  const share = (differences: Difference[]): string => {
    const count = differences.reduce((sum, { scalars }) => sum + scalars.length, 0);
    return `${formatCount(count)} of ${plural(total, 'value')} ${count === 1 ? 'differs' : 'differ'} from the reference`;
  };
  if (unexplained.length > 0)
    return { verdict: 'fail', summary: `${share(unexplained)}, for no reason that WGSL allows.` };
  if (excuses.length > 0) return { verdict: 'allowed', summary: `${share(excuses)}: ${excuses[0].reason}.` };

  const kinds = compared.flatMap(({ expected }) => kindsIn(expected.layout));
  const tolerances = Object.entries(TOLERANCE_ULPS).filter(([kind]) => kinds.some((each) => each === kind));
  const within = tolerances.map(([kind, ulps]) => `, ${kind} within ${ulps} ULP`).join('');
  return {
    verdict: 'pass',
    summary: `${total === 1 ? 'The value matches' : `All ${formatCount(total)} values match`} the reference${within}.`,
  };
}

function describeSharedFailure({ verdict }: Outcome, compared: Difference[]): Problem[] {
  if (verdict !== 'fail' || compared.some(isDifferent)) return [];
  const message =
    'The reference gives the same values as the GPU, so the fault lies in the kernel or in what is expected of it.';
  return [{ severity: 'info', kind: 'reference-agrees', message }];
}
