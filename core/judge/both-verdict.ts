// Joins the verdict on a GPU's run with what the reference has to say of the values that the setup left open.
import { kindsIn, Scalars } from '../data/scalars';
import { Mark } from '../oracles/comparison';
import { isError, type Problem } from '../problem';
import { byUrgency } from '../verdict';
import { formatCount, plural } from '../wording';
import { describeMismatch } from '../record/cells';
import { MOST_LISTED } from './judge';
import type { BufferRecord, CaseResult, Output } from '../record/record';
import { type Difference, isDifferent, TOLERANCE_ULPS } from './agreement';
import type { Excuse, Explanation } from './explain';

type Outcome = Pick<CaseResult, 'verdict' | 'summary'>;

/** `compared` has an entry for each buffer that could be written, whether or not it differs. */
export function withReferenceVerdict(
  result: CaseResult & { output: Output },
  compared: Difference[],
  explanation: Explanation = { excuses: [], undecided: [], unexplained: [] },
): CaseResult {
  const { output } = result;
  const stated = new Map(output.buffers.map(({ name, marks }) => [name, marks]));
  const leftOpen = <Each extends Difference>(differences: Each[]): Each[] =>
    differences
      .map((each) => ({
        ...each,
        scalars: each.scalars.filter((scalar) => !stated.get(each.buffer)?.[scalar]),
      }))
      .filter(isDifferent);
  const open = {
    excuses: leftOpen(explanation.excuses),
    undecided: leftOpen(explanation.undecided),
    unexplained: leftOpen(explanation.unexplained),
  };

  const buffers = output.buffers.map((buffer) => {
    const reference = compared.find((each) => each.buffer === buffer.name)?.expected;
    return reference ? withExpected(buffer, reference, open) : buffer;
  });
  const describe = (name: string, scalar: number): string => {
    const buffer = buffers[output.buffers.findIndex((each) => each.name === name)];
    return describeMismatch(buffer, output.passes[buffer.pass], scalar);
  };
  const mismatches = open.unexplained.flatMap(({ buffer, scalars }) =>
    scalars.slice(0, MOST_LISTED).map((scalar): Problem => ({
      severity: 'error',
      kind: 'mismatch',
      message: describe(buffer, scalar),
      cell: { buffer, scalar },
    })),
  );
  const remark =
    (severity: Problem['severity'], judgement: string) =>
    ({ kind, buffer, scalars, reason, place }: Excuse): Problem => ({
      severity,
      kind,
      place,
      cell: { buffer, scalar: scalars[0] },
      count: scalars.length,
      message: `${buffer} differs from the reference in ${plural(scalars.length, 'value')}, and ${judgement}: ${reason}. The first: ${describe(buffer, scalars[0])}.`,
    });

  const own = outcomeOf(compared, open);
  const isIdle = result.problems.some(({ kind }) => kind === 'wrote-nothing') && own.verdict === 'pass';
  const isDoubted = own.verdict === 'unchecked' && result.verdict !== 'fail';
  const { verdict, summary } = isIdle || (byUrgency(result, own) <= 0 && !isDoubted) ? result : own;
  const problems = [
    ...result.problems.filter(isError),
    ...mismatches.slice(0, MOST_LISTED),
    ...describeSharedFailure(result, compared),
    ...open.undecided.map(remark('warning', 'Lanescope cannot tell whether that is legal')),
    ...open.excuses.map(remark('info', 'the GPU is not at fault')),
    ...result.problems.filter((problem) => !isError(problem)),
  ];
  return { ...result, verdict, summary, problems, output: { ...output, buffers }, ranOn: 'both' };
}

function withExpected(
  buffer: BufferRecord,
  reference: Scalars,
  { excuses, undecided, unexplained }: Explanation,
): BufferRecord {
  const expected = new Scalars(buffer.layout, reference.bytes.slice());
  const marks = new Uint8Array(expected.length).fill(Mark.match);
  for (const [differences, mark] of [
    [excuses, Mark.allowed],
    [undecided, Mark.unchecked],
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

function countOf(differences: Difference[]): number {
  return differences.reduce((sum, { scalars }) => sum + scalars.length, 0);
}

function outcomeOf(compared: Difference[], { excuses, undecided, unexplained }: Explanation): Outcome {
  const total = compared.reduce((sum, { expected }) => sum + expected.length, 0);
  const share = (differences: Difference[]): string => {
    const count = countOf(differences);
    return `${formatCount(count)} of ${plural(total, 'value')} ${count === 1 ? 'differs' : 'differ'} from the reference`;
  };
  if (unexplained.length > 0)
    return { verdict: 'fail', summary: `${share(unexplained)}, for no reason that WGSL allows.` };
  if (undecided.length > 0)
    return {
      verdict: 'unchecked',
      summary: `${share(undecided)}, and can be neither excused nor blamed: ${undecided[0].reason}.`,
    };
  // Float error is the least surprising of the reasons.
  const named = excuses.find(({ kind }) => kind !== 'float-error') ?? excuses.at(0);
  if (named) {
    const [same, others] = [true, false].map((is) =>
      excuses.filter(({ reason }) => (reason === named.reason) === is),
    );
    const rest = others.length > 0 ? ` WGSL also allows ${plural(countOf(others), 'other difference')}.` : '';
    return { verdict: 'allowed', summary: `${share(same)}: ${named.reason}.${rest}` };
  }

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
