// Tells what became of a case's failures, where the two verdicts alone would mislead.
import { isBad } from '../../verdict';
import type { Axis } from '../axes';
import { blindSpotsOf, describeSizes, FAILURE_LABELS } from '../blind-spots';
import type { KeptCase } from '../history';
import type { Failure } from '../scope';

const FINDINGS: Failure[] = ['faults', 'host'];

/** Lists the kinds of finding that fail one case, and of which `other` accepts more than that case does. */
export function acceptedBy({ scope: other }: KeptCase, { scope: failing }: KeptCase): string[] {
  const countOf = (kind: string, kinds: string[] = []): number =>
    kinds.filter((each) => each === kind).length;
  return (failing?.findings ?? []).filter(
    (kind) => countOf(kind, other?.accepted) > countOf(kind, failing?.accepted),
  );
}

/** Whether a case fails on nothing but findings that `other` accepts. */
export function isExcusedBy(other: KeptCase, failing: KeptCase): boolean {
  const { found = [], findings = [] } = failing.scope ?? {};
  const hasOnlyFindings = findings.length > 0 && found.every((failure) => FINDINGS.includes(failure));
  return hasOnlyFindings && acceptedBy(other, failing).length === findings.length;
}

/** Of a case that fails in both runs, this names each failure that the earlier run looked for and did not have. */
export function newFailuresOf(before: KeptCase, after: KeptCase): string[] {
  if (!isBad(before.verdict) || !isBad(after.verdict)) return [];
  const sizes = newlyFailing(before.scope?.sizes, after.scope?.sizes);
  return [
    ...newlyFailing(before.scope?.values, after.scope?.values),
    ...(before.verdict === 'fail' && sizes.length > 0 ? [describeSizes(sizes)] : []),
    ...newKindsOf(before, after),
  ];
}

function newlyFailing<Value>(before?: Axis<Value>, after?: Axis<Value>): Value[] {
  return (
    after?.failing.filter((value) => before?.tried.includes(value) && !before.failing.includes(value)) ?? []
  );
}

function newKindsOf(before: KeptCase, after: KeptCase): string[] {
  const { scope: old } = before;
  const { scope: current } = after;
  // A sweep keeps the problems of only one of its values.
  if (before.verdict === 'error' || old?.values || current?.values) return [];
  if (after.verdict === 'error') return ['an error'];
  if (!old?.findings || !current?.findings || blindSpotsOf(before, after).length > 0) return [];
  const known = [...old.findings, ...acceptedBy(before, after)];
  // A race may spoil the values of one run, and spare those of the next.
  const others = known.includes('data-race') ? [] : current.found.filter((each) => !FINDINGS.includes(each));
  return [
    ...current.findings.filter((kind) => !known.includes(kind)),
    ...others.flatMap((failure) => (old.found.includes(failure) ? [] : FAILURE_LABELS[failure])),
  ];
}
