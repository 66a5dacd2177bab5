// Pairs the kept dispatches of two captures, and judges those that only one of them kept.
import { SUSPECT_KINDS } from '../../../instrument/sanitizer/screening';
import { isError, type Problem } from '../../../problem';
import { isBad } from '../../../verdict';
import type { KeptCase } from '../../history';
import type { Pair } from '../pairs';
import type { Change } from '../changes';
import { changeOf } from '../runs';
import type { AlignedStep, Both } from './alignment';
import type { ComparedCapture, Step } from './steps';

/** An error that belongs to no kept dispatch, and that only one of the captures has. */
export interface FindingChange {
  change: 'broke' | 'fixed';
  problem: Problem;
}

const FAILED: Problem = { severity: 'error', message: 'The program failed.' };

export function pairCases(captures: Both<ComparedCapture>, steps: AlignedStep[]): Pair[] {
  const [wasClean, isClean] = captures.map(screenedCleanIn);
  const known = new Set(steps.flatMap(({ before }) => [...faultsOf(before), ...acceptedAt(before)]));
  const knownOfHost = new Set(errorsOf(captures[0]).map(({ kind }) => kind));

  const changeAt = ({ before, after }: AlignedStep): Change => {
    const kinds = kindsOf(after?.kept);
    const isNew = faultsOf(after).some((fault, at) => !known.has(fault) && !knownOfHost.has(kinds[at]));
    if (isNew) return 'broke';
    if (!before || !after) return before ? 'removed' : 'added';
    if (before.kept && after.kept) {
      // A kernel's hash covers its inputs, and other inputs are no edit.
      const change = changeOf(before.kept, after.kept);
      const isEdited = !after.event || after.aspects.shader !== before.aspects.shader;
      return change === 'kernel' && !isEdited ? 'same' : change;
    }
    if (wasClean(before) && kinds.some(isScreenable)) return 'broke';
    const gone = kindsOf(before.kept);
    return isClean(after) && gone.length > 0 && gone.every(isScreenable) ? 'fixed' : 'unpaired';
  };

  return steps.flatMap((step) => {
    const old = step.before?.kept;
    const current = step.after?.kept;
    const id = idOf(old, current);
    return id ? { id, old, current, change: changeAt(step) } : [];
  });
}

/** The two captures number their dispatches alike only up to the first that one of them lacks. */
function idOf(old: KeptCase | undefined, current: KeptCase | undefined): string | undefined {
  if (!old || !current) return current?.id ?? (old && `${old.id} (before)`);
  return old.id === current.id ? old.id : `${current.id} (was ${old.id})`;
}

export function compareFindings(captures: Both<ComparedCapture>): FindingChange[] {
  const onlyIn = (own: ComparedCapture, other: ComparedCapture): Problem[] => {
    const keyOf = (
      { log }: ComparedCapture,
      { kind, resource }: Pick<Problem, 'kind' | 'resource'>,
    ): string => `${kind} ${resource === undefined ? '' : log.resources.at(resource)?.label}`;
    const ofCases = other.run.cases.flatMap(({ dispatch }) => dispatch?.findings.filter(isListedError) ?? []);
    const known = new Set([...errorsOf(other), ...ofCases].map((finding) => keyOf(other, finding)));
    // A replay runs no program, so it cannot show whether that still fails.
    const isTold = (problem: Problem): boolean => problem !== FAILED || !other.run.capture?.replay;
    return errorsOf(own).filter((problem) => isTold(problem) && !known.has(keyOf(own, problem)));
  };
  const [before, after] = captures;
  return [
    ...onlyIn(after, before).map((problem) => ({ change: 'broke' as const, problem })),
    ...onlyIn(before, after).map((problem) => ({ change: 'fixed' as const, problem })),
  ];
}

function errorsOf({ run: { capture } }: ComparedCapture): Problem[] {
  return [...(capture?.problems?.filter(isError) ?? []), ...(capture?.hasFailed ? [FAILED] : [])];
}

function isListedError({ severity }: Pick<Problem, 'severity'>): boolean {
  return severity === 'error';
}

/** A case that went wrong with no finding has one fault of no kind. */
function kindsOf(kept: KeptCase | undefined): Problem['kind'][] {
  if (!isBad(kept?.verdict)) return [];
  const errors = kept?.dispatch?.findings.filter(isListedError) ?? [];
  return errors.length > 0 ? errors.map(({ kind }) => kind) : [undefined];
}

function faultsOf(step: Step | undefined): string[] {
  return kindsOf(step?.kept).map((kind) => `${step?.identity} ${kind}`);
}

function acceptedAt(step: Step | undefined): string[] {
  return step?.kept?.scope?.accepted?.map((kind) => `${step.identity} ${kind}`) ?? [];
}

/** The sanitizer compares no values, so its silence says nothing of a mismatch. */
function isScreenable(kind: Problem['kind']): boolean {
  return SUSPECT_KINDS.some((suspect) => suspect === kind);
}

/** A suspect that there was no room to confirm leaves a gap. Only the first of those is sure to be listed. */
function screenedCleanIn({ run }: ComparedCapture): (step: Step) => boolean {
  const suspected = run.capture?.problems?.flatMap(({ kind, event }) =>
    kind === 'over-budget' ? (event ?? []) : [],
  );
  const end = Math.min(...(suspected ?? []));
  return ({ event, label }) =>
    event?.kind === 'dispatch' && Boolean(event.isScreened) && !event.isKept && label.event! < end;
}
