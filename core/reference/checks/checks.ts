import type { Observer } from '../observer';
import { doubtWatch } from './doubts';
import type { Findings } from './findings';
import { hazardCheck } from './hazards';
import type { Leeway } from './leeway';
import { raceCheck } from './races';
import { unwrittenCheck } from './unwritten';

/** Every check that one run can make. */
export function allChecks(findings: Findings, leeway: Leeway): Observer[] {
  return [doubtWatch(leeway), hazardCheck(findings), unwrittenCheck(findings), raceCheck(findings, leeway)];
}
