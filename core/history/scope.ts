// What a run of a case looked for. Its verdict says nothing of the rest: a benchmark passes in spite of a race.
import { isFinding, isHostFinding } from '../analysis/checks/findings';
import type { AdapterInfo } from '../gpu/adapter';
import { isMeasured } from '../kernel/setup';
import { isError, type Problem } from '../problem';
import type { CaseResult } from '../record/record';
import type { RunRequest } from '../record/request';
import { type Axes, axesOf } from './axes';

export type Failure = 'values' | 'asserts' | 'reference' | 'faults' | 'repeats' | 'host';

export interface Scope extends Axes {
  work: RunRequest['task'] | 'bench';
  lookedFor: Failure[];
  /** Those of `lookedFor` that it found. */
  found: Failure[];
  /** The kinds of finding that failed it. */
  findings?: string[];
  /** The kind of each finding that it accepted. */
  accepted?: string[];
}

/** A case of the catalog has no scope, as it always looks for the same. */
export function scopeOf(result: CaseResult, adapter: AdapterInfo): Scope | undefined {
  const { request, kernel, ranOn, verdict, problems } = result;
  if (!request || request.task === 'catalog') return undefined;
  const { task, on, noCheck } = request;
  const { setup } = kernel;
  const isExamined = task === 'run' && (ranOn === 'reference' || (on !== 'gpu' && !isMeasured(setup)));
  // What keeps a kernel from running stops any kind of run.
  const errors = verdict === 'fail' ? problems.filter(isError) : [];
  const shown = new Set(errors.flatMap((problem) => failuresIn(problem, result)));
  // A run without the checks still makes them to explain a wrong value.
  const hasExplained = (isExamined || ranOn === 'reference') && shown.has('faults');
  const looks: Record<Failure, boolean> = {
    values: Boolean(setup.expect?.length),
    asserts: true,
    reference: isExamined && ranOn !== 'reference',
    faults: task === 'check' || (isExamined && !noCheck) || hasExplained,
    repeats: task === 'repeat',
    host: result.dispatch !== undefined,
  };
  const isJudged = task !== 'profile' && setup.stopAfter === undefined;
  const lookedFor = (Object.keys(looks) as Failure[]).filter((failure) => isJudged && looks[failure]);
  return {
    work: task === 'run' && setup.benchmark ? 'bench' : task,
    lookedFor,
    found: lookedFor.filter((failure) => shown.has(failure)),
    findings: [...new Set(errors.filter(isFinding).map(({ kind }) => kind))],
    accepted: problems.flatMap(({ kind, isAccepted }) => (isAccepted && kind) || []),
    ...axesOf(result, adapter),
  };
}

function failuresIn(problem: Problem, { kernel }: CaseResult): Failure[] {
  if (isHostFinding(problem)) return ['host'];
  if (isFinding(problem)) return ['faults'];
  if (problem.kind === 'assert') return ['asserts', 'repeats'];
  const buffer = problem.cell?.buffer;
  const isStated = kernel.setup.expect?.some((each) => !buffer || each.buffer === buffer);
  return [isStated ? 'values' : 'reference', 'repeats'];
}
