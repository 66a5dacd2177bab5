// What can be said of a user's kernel without the reference, and so is said of every run.
import { planForReference, subgroupSizeFor } from '../backend/prepare';
import { needsOf, portabilityFindingsOf } from '../judge/portability';
import { withoutSilenced } from '../judge/silence';
import { isError, unlessRefused } from '../problem';
import type { CaseResult } from '../record/record';
import type { RunRequest } from '../record/request';
import { describeDroppedDispatch } from '../reference/checks/dropped-dispatch';
import { isBad } from '../verdict';

/** Adds the kernel's needs, and those findings that the checks would have made, had they run. */
export function withPlanNotes(result: CaseResult, { task, noCheck }: RunRequest): CaseResult {
  const { kernel, output, verdict, problems } = result;
  if (!output && verdict !== 'skip') return result;
  const plan = unlessRefused(() => planForReference(kernel, subgroupSizeFor(kernel.setup)));
  if (!plan) return result;

  const dropped = (output?.passes ?? []).flatMap(({ dropped }, pass) =>
    dropped ? describeDroppedDispatch(plan.passes[pass], dropped) : [],
  );
  const unportable = noCheck || task === 'trace' ? [] : portabilityFindingsOf(plan);
  const added = withoutSilenced([...dropped, ...unportable], kernel.sources).filter(
    ({ kind }) => !problems.some((known) => known.kind === kind),
  );
  const [fault, needs] = [added.find(isError), needsOf(plan)];
  const isSetAside = problems.some(({ kind }) => kind === 'expectations-set-aside');
  return {
    ...result,
    ...(isSetAside && { summary: `${result.summary} The setup's expectations were set aside.` }),
    ...(fault && !isBad(verdict) && { verdict: 'fail', summary: fault.message }),
    problems: [...added.filter(isError), ...problems, ...added.filter((finding) => !isError(finding))],
    ...(needs.length > 0 && { needs }),
  };
}
