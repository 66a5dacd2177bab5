// Adds the findings of the checks to a result. An error among them fails it.
import { Scalars } from '../data/scalars';
import { Mark } from '../oracles/comparison';
import { isError, type Problem } from '../problem';
import type { CaseResult, Output } from '../record/record';
import { type Finding, lineKeyOf } from '../reference/checks/findings';
import type { Origin } from '../reference/checks/leeway';
import { reportOf } from './causes';
import type { Inquiry } from './inquiry';
import { withLastStore } from './last-store';

/** The cause of a failure is looked for among so many of its values. */
const MOST_TRACED = 1000;

export async function withFindings(result: CaseResult, inquiry: Inquiry): Promise<CaseResult> {
  const findings = reportOf((await inquiry.checked()).findings, result.kernel.sources);
  const hasFailed = result.verdict === 'fail';
  const suspects = hasFailed ? findings : findings.filter(isError);
  const culprit =
    result.output &&
    (await findingBehind(result.output, hasFailed ? Mark.wrong : Mark.allowed, suspects, inquiry));
  const fault = culprit ?? findings.find(isError);

  let { verdict, summary } = result;
  if (fault && !hasFailed) [verdict, summary] = ['fail', fault.message];
  else if (culprit)
    summary = `${summary} The likely cause is the ${culprit.kind} on line ${culprit.place?.line}.`;
  const others = findings.filter((finding) => finding !== culprit);
  const problems = [
    ...result.problems.filter(isError),
    ...(culprit ? [culprit] : []),
    ...others,
    ...result.problems.filter(
      (problem) => !isError(problem) && !findings.some((each) => isSameAs(each, problem)),
    ),
  ];
  const judged = { ...result, verdict, summary, problems };
  return hasFailed && !culprit ? withLastStore(judged, inquiry.trial) : judged;
}

/** A `non-finite` that excuses values is one problem, and not two. */
function isSameAs(finding: Finding, { kind, place }: Problem): boolean {
  return kind === finding.kind && lineKeyOf(finding.place) === lineKeyOf(place);
}

/** The gravest finding that reaches a value with the given mark. */
async function findingBehind(
  { buffers }: Output,
  mark: Mark,
  findings: Finding[],
  inquiry: Inquiry,
): Promise<Finding | undefined> {
  const marked = buffers.filter(({ marks }) => marks?.includes(mark));
  const faults = marked.length > 0 ? await inquiry.faults() : [];
  if (!faults.some((origin) => findings.some((finding) => isAbout(finding, origin)))) return undefined;

  const [reach, origins] = [await inquiry.reachOfFaults(), new Set<Origin>()];
  for (const { name, layout, before, marks = new Uint8Array() } of marked) {
    const scalars = new Scalars(layout, before);
    for (
      let at = marks.indexOf(mark), seen = 0;
      at >= 0 && seen < MOST_TRACED;
      at = marks.indexOf(mark, at + 1), seen++
    )
      for (const origin of reach.originsAt(name, scalars.offsetAt(at))) origins.add(origin);
  }
  return findings.find((finding) => [...origins].some((origin) => isAbout(finding, origin)));
}

function isAbout({ kind, place, related = [] }: Finding, origin: Origin): boolean {
  const places = kind === 'data-race' ? [place, ...related.map((other) => other.place)] : [place];
  return kind === origin.kind && places.some((each) => lineKeyOf(each) === lineKeyOf(origin.site.place));
}
