import { SUBGROUP_ID } from '../builtins/inputs';
import type { Observer } from '../observer';
import type { Workgroup } from '../runtime/workgroup';
import { insertAfterEach, instructionsOf } from '../walk';
import type { Leeway } from './leeway';

type Test = (workgroup: Workgroup, localIndex: number) => boolean;

// These two need a run that `rejoinsLate`.

/** WGSL does not say which lanes are with this one. */
export const IS_DIVERGED: Test = ({ groups }, localIndex) => !groups.isWhole(localIndex);

/** It is without some lane that maximal reconvergence would have put with it. */
export const IS_REGROUPED: Test = ({ groups, seating, collectives }, localIndex) =>
  !groups.isWhole(localIndex) &&
  seating.subgroups[seating.subgroupOf[localIndex]].some(
    (other) => collectives.tookPart(other) && groups.leaderOf[other] !== groups.leaderOf[localIndex],
  );

/** Notes the subgroup operations at which some invocation passes a test. */
export function subgroupWatch(leeway: Leeway, test: Test = () => true): Observer {
  return {
    attach(unit, workgroup): void {
      leeway.attach(unit);
      insertAfterEach(unit, (instruction) => {
        if (instruction.op !== 'collective') return [];
        let isNoted = false;
        const call = (localIndex: number): void => {
          if (isNoted || !test(workgroup, localIndex)) return;
          isNoted = true;
          leeway.note('grouping', instruction.site, instruction.target);
        };
        return [{ op: 'hook', call, operands: [] }];
      });
    },
  };
}

/** Notes where `subgroup_id` is read. A GPU's run records who shared a subgroup, but not its number. */
export function numberingWatch(leeway: Leeway): Observer {
  return {
    attach(unit, { seating }): void {
      leeway.attach(unit);
      for (const it of instructionsOf(unit))
        if (it.op === 'compute' && it.operation === SUBGROUP_ID && seating.subgroups.length > 1)
          leeway.note('subgroup-numbering', it.site, it.target);
    },
  };
}
