// Chooses what a cell of a matrix shows, and tells a difference between adapters from one between checks.
import { isBad } from '../../verdict';
import { hasRetested, isBlindTo } from '../blind-spots';
import type { KeptCase } from '../history';
import { isExcusedBy } from './failures';

export interface Cell extends KeptCase {
  isReference: boolean;
}

/** Picks the latest failure that no later run has retested, or else the latest result. `results` has the oldest first. */
export function standingResultOf(results: KeptCase[]): KeptCase {
  let open: KeptCase[] = [];
  for (const result of results) {
    // A kernel that did not run has retested only whether it runs.
    const isRetested = (failing: KeptCase): boolean =>
      (result.verdict !== 'error' || failing.verdict === 'error') && hasRetested(result, failing);
    open = open.filter((failing) => !isRetested(failing));
    if (isBad(result.verdict)) open.push(result);
  }
  return open.at(-1) ?? results[results.length - 1];
}

/** An adapter that left a kernel to the reference has skipped it. What fails there still fails. */
export function asAdaptersOwn(result: KeptCase): KeptCase {
  return result.isStandIn && !isBad(result.verdict) ? { ...result, verdict: 'skip' } : result;
}

export function doAdaptersDiffer(cells: Cell[]): boolean {
  return cells.some((one, index) => cells.slice(0, index).some((other) => disagree(one, other)));
}

function disagree(one: Cell, other: Cell): boolean {
  const verdicts = [one.verdict, other.verdict];
  if (one.verdict === other.verdict) return false;
  if (verdicts.includes('skip') || verdicts.includes('error')) return true;
  if (one.verdict === 'fail') return contradicts(other, one);
  if (other.verdict === 'fail') return contradicts(one, other);
  // An `unchecked` run agrees with any sound one, unless it was asked for the same and could not judge it.
  return !verdicts.includes('unchecked') || String(one.scope?.lookedFor) === String(other.scope?.lookedFor);
}

/** Whether a run that did not fail had the failure in view. */
function contradicts(sound: Cell, failing: Cell): boolean {
  if (!sound.scope || !failing.scope) return true;
  if (isExcusedBy(sound, failing)) return false;
  const { tried = [], failing: failingSizes = [] } = failing.scope.sizes ?? {};
  // A check that is sound at the other adapter's sizes agrees with it.
  if (sound.scope.sizes?.tried.every((size) => tried.includes(size) && !failingSizes.includes(size)))
    return false;
  // The subgroup size is a trait of an adapter, and a difference from the reference is one between adapters.
  const lookedFor = sound.scope.lookedFor.concat(sound.isReference ? ['reference'] : []);
  return !isBlindTo({ scope: { ...sound.scope, lookedFor, sizes: undefined } }, failing);
}
